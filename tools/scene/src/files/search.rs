//! Finding files in folders.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::{Entry, Files, is_litter};
use crate::{Error, Problem, typed};

/// A folder's name, or a file's without its extension.
pub fn stem(files: &dyn Files, path: &Path) -> String {
    // `.` and `..` have no name of their own.
    let named = match path.file_name() {
        Some(_) => path.to_owned(),
        None => files.real_path(path).unwrap_or_default(),
    };
    let name = if files.is_folder(path) { named.file_name() } else { named.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The files that are named, and those that are `wanted` under the folders that are named, each
/// once. It is an error to find none, and the message calls them `kind`.
pub fn files_under(
    files: &dyn Files,
    paths: &[PathBuf],
    kind: &str,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for path in paths {
        match files.entry(path).map_err(|cause| Error::unreadable(path, cause))? {
            Entry::Folder => walk(files, path, &wanted, &mut found)?,
            Entry::File { .. } | Entry::Special => found.push(path.clone()),
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(files.real_path(file).unwrap_or(file.clone())));
    if found.is_empty() {
        let paths: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
        let message = format!("no {kind} file is under {}", paths.join(" or "));
        return Err(Error::Mistake(Problem::new(message)));
    }
    Ok(found)
}

/// Links to folders are not followed, so the walk ends. Pipes and devices are passed over.
fn walk(
    files: &dyn Files,
    folder: &Path,
    wanted: &dyn Fn(&Path) -> bool,
    found: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    for path in entries(files, folder).map_err(|cause| Error::unreadable(folder, cause))? {
        if !files.is_folder(&path) {
            found.extend((!files.is_special(&path) && wanted(&path)).then_some(path));
        } else if !files.is_link(&path) {
            walk(files, &path, wanted, found)?;
        }
    }
    Ok(())
}

/// What a folder holds, in name order, without any litter.
pub(crate) fn entries(files: &dyn Files, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = files.names_in(folder)?;
    let is_hidden_folder = |name: &OsStr| {
        name.as_encoded_bytes().starts_with(b".") && files.is_folder(&folder.join(name))
    };
    names.retain(|name| !is_litter(name) && !is_hidden_folder(name));
    names.sort();
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

/// What a folder holds under this name, or else under it in other letter case.
pub(crate) fn in_any_case(files: &dyn Files, folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let exact = folder.join(name);
    if files.exists(&exact) {
        return Some(exact);
    }
    let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let names = files.names_in(or_here(folder)).ok()?.into_iter();
    names.filter(|other| lower(other) == lower(name)).min().map(|other| folder.join(other))
}

/// The problem of an error. Where a file is missing, it suggests one that differs only in letter
/// case or in its separators.
pub fn with_suggestion(files: &dyn Files, error: &Error) -> Problem {
    let similar = match error {
        Error::Unreadable { file, cause } if cause.kind() == io::ErrorKind::NotFound => {
            follow(files, Path::new(""), &typed::path(file))
                .filter(|found| found != Path::new(file) && files.exists(found))
        }
        _ => None,
    };
    Problem::new(error).help(similar.map(|path| format!("did you mean `{}`?", path.display())))
}

/// Where `name` leads from `folder`, with each part in any letter case.
pub(crate) fn follow(files: &dyn Files, folder: &Path, name: &Path) -> Option<PathBuf> {
    name.components().try_fold(folder.to_owned(), |path, part| match part {
        Component::Normal(name) => in_any_case(files, &path, name),
        other => Some(step(files, path, other)),
    })
}

/// The same path, without the `.` and `..` that it can do without.
pub fn tidy(files: &dyn Files, path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |path, part| step(files, path, part))
}

fn step(files: &dyn Files, mut path: PathBuf, part: Component<'_>) -> PathBuf {
    match part {
        Component::CurDir => {}
        Component::ParentDir if path.file_name().is_some() && !files.is_link(&path) => {
            _ = path.pop()
        }
        other => path.push(other),
    }
    path
}

/// A bare name's parent is empty, and that names no folder.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
