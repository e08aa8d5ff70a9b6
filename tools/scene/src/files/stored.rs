//! The files that hold compiled scripts, saved objects and saved worlds.

use std::io::{self, Read};
use std::path::Path;

use lslvm_vm::stored::{HEADER_BYTES, Kind, Unloadable};

use super::{Files, extension};
use crate::{Error, Problem};

const EXTENSIONS: [(&str, Kind); 3] =
    [("lslc", Kind::Script), ("lslo", Kind::Object), ("lslw", Kind::World)];

/// The longest file that is read.
const MAX_BYTES: u64 = 2 << 30;

/// What a file is meant to be: by its magic number, or else by its extension.
pub fn kind_of(files: &dyn Files, path: &Path) -> Option<Kind> {
    let start = start_of(files, path);
    marked_kind(&start).or_else(|| match named_kind(path)? {
        _ if files.is_folder(path) => None,
        // Optimisers give plain LSL this extension. A file that is cut short is not that.
        Kind::Object if !Kind::Object.may_start_with(&start) => None,
        named => Some(named),
    })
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
    let bytes = read_sealed(files, path).map_err(|cause| Error::unreadable(path, cause))?;
    load(&bytes).map_err(|cause| Error::unloadable(path, cause))
}

/// A stored file may replace only another of its kind, unless it has that kind's extension.
pub(crate) fn require_place_for(
    files: &dyn Files,
    path: &Path,
    kinds: &[Kind],
) -> Result<(), Error> {
    let is_suitable = match named_kind(path) {
        Some(named) => kinds.contains(&named),
        None if files.length(path).is_none_or(|bytes| bytes == 0) => true,
        None => marked_kind(&start_of(files, path)).is_some_and(|marked| kinds.contains(&marked)),
    };
    if !is_suitable {
        let usual = EXTENSIONS.iter().find(|(_, kind)| *kind == kinds[0]);
        let help = usual.map(|(name, _)| format!("end its name in `.{name}`"));
        let message = format!("`{}` is not the place for {}", path.display(), kinds[0]);
        return Err(Error::Mistake(Problem::new(message).help(help)));
    }
    Ok(())
}

/// Reads no more than the header says there is, so that a huge file of another kind costs nothing.
fn read_sealed(files: &dyn Files, path: &Path) -> io::Result<Vec<u8>> {
    let mut file = files.open(path)?;
    let mut bytes = Vec::new();
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    let Some(stated) = Kind::stated_length(&bytes) else { return Ok(bytes) };
    // A plain file that is shorter than it says is left for the reader to call truncated.
    let length = files.length(path).map_or(stated, |actual| actual.min(stated));
    if length > MAX_BYTES {
        return Err(io::Error::other(format!("it is longer than {MAX_BYTES} bytes")));
    }
    // One byte more shows whether it goes on past its end.
    file.take(length + 1 - HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The kind that the magic number at the `start` of a file stands for.
pub(crate) fn marked_kind(start: &[u8]) -> Option<Kind> {
    // A version ends in a zero byte, where text that happens to start alike does not.
    Kind::of(start).filter(|_| start.get(7) == Some(&0))
}

/// The first bytes of a plain file. Anything else gives none, since looking into a pipe uses them up.
pub(crate) fn start_of(files: &dyn Files, path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if files.is_file(path) {
        // A file that cannot be read is reported by whoever needs the whole of it.
        _ = files.open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    }
    start
}
