//! Files that exist only in memory, for tests and for fuzzing.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Entry, Files};

type Contents = BTreeMap<PathBuf, Arc<[u8]>>;

/// It has no links, and a folder exists while some file is under it. All paths start at one root.
#[derive(Default)]
pub struct InMemory(Mutex<Contents>);

impl InMemory {
    pub fn new<P: AsRef<Path>>(files: impl IntoIterator<Item = (P, Arc<[u8]>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (from_root(path.as_ref()), bytes));
        Self(Mutex::new(files.collect()))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for InMemory {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let path = from_root(path);
        match self.contents().range(path.clone()..).next() {
            Some((file, bytes)) if *file == path => Ok(Entry::File { bytes: bytes.len() as u64 }),
            Some((file, _)) if file.starts_with(&path) => Ok(Entry::Folder),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.entry(path).map(|_| from_root(path))
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let folder = self.real_path(folder)?;
        let name = |file: &PathBuf| Some(file.strip_prefix(&folder).ok()?.iter().next()?.into());
        let names: BTreeSet<OsString> = self.contents().keys().filter_map(name).collect();
        Ok(names.into_iter().collect())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let bytes = self.contents().get(&from_root(path)).cloned().ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn check_writable(&self, path: &Path) -> io::Result<()> {
        if self.is_folder(path) { Err(ErrorKind::IsADirectory.into()) } else { Ok(()) }
    }

    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.check_writable(path)?;
        self.contents().insert(from_root(path), bytes.into());
        Ok(())
    }
}

/// The path with its `.` and `..` resolved.
fn from_root(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::Normal(name) => resolved.push(name),
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    resolved
}
