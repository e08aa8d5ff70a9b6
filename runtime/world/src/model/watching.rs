//! How a debugger or a profiler is told of the scripts as they run. They cannot tell.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lslvm_vm::{Fault, Halted, Outcome};

use super::happening::{Happening, Origin};
use super::time::WorldTime;

/// A region, for as long as nothing in it moves.
pub trait Moment {
    fn now(&self) -> WorldTime;
    /// Every script, with its number, oldest first.
    fn scripts(&self) -> Vec<(u64, Origin, Halted<'_>)>;
    /// What has happened and has yet to be taken.
    fn happenings(&self) -> &[Happening];

    fn script(&self, number: u64) -> Option<Halted<'_>> {
        Some(self.scripts().into_iter().find(|&(own, ..)| own == number)?.2)
    }
}

pub trait ScriptWatcher: Send {
    /// A script is about to run, until its handler ends or it stops.
    fn resumes(&mut self, _origin: &Origin, _script: Halted<'_>) {}

    /// The script of this number is at a probe, or has met a fault. The world waits for the return.
    fn probe(
        &mut self,
        moment: &dyn Moment,
        number: u64,
        script: Halted<'_>,
        fault: Option<&Fault>,
    );

    fn pauses(&mut self, _script: Halted<'_>, _outcome: &Outcome) {}

    /// An event has been offered to a script, for which so many now wait.
    fn queues(&mut self, _origin: &Origin, _waiting: usize, _is_lost: bool) {}

    /// While this is false, scripts pass their probes at full speed.
    fn wants_probes(&self) -> bool {
        true
    }

    /// Whether whoever runs the world should give it up.
    fn has_abandoned(&self) -> bool {
        false
    }
}

/// Several regions, and the watcher's owner, each hold one of these.
#[derive(Clone)]
pub struct SharedWatcher(pub Arc<Mutex<dyn ScriptWatcher>>);

impl SharedWatcher {
    pub fn lock(&self) -> MutexGuard<'_, dyn ScriptWatcher + 'static> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
