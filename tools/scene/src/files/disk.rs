//! The machine's own files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::{Entry, Files};

pub struct Disk;

impl Files for Disk {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let metadata = path.metadata()?;
        Ok(if metadata.is_file() {
            Entry::File { bytes: metadata.len() }
        } else if metadata.is_dir() {
            Entry::Folder
        } else {
            Entry::Special
        })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // A device must stay one, so it cannot be replaced.
        if path.exists() && !path.is_file() {
            return fs::write(path, bytes);
        }
        // A link must go on leading to the file.
        let real = path.canonicalize();
        let mut file = AtomicWriteFile::open(real.as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    }
}
