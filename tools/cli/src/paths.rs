//! Files' names and kinds, and finding them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::failure::Failure;
use crate::output::Problem;

/// A folder's name, or a file's without its extension.
pub fn stem(path: &Path) -> String {
    // `.` and `..` have no name of their own.
    let named = path.file_name().map_or_else(|| path.canonicalize().ok(), |_| Some(path.into()));
    let named = named.unwrap_or_default();
    let name = if path.is_dir() { named.file_name() } else { named.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The files that are named, and those that are `wanted` under the folders that are, but no
/// litter. It is an error to find none of that `kind`.
pub fn files_under(
    paths: &[PathBuf],
    kind: &str,
    wanted: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let is_visible = |it: &DirEntry| it.depth() == 0 || !is_litter(it.file_name());
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| {
                let place = error.path().unwrap_or(path).to_owned();
                Failure::unreadable(
                    &place,
                    error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
                )
            })?;
            let (is_named, file) = (entry.depth() == 0, entry.into_path());
            if !file.is_dir()
                && (is_named || wanted(&file))
                && seen.insert(file.canonicalize().unwrap_or(file.clone()))
            {
                files.push(file);
            }
        }
    }
    if files.is_empty() {
        let paths: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
        return Err(Failure::unusable(Problem::new(format_args!(
            "no {kind} file is under {}",
            paths.join(" or ")
        ))));
    }
    Ok(files)
}

pub fn is_script(path: &Path) -> bool {
    matches!(extension(path).as_str(), "lsl" | "lslp" | "lslir" | "lslc")
}

/// A run can be long, so a folder that is not there for its output is found before it.
pub fn require_folder_of(path: &Path) -> Result<(), Failure> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder
        .map(std::fs::metadata)
        .transpose()
        .map(drop)
        .map_err(|cause| Failure::unwritable(path, cause))
}

/// In lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// What editors, archivers and systems leave in a folder, and all that is hidden.
pub fn is_litter(name: &OsStr) -> bool {
    const NAMES: [&str; 7] = [
        "thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        "icon\r",
        "__macosx",
        "$recycle.bin",
        "system volume information",
    ];
    const ENDINGS: [&str; 9] =
        ["~", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp", ".lnk", "zone.identifier"];
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// What a folder holds under this name, or else under it in other letter case.
pub fn in_any_case(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let exact = Some(folder.join(name)).filter(|path| path.exists());
    exact.or_else(|| {
        let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
        let names = or_here(folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|other| lower(other) == lower(name)).min().map(|other| folder.join(other))
    })
}

/// A bare name's parent is empty, and that names no folder.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
