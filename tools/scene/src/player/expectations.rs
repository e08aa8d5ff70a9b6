//! Expectations about what happens.

use std::time::Duration;

use super::history::{MOST_BYTES, MOST_COUNT};
use super::prohibitions::Breach;
use super::{Player, Stop, World};
use crate::language::filter::Filter;
use crate::language::step::Step;
use crate::language::variables::Variable;
use crate::wording::{grouped, happening_line};
use crate::{Error, Problem};

impl Player<'_> {
    /// Expects a happening within `time`, or with `wanted` false, none for that long.
    pub(super) fn watch(
        &mut self,
        filter: &Filter,
        wanted: bool,
        time: Duration,
        capture: Option<&str>,
        coming: &[Step],
    ) -> Result<(), Stop> {
        let has_whole_window = self.world.watcher.begin(filter, wanted, coming);
        if !wanted {
            self.settle()?;
        }
        self.wait_until(time.into(), |world| world.watcher.has_match())?;
        let Filter { kind, pattern, .. } = filter;
        match (self.world.watcher.end(), wanted) {
            (Some(found), true) => {
                let captured =
                    |name: &str| (name.into(), Variable::Captured(filter.capture(&found).into()));
                self.world.names.variables.extend(capture.map(captured));
                Ok(())
            }
            (Some(found), false) => {
                let message = format!("expected no {kind} {pattern}, but one came");
                Err(Problem::new(message).note(happening_line(&found.happening)).into())
            }
            (None, _) if !has_whole_window && self.world.needs.history => {
                Err(too_far_back().into())
            }
            (None, false) => Ok(self.world.require_origin(filter)?),
            (None, true) => {
                let time = humantime::format_duration(time);
                let message = format!("expected {kind} {pattern} within {time}, but none came");
                let help = self.world.watcher.earlier_match(filter).map(|early| {
                    let seconds = early.happening.time.seconds();
                    format!("one came at {seconds:.2}s, before the last action or match")
                });
                Err(self.unmatched(Problem::new(message).help(help), filter))
            }
        }
    }
}

impl World {
    /// Fails for the `expect never` lines that have been broken since this was last called.
    pub fn take_breaches(&mut self) -> Result<(), Error> {
        Error::if_any(self.watcher.take_breaches().iter().map(Breach::error))
    }

    /// What is wrong with the `expect never` lines, once nothing more is to happen.
    pub fn breaches(&self) -> impl Iterator<Item = Error> {
        let about_nothing = self.watcher.prohibitions().filter_map(|(filter, trail)| {
            Some(Error::Unmet(trail.locate(self.require_origin(filter).err()?)))
        });
        self.watcher.breaches().map(Breach::error).chain(about_nothing)
    }
}

impl Breach {
    fn error(&self) -> Error {
        let Self { filter: Filter { kind, pattern, .. }, trail, seen } = self;
        Error::Unmet(trail.locate(seen.as_ref().map_or_else(too_far_back, |seen| {
            let message = format!("expected never {kind} {pattern}, but one came");
            Problem::new(message).note(happening_line(&seen.happening))
        })))
    }
}

pub(super) fn too_far_back() -> Problem {
    let (count, bytes) = (grouped(MOST_COUNT as u64), grouped(MOST_BYTES as u64));
    Problem::new("this line must look back at happenings that are no longer kept")
        .note(format!("a scene keeps the last {count} at most, with {bytes} bytes of text"))
}
