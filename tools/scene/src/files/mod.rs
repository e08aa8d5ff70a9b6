//! Where scripts, notecards, clips and scenes come from, and how they are found and told apart.

mod disk;
mod interrupts;
mod memory;
mod names;
mod search;
pub mod stored;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use disk::Disk;
pub use interrupts::defer_interrupts_while_writing;
pub use memory::InMemory;
pub(crate) use names::{SCRIPT_FORMS, is_header, is_notecard};
pub use names::{extension, is_litter, is_scene, is_script};
pub(crate) use search::{entries, follow, in_any_case};
pub use search::{files_under, or_here, stem, tidy, with_suggestion};

/// A tree of files. This crate reaches no file in any other way.
pub trait Files: Send + Sync {
    /// What is at `path`, or where a link there leads.
    fn entry(&self, path: &Path) -> io::Result<Entry>;

    /// Whether `path` itself is a symbolic link.
    fn is_link(&self, path: &Path) -> bool;

    /// The one path that all the ways to a file have in common.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// The names in a folder, in any order.
    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Fails as [`Self::write`] would for this place, and for a read-only file. It changes nothing.
    fn check_writable(&self, path: &Path) -> io::Result<()>;

    /// Makes a folder and those above it, unless they are there.
    fn make_folder(&self, path: &Path) -> io::Result<()>;

    /// Afterwards the file is either as it was, or whole. Only [`Output`](crate::Output) calls this.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    fn exists(&self, path: &Path) -> bool {
        self.entry(path).is_ok()
    }

    fn is_folder(&self, path: &Path) -> bool {
        matches!(self.entry(path), Ok(Entry::Folder))
    }

    /// Whether it is a plain file, and so can be read twice.
    fn is_file(&self, path: &Path) -> bool {
        self.length(path).is_some()
    }

    /// Whether it is a pipe or a device. Opening one may wait for ever.
    fn is_special(&self, path: &Path) -> bool {
        matches!(self.entry(path), Ok(Entry::Special))
    }

    /// The size of a plain file.
    fn length(&self, path: &Path) -> Option<u64> {
        if let Ok(Entry::File { bytes }) = self.entry(path) { Some(bytes) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File {
        bytes: u64,
    },
    Folder,
    /// A pipe or a device.
    Special,
}
