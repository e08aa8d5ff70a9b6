//! Letting time pass, and taking what has happened.

use std::ops::ControlFlow;

use super::Region;
use crate::library::host::LibraryRunner;
use crate::model::happening::Happening;
use crate::model::time::WorldTime;
use crate::model::watching::{Moment, SharedWatcher};
use crate::systems::moments::RegionMoment;
use crate::systems::scheduler::Ending;
use crate::systems::{restart, scheduler};

impl Region {
    pub fn now(&self) -> WorldTime {
        self.state.now
    }

    /// When something will next happen.
    pub fn next_time(&self) -> Option<WorldTime> {
        self.state.agenda.next_time()
    }

    /// Does the next task if one is due by `deadline`, and otherwise says why not.
    pub fn step(&mut self, deadline: WorldTime) -> ControlFlow<Ending> {
        scheduler::step(&mut self.state, &mut LibraryRunner, deadline, WorldTime::ZERO)
    }

    /// Does what [`Region::step`] does, but a script that is alone in having work may run on through
    /// several frames, which is quicker. All that it does to the region is done in the last of them.
    pub fn stride(&mut self, deadline: WorldTime) -> ControlFlow<Ending> {
        scheduler::step(&mut self.state, &mut LibraryRunner, deadline, deadline)
    }

    /// Moves the clock on to `time`, or to the next task if that comes sooner.
    pub fn skip_to(&mut self, time: WorldTime) {
        scheduler::skip_to(&mut self.state, time)
    }

    /// Runs every frame up to and including `deadline`, or until `observe` breaks. It is called
    /// after each [stride](Region::stride) with what happened in it, which may be nothing.
    pub fn run_until<B>(
        &mut self,
        deadline: WorldTime,
        mut observe: impl FnMut(&[Happening]) -> ControlFlow<B>,
    ) -> ControlFlow<B, Ending> {
        loop {
            if let ControlFlow::Break(ending) = self.stride(deadline) {
                return ControlFlow::Continue(ending);
            }
            observe(self.state.happenings.drain(..).as_slice())?;
        }
    }

    /// Sets whether each handler that starts, and each library call, is a happening. Scripts cannot
    /// tell, and it is not saved.
    pub fn set_tracing(&mut self, traces: bool) {
        self.state.traces = traces;
    }

    /// Sets who is told of the scripts as they run. It is not saved.
    pub fn set_watcher(&mut self, watcher: Option<SharedWatcher>) {
        self.state.watcher = watcher;
    }

    pub fn moment(&self) -> impl Moment {
        RegionMoment { region: &self.state, running: None }
    }

    /// Restarts the region, which takes no time.
    pub fn restart(&mut self) {
        restart::restart(&mut self.state)
    }

    /// Takes what has happened since this was last called.
    pub fn happenings(&mut self) -> impl Iterator<Item = Happening> {
        self.state.happenings.drain(..)
    }

    /// Hands the happenings that have yet to be taken to the region that takes this one's place.
    pub fn pass_happenings_to(&mut self, heir: &mut Region) {
        heir.state.happenings.append(&mut self.state.happenings);
    }
}
