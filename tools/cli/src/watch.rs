//! `--watch`: does a command's work again whenever a file that it has read changes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use lslvm_scene::Files;
use lslvm_scene::files::{Disk, Entry, is_litter};

use crate::failure::Failure;
use crate::output::{self, text::DIM};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Without `watches` it does the work once. Otherwise it ends only if the output is closed.
pub fn while_watching(
    watches: bool,
    out: &mut dyn Write,
    mut work: impl FnMut(Arc<dyn Files>, &mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if !watches {
        return work(Arc::new(Disk), out);
    }
    loop {
        let watched = Arc::new(Watched::default());
        let outcome = work(watched.clone(), out);
        out.flush()?;
        match outcome {
            Err(closed @ Failure::Output(_)) => return Err(closed),
            Err(failure) => failure.report(),
            Ok(()) => {}
        }
        output::note(format_args!("{DIM}waiting for a change; Ctrl-C ends{DIM:#}"));
        while !watched.has_changed() {
            thread::sleep(POLL_INTERVAL);
        }
        // An editor may save in several steps.
        thread::sleep(POLL_INTERVAL / 2);
    }
}

/// The machine's files, with a note of how each was when it was first looked at.
#[derive(Default)]
struct Watched(Mutex<HashMap<(PathBuf, Look), State>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Look {
    Presence,
    Contents,
    Names,
}

#[derive(PartialEq)]
enum State {
    Absent,
    Present,
    Contents(u64, Option<SystemTime>),
    Names(Vec<OsString>),
}

impl Look {
    fn at(self, path: &Path) -> State {
        let Ok(metadata) = path.metadata() else { return State::Absent };
        match self {
            Look::Presence => State::Present,
            Look::Contents => State::Contents(metadata.len(), metadata.modified().ok()),
            Look::Names => {
                let mut names = Disk.names_in(path).unwrap_or_default();
                names.retain(|name| !is_litter(name));
                names.sort();
                State::Names(names)
            }
        }
    }
}

impl Watched {
    fn states(&self) -> MutexGuard<'_, HashMap<(PathBuf, Look), State>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, path: &Path, look: Look) {
        self.states().entry((path.into(), look)).or_insert_with(|| look.at(path));
    }

    fn has_changed(&self) -> bool {
        self.states().iter().any(|((path, look), state)| look.at(path) != *state)
    }

    /// What the work has written itself is no reason to do it again.
    fn accept(&self, written: &Path) {
        let Ok(real) = written.canonicalize() else { return };
        let is_affected = |path: &Path| {
            path.canonicalize().is_ok_and(|it| it == real || Some(&*it) == real.parent())
        };
        for ((path, look), state) in
            self.states().iter_mut().filter(|((path, _), _)| is_affected(path))
        {
            *state = look.at(path);
        }
    }
}

impl Files for Watched {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.note(path, Look::Presence);
        Disk.entry(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        Disk.is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.note(path, Look::Presence);
        Disk.real_path(path)
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.note(folder, Look::Names);
        Disk.names_in(folder)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.note(path, Look::Contents);
        Disk.open(path)
    }

    fn check_writable(&self, path: &Path) -> io::Result<()> {
        Disk.check_writable(path)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        Disk.make_folder(path).map(|()| self.accept(path))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        Disk.write(path, bytes).map(|()| self.accept(path))
    }
}
