//! Compiled scripts, saved objects and saved worlds on disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use lslvm_vm::stored::{Kind, Unloadable};

use crate::failure::Failure;
use crate::output::Problem;
use crate::paths::{extension, require_folder_of};

const EXTENSIONS: [(&str, Kind); 3] =
    [("lslc", Kind::Script), ("lslo", Kind::Object), ("lslw", Kind::World)];

/// What a file is meant to be: by its magic number, or else by its extension.
pub fn kind_of(path: &Path) -> Option<Kind> {
    // Looking into a pipe would use its first bytes up.
    let marked = path.is_file().then(|| magic_of(path)).flatten();
    marked.or_else(|| named_kind(path).filter(|_| !path.is_dir()))
}

pub fn named_kind(path: &Path) -> Option<Kind> {
    EXTENSIONS.into_iter().find(|(name, _)| *name == extension(path)).map(|(_, kind)| kind)
}

pub fn read<T>(
    path: &Path,
    load: impl FnOnce(&[u8]) -> Result<T, Unloadable>,
) -> Result<T, Failure> {
    let bytes = fs::read(path).map_err(|cause| Failure::unreadable(path, cause))?;
    load(&bytes).map_err(|cause| Failure::unloadable(path, cause))
}

/// Comes before the work. A slip of the hand must not overwrite a script or a scene.
pub fn check_destination(path: &Path, kinds: &[Kind]) -> Result<(), Failure> {
    let holds_something = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    let is_wanted = |kind: Option<Kind>| kind.is_some_and(|kind| kinds.contains(&kind));
    if !is_wanted(named_kind(path))
        && (named_kind(path).is_some() || holds_something && !is_wanted(magic_of(path)))
    {
        let ending = EXTENSIONS
            .iter()
            .find(|(_, kind)| *kind == kinds[0])
            .map(|(name, _)| format!("end its name in `.{name}`"));
        let problem =
            Problem::new(format_args!("`{}` is not the place for {}", path.display(), kinds[0]));
        return Err(Failure::unusable(problem.help(ending)));
    }
    require_folder_of(path)
}

/// The file is either as it was, or whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let replace = || -> io::Result<()> {
        // A link must go on leading to the file, and a device must stay one.
        match path.canonicalize() {
            _ if path.exists() && !path.is_file() => fs::write(path, bytes),
            real => {
                let mut file = AtomicWriteFile::open(real.as_deref().unwrap_or(path))?;
                file.write_all(bytes).and_then(|()| file.commit())
            }
        }
    };
    replace().map_err(|cause| Failure::unwritable(path, cause))
}

fn magic_of(path: &Path) -> Option<Kind> {
    let mut start = [0; 8];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    // A version ends in a zero byte, where text that happens to start alike does not.
    Kind::of(&start).filter(|_| start[7] == 0)
}
