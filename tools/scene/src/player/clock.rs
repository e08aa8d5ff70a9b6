//! Lets world time pass, and hands what happens to the observers and the watcher.

use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use lslvm_world::{Ending, HappeningKind, Region, WorldTime};

use super::regions::Progress;
use super::{Player, Stop, World};
use crate::Error;
use crate::language::filter::LazyFields;

/// The time that scripts get to take in one action before the next, or before a check of their state.
const SETTLING_TIME: WorldTime = WorldTime::frames(3);

impl Player<'_> {
    /// Runs the world until `deadline`, or until nothing more can happen.
    pub fn run_on(&mut self, deadline: WorldTime) -> Result<Ending, Error> {
        let deadline = deadline.min(self.world.end()).max(self.world.now());
        loop {
            if let ControlFlow::Break(ending) = self.step(deadline, Progress::Strides)? {
                return Ok(ending);
            }
        }
    }

    /// Runs the world until `time`. The clock gets there even if nothing happens.
    pub fn catch_up(&mut self, time: WorldTime) -> Result<(), Error> {
        self.run_on(time)?;
        self.skip_to(time.min(self.world.end()))
    }

    pub(super) fn wait(&mut self, time: WorldTime) -> Result<(), Stop> {
        self.wait_until(time, |_| false).map(drop)
    }

    /// Lets `time` pass, or less if `done` comes true first. Gives whether it did. `done` must not
    /// look inside a script, since a stride passes over frames in which only that changes.
    pub(super) fn wait_until(
        &mut self,
        time: WorldTime,
        done: impl Fn(&World) -> bool,
    ) -> Result<bool, Stop> {
        self.wait_in(Progress::Strides, time, done)
    }

    /// Does what [`Self::wait_until`] does. With [`Progress::Steps`], `done` may look at anything.
    pub(super) fn wait_in(
        &mut self,
        progress: Progress,
        time: WorldTime,
        done: impl Fn(&World) -> bool,
    ) -> Result<bool, Stop> {
        let (wanted, end) = (self.world.now().after(time).next_frame(), self.world.end());
        let deadline = wanted.min(end);
        while !done(self.world) {
            if self.step(deadline, progress)?.is_break() {
                self.skip_to(deadline)?;
                return if wanted > end.next_frame() { Err(Stop::TimeUp) } else { Ok(false) };
            }
        }
        Ok(true)
    }

    /// Lets the scripts take in the last action.
    pub(super) fn settle(&mut self) -> Result<(), Stop> {
        let (now, settled_at) = (self.world.now(), self.world.settled_at);
        if settled_at > now { self.wait(settled_at.since(now)) } else { Ok(()) }
    }

    /// Notes that the scripts have something new to take in.
    pub(super) fn unsettle(&mut self, is_message: bool) {
        self.world.settled_at = self.world.now().after(SETTLING_TIME);
        self.world.sent_message = is_message;
    }

    /// Does the next task that is due, and passes on what it makes happen.
    fn step(
        &mut self,
        deadline: WorldTime,
        wanted: Progress,
    ) -> Result<ControlFlow<Ending>, Error> {
        if let Some(next) = self.world.regions.next_time() {
            self.rest_until(next.min(deadline))?;
        }
        let is_watched = self.world.paced_from.is_some()
            || self.observers.iter().any(|observer| observer.watches_every_frame());
        let World { regions, needs, script_watcher, .. } = &mut *self.world;
        for region in &mut regions.all {
            region.set_tracing(needs.traces);
            region.set_watcher(script_watcher.clone());
        }
        let flow = regions.step(deadline, if is_watched { Progress::Steps } else { wanted });
        if script_watcher.as_ref().is_some_and(|watcher| watcher.lock().has_abandoned()) {
            return Err(Error::Observer(std::io::ErrorKind::Interrupted.into()));
        }
        let has_replied =
            self.publish()? | (self.world.script_watcher.is_some() && self.interject()?);
        // A reply may have given the scripts more to do.
        Ok(if has_replied { ControlFlow::Continue(()) } else { flow })
    }

    /// Passes on what has happened, and gives whether that has called for a standing reply.
    pub(super) fn publish(&mut self) -> Result<bool, Error> {
        let World { regions, loaded, watcher, unsimulated, replies, settings, .. } =
            &mut *self.world;
        let (has_neighbours, mut due) = (regions.all.len() > 1, Vec::new());
        for region in &mut regions.all {
            let name = watcher.shared_region_name(region.name());
            for happening in region.happenings() {
                if let HappeningKind::Unsimulated { function } = happening.kind {
                    unsimulated.insert(function);
                }
                if settings.traces || !HappeningKind::is_traced(happening.kind.name()) {
                    for observer in &mut self.observers {
                        let told = observer.happening(
                            &happening,
                            has_neighbours.then_some(&*name),
                            &loaded.scripts,
                        );
                        told.map_err(Error::Observer)?;
                    }
                }
                let fields = LazyFields::new();
                let seen = watcher.observe(happening, name.clone(), has_neighbours, &fields);
                let matching = replies.iter().filter(|reply| reply.filter.matches(&seen, &fields));
                due.extend(matching.map(|reply| (reply.clone(), seen.clone())));
            }
        }
        due.iter().try_for_each(|(reply, seen)| self.reply(reply, seen))?;
        Ok(!due.is_empty())
    }

    fn skip_to(&mut self, time: WorldTime) -> Result<(), Error> {
        self.rest_until(time)?;
        self.world.regions.skip_to(time);
        Ok(())
    }

    /// Comes before the regions' clocks move on to `time`.
    fn rest_until(&mut self, time: WorldTime) -> Result<(), Error> {
        if let Some(start) = self.world.paced_from {
            let failed =
                self.world.regions.all.iter_mut().flat_map(Region::publish_clips).collect();
            self.report_bad_clips(failed)?;
            let due = Duration::from(time.since(self.world.epoch));
            thread::sleep(due.saturating_sub(start.elapsed()));
        }
        for observer in &mut self.observers {
            observer.at_rest(&mut self.world.regions, time);
        }
        Ok(())
    }
}
