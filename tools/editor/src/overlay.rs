//! Files on disk, some of which have other contents for the time being.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lslvm_compiler::MAX_SOURCE_BYTES;
use lslvm_scene::Files;
use lslvm_scene::files::{Disk, Entry};

#[derive(Default)]
pub struct Overlay {
    /// By the real path, where there is one.
    contents: Mutex<HashMap<PathBuf, Arc<[u8]>>>,
    keeps_what_is_read: bool,
}

impl Overlay {
    /// One in which each file stays as it was first read, so that a run can be repeated while it is edited.
    pub fn frozen() -> Self {
        Self { keeps_what_is_read: true, ..Self::default() }
    }

    /// With `None` it is as on disk again.
    pub fn set(&self, path: &Path, text: Option<&str>) {
        match text {
            Some(text) => self.contents().insert(identity(path), text.as_bytes().into()),
            None => self.contents().remove(&identity(path)),
        };
    }

    fn get(&self, path: &Path) -> Option<Arc<[u8]>> {
        self.contents().get(&identity(path)).cloned()
    }

    fn contents(&self) -> MutexGuard<'_, HashMap<PathBuf, Arc<[u8]>>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What all the ways to a file have in common, even if it has yet to be saved.
pub fn identity(path: &Path) -> PathBuf {
    Disk.real_path(path).unwrap_or_else(|_| path.into())
}

impl Files for Overlay {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.get(path)
            .map_or_else(|| Disk.entry(path), |bytes| Ok(Entry::File { bytes: bytes.len() as u64 }))
    }

    fn is_link(&self, path: &Path) -> bool {
        Disk.is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.entry(path).map(|_| identity(path))
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Disk.names_in(folder)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let is_small = Disk.length(path).is_some_and(|bytes| bytes <= MAX_SOURCE_BYTES as u64);
        let bytes = match self.get(path) {
            Some(bytes) => bytes,
            None if self.keeps_what_is_read && is_small => {
                let bytes = std::fs::read(path)?.into();
                self.contents().entry(identity(path)).or_insert(bytes).clone()
            }
            None => return Disk.open(path),
        };
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn check_writable(&self, path: &Path) -> io::Result<()> {
        Disk.check_writable(path)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        Disk.make_folder(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.set(path, None);
        Disk.write(path, bytes)
    }
}
