//! The machine's own files.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::iter;
use std::path::{Path, PathBuf, is_separator};

use atomic_write_file::AtomicWriteFile;

use super::interrupts::uninterrupted;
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

    fn check_writable(&self, path: &Path) -> io::Result<()> {
        if is_stream(path) {
            return Ok(());
        }
        if path.is_dir() || path.to_string_lossy().ends_with(is_separator) {
            return Err(io::Error::other("it is a folder"));
        }
        match path.metadata() {
            Ok(metadata) if metadata.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            // Replacing a file needs no right to it, so that is asked for here.
            Ok(_) => drop(OpenOptions::new().write(true).open(path)?),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(cause),
        }
        uninterrupted(|| AtomicWriteFile::open(link_target(path))?.discard())
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if is_stream(path) {
            return OpenOptions::new().append(true).open(path)?.write_all(bytes);
        }
        uninterrupted(|| {
            let mut file = AtomicWriteFile::open(link_target(path))?;
            file.write_all(bytes)?;
            file.commit()
        })
    }
}

/// Whether it can only be written into, and not replaced: a pipe, a device, or a name such as
/// `/dev/stdout`, which may stand for a file that is open already.
fn is_stream(path: &Path) -> bool {
    Disk.is_special(path)
        || path.is_symlink() && (path.starts_with("/dev") || path.starts_with("/proc"))
}

/// The file that a chain of links ends in, which need not exist yet. Writing there keeps the links.
fn link_target(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}
