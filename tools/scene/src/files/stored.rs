//! The files that hold compiled scripts, saved objects and saved worlds.

use std::io::Read;
use std::path::Path;

use lslvm_vm::stored::{Kind, Unloadable};

use super::{Files, extension, require_folder_of};
use crate::{Error, Problem};

const EXTENSIONS: [(&str, Kind); 3] =
    [("lslc", Kind::Script), ("lslo", Kind::Object), ("lslw", Kind::World)];

/// What a file is meant to be: by its magic number, or else by its extension.
pub fn kind_of(files: &dyn Files, path: &Path) -> Option<Kind> {
    // Looking into a pipe would use its first bytes up.
    let marked = files.is_file(path).then(|| marked_kind(files, path)).flatten();
    marked.or_else(|| named_kind(path).filter(|_| !files.is_folder(path)))
}

/// The kind that a file's extension stands for.
pub fn named_kind(path: &Path) -> Option<Kind> {
    EXTENSIONS.into_iter().find(|(name, _)| *name == extension(path)).map(|(_, kind)| kind)
}

pub fn read<T>(
    files: &dyn Files,
    path: &Path,
    load: impl FnOnce(&[u8]) -> Result<T, Unloadable>,
) -> Result<T, Error> {
    let mut bytes = Vec::new();
    let read = files.open(path).and_then(|mut file| file.read_to_end(&mut bytes));
    read.map_err(|cause| Error::unreadable(path, cause))?;
    load(&bytes).map_err(|cause| Error::unloadable(path, cause))
}

/// Call this before the work, so that a slip of the hand cannot overwrite a script or a scene.
pub fn check_destination(files: &dyn Files, path: &Path, kinds: &[Kind]) -> Result<(), Error> {
    let is_suitable = match named_kind(path) {
        Some(named) => kinds.contains(&named),
        None if files.length(path).is_none_or(|bytes| bytes == 0) => true,
        None => marked_kind(files, path).is_some_and(|marked| kinds.contains(&marked)),
    };
    if !is_suitable {
        let usual = EXTENSIONS.iter().find(|(_, kind)| *kind == kinds[0]);
        let help = usual.map(|(name, _)| format!("end its name in `.{name}`"));
        let message = format!("`{}` is not the place for {}", path.display(), kinds[0]);
        return Err(Error::Mistake(Problem::new(message).help(help)));
    }
    require_folder_of(files, path)
}

pub fn write(files: &dyn Files, path: &Path, bytes: &[u8]) -> Result<(), Error> {
    files.write(path, bytes).map_err(|cause| Error::unwritable(path, cause))
}

/// The kind that a file's magic number stands for.
fn marked_kind(files: &dyn Files, path: &Path) -> Option<Kind> {
    let mut start = [0; 8];
    files.open(path).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    // A version ends in a zero byte, where text that happens to start alike does not.
    Kind::of(&start).filter(|_| start[7] == 0)
}
