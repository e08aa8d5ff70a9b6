//! Where a project begins. The files that scripts and `prim.toml` name must be inside it.

use std::path::{Path, PathBuf};

use super::Project;
use crate::Files;
use crate::files::{or_here, tidy};

pub const PROJECT_TOML: &str = "lslvm.toml";

/// The nearest `lslvm.toml` at or above a file or a folder. Its path starts as `path` does.
pub fn project_file_above(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    let mut folder = if files.is_folder(path) { path } else { path.parent()? }.to_owned();
    for _ in files.real_path(or_here(&folder)).ok()?.ancestors() {
        folder = tidy(files, &folder);
        let file = folder.join(PROJECT_TOML);
        if files.is_file(&file) {
            return Some(file);
        }
        folder.push("..");
    }
    None
}

/// The folders whose files something may read.
pub struct Bounds<'a> {
    files: &'a dyn Files,
    /// Real paths.
    trees: Vec<PathBuf>,
}

impl Project {
    /// A folder's own tree, the project that it is in, and the folders for includes.
    pub(crate) fn bounds_of(&self, folder: &Path) -> Bounds<'_> {
        let (files, folder) = (&*self.files, or_here(folder));
        let root = project_file_above(files, folder);
        let trees = [folder].into_iter().chain(root.as_deref().and_then(Path::parent));
        let trees = trees.chain(self.dialect.include_folders.iter().map(PathBuf::as_path));
        Bounds { files, trees: trees.flat_map(|tree| files.real_path(or_here(tree))).collect() }
    }
}

impl Bounds<'_> {
    /// The real path of what is there and is inside. A link counts where it leads.
    pub fn admit(&self, path: &Path) -> Option<PathBuf> {
        let real = self.files.real_path(or_here(path)).ok()?;
        self.trees.iter().any(|tree| real.starts_with(tree)).then_some(real)
    }
}
