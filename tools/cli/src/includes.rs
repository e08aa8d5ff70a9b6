//! Finds what a script includes: only in its own folder's tree, and in those that `-I` names.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::options::Dialect;
use crate::paths::{in_any_case, or_here};
use crate::source_file::SourceFile;

const TREES: &str = "the script's folder, or one that `-I` names";

pub struct Finder<'a> {
    script: &'a Path,
    /// The script's own, and then the others.
    folders: Vec<&'a Path>,
    /// The first way in which each file was reached, so that it has one name.
    names: HashMap<PathBuf, PathBuf>,
}

impl<'a> Finder<'a> {
    pub fn new(script: &'a Path, others: &'a [PathBuf]) -> Self {
        let folders =
            [folder_of(script)].into_iter().chain(others.iter().map(PathBuf::as_path)).collect();
        Self { script, folders, names: HashMap::new() }
    }

    /// It looks beside `from` first. A name may be written as on Windows.
    pub fn find(&mut self, name: &str, from: &Path) -> Result<PathBuf, String> {
        let trees: Vec<_> =
            self.folders.iter().flat_map(|folder| or_here(folder).canonicalize()).collect();
        let name = PathBuf::from(name.replace('\\', "/"));
        let found =
            [folder_of(from)].into_iter().chain(self.folders.iter().copied()).find_map(|folder| {
                let path = follow(folder, &name)?;
                // A link counts where it leads.
                let real = path.canonicalize().ok().filter(|real| {
                    real.is_file() && trees.iter().any(|tree| real.starts_with(tree))
                })?;
                Some((path, real))
            });
        // A script is not told what there is outside them.
        let (path, real) = found.ok_or_else(|| format!("there is no such file under {TREES}"))?;
        let is_script = self.script.canonicalize().is_ok_and(|script| script == real);
        Ok(if is_script {
            self.script.into()
        } else {
            self.names.entry(real).or_insert(path).clone()
        })
    }
}

/// What these include is a part of a script, and no script itself.
pub fn included_by<'a>(scripts: impl Iterator<Item = &'a PathBuf>, dialect: &Dialect) -> Included {
    let files = scripts
        .flat_map(|path| SourceFile::read(path))
        .filter(|it| it.is_lsl() && it.source.text().contains("include"));
    let sources = files.flat_map(|file| file.preprocess(dialect).1.included);
    Included(sources.flat_map(|source| Path::new(source.name()).canonicalize()).collect())
}

pub struct Included(HashSet<PathBuf>);

impl Included {
    pub fn has_any_under(&self, folder: &Path) -> bool {
        !self.0.is_empty()
            && folder.canonicalize().is_ok_and(|real| self.0.iter().any(|it| it.starts_with(&real)))
    }

    pub fn contains(&self, path: &Path) -> bool {
        !self.0.is_empty() && path.canonicalize().is_ok_and(|real| self.0.contains(&real))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn follow(folder: &Path, name: &Path) -> Option<PathBuf> {
    name.components().try_fold(folder.to_owned(), |path, part| match part {
        Component::CurDir => Some(path),
        Component::ParentDir if path.file_name().is_some() && !path.is_symlink() => {
            path.parent().map(Path::to_owned)
        }
        Component::Normal(name) => in_any_case(&path, name),
        other => Some(path.join(other)),
    })
}
