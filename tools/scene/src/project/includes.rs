//! Finds what a script includes: only in its own folder's tree, its project and the dialect's folders.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Bounds, Project, SourceFile};
use crate::files::follow;
use crate::{Files, typed};

/// A script is not told whether the file exists outside these folders.
const NOT_FOUND: &str =
    "there is no such file under the script's folder, its project, or a folder that `-I` names";

pub struct Finder<'a> {
    project: &'a Project,
    /// Found when they are first needed, which for most scripts is never.
    bounds: Option<Bounds<'a>>,
    script: &'a Path,
    /// The script's own folder, and then the others.
    folders: Vec<&'a Path>,
    /// The first way in which each real path was reached, so that a file has one name.
    names: HashMap<PathBuf, PathBuf>,
}

/// The files that some scripts include. Each is a part of a script, and no script itself.
pub struct Included<'a> {
    files: &'a dyn Files,
    real_paths: HashSet<PathBuf>,
}

impl<'a> Finder<'a> {
    pub fn new(project: &'a Project, script: &'a Path) -> Self {
        let others = project.dialect.include_folders.iter().map(PathBuf::as_path);
        let folders = [folder_of(script)].into_iter().chain(others).collect();
        Self { project, bounds: None, script, folders, names: HashMap::new() }
    }

    /// It looks beside `from` first. A name may be written as on Windows.
    pub fn find(&mut self, name: &str, from: &Path) -> Result<PathBuf, String> {
        let files = &*self.project.files;
        let bounds = self.bounds.get_or_insert_with(|| self.project.bounds_of(self.folders[0]));
        let name = typed::path(name);
        let mut folders = [folder_of(from)].into_iter().chain(self.folders.iter().copied());
        let found = folders.find_map(|folder| {
            let path = follow(files, folder, &name)?;
            let real = bounds.admit(&path)?;
            files.is_file(&real).then_some((path, real))
        });
        let (path, real) = found.ok_or(NOT_FOUND)?;
        if files.real_path(self.script).is_ok_and(|script| script == real) {
            return Ok(self.script.into());
        }
        Ok(self.names.entry(real).or_insert(path).clone())
    }
}

impl Project {
    /// What a script would get from an `#include` of `name` in the file `from`.
    pub fn read_included(&self, script: &Path, name: &str, from: &Path) -> Option<SourceFile> {
        let file = self.read_text(&Finder::new(self, script).find(name, from).ok()?).ok()?;
        Some(file.original().unwrap_or(file))
    }

    /// A script that cannot be read includes nothing.
    pub fn included_by(&self, scripts: &[PathBuf]) -> Included<'_> {
        let scripts = scripts.iter().flat_map(|path| self.read_text(path));
        let scripts = scripts.map(|script| script.original().unwrap_or(script));
        let including =
            scripts.filter(|script| script.is_lsl() && script.source.text().contains("include"));
        let sources = including
            .flat_map(|script| self.preprocess(&script).diagnostics.files.into_iter().skip(1));
        let real_paths = sources.flat_map(|source| self.files.real_path(source.name().as_ref()));
        Included { files: &*self.files, real_paths: real_paths.collect() }
    }
}

impl Included<'_> {
    pub fn contains(&self, path: &Path) -> bool {
        self.real_path(path).is_some_and(|real| self.real_paths.contains(&real))
    }

    pub fn has_any_under(&self, folder: &Path) -> bool {
        self.real_path(folder)
            .is_some_and(|real| self.real_paths.iter().any(|file| file.starts_with(&real)))
    }

    /// Most projects include nothing, and then no path is worth resolving.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        if self.real_paths.is_empty() { None } else { self.files.real_path(path).ok() }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}
