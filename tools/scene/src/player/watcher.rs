//! Matches happenings to expectations, in bounded memory however many there are.
//!
//! An expectation looks at a *window*: what has happened since the last action, or since the
//! happening that the last expectation matched. Most are known ahead, and are matched as happenings
//! arrive. One that is not, such as one that is typed at the prompt, first looks back.

use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_world::{Happening, HappeningKind};

use super::history::History;
use super::prohibitions::{Breach, Prohibitions};
use super::watches::Watches;
use crate::language::filter::{Filter, LazyFields, Seen};
use crate::language::step::{Statement, Step};
use crate::language::trail::Trail;

/// How many different errors of one kind are remembered.
const REMEMBERED_ERRORS: usize = 100;

#[derive(Clone, Default)]
pub struct Watcher {
    pub history: History,
    seen: u64,
    /// The name of the last happening's region, which the next is likely to share.
    region: Arc<str>,
    window_start: u64,
    watches: Watches,
    /// In the groups in which they came into force.
    prohibitions: Vec<Prohibitions>,
    /// The tag of the call that a line is waiting for, and its result once that has come.
    awaited: Option<(u64, Option<Value>)>,
    /// Faults and script errors, each with whether an expectation has matched it.
    errors: Vec<(Happening, bool)>,
}

impl Watcher {
    pub fn shared_region_name(&mut self, name: &str) -> Arc<str> {
        if *self.region != *name {
            self.region = name.into();
        }
        self.region.clone()
    }

    pub fn observe(
        &mut self,
        happening: Happening,
        region: Arc<str>,
        has_neighbours: bool,
        fields: &LazyFields,
    ) -> Arc<Seen> {
        if matches!(happening.kind, HappeningKind::Fault(_) | HappeningKind::ScriptError { .. }) {
            self.note_error(&happening);
        }
        if let (HappeningKind::Result { value, tag, .. }, Some((awaited, result))) =
            (&happening.kind, &mut self.awaited)
            && tag == awaited
        {
            result.clone_from(value);
        }
        let seen = Arc::new(Seen { number: self.seen, happening, region, has_neighbours });
        self.watches.offer(&seen, fields);
        self.prohibitions.iter_mut().for_each(|group| group.offer(&seen, fields));
        self.history.push(seen.clone());
        self.seen += 1;
        seen
    }

    pub fn keep_all(&mut self, keeps_all: bool) {
        self.history.keeps_all = keeps_all;
    }

    /// Starts a new window, for the lines that come before the next action.
    pub fn open(&mut self, coming: &[Step]) {
        self.window_start = self.seen;
        self.watches = Watches::new(known_watches(coming));
    }

    /// Makes an expectation the current one, unless it is that already. It gives `false` if it has
    /// had to look back further than the history reaches.
    pub fn begin(&mut self, filter: &Filter, wanted: bool, coming: &[Step]) -> bool {
        if !self.watches.is_over() {
            return true;
        }
        let mut watches = Watches::new([(filter, wanted)].into_iter().chain(known_watches(coming)));
        for seen in self.history.since(self.window_start) {
            if watches.has_found_all() {
                break;
            }
            watches.offer(seen, &LazyFields::new());
        }
        self.watches = watches;
        self.history.is_whole(filter.kind, self.window_start)
    }

    pub fn has_match(&self) -> bool {
        self.watches.current_has_match()
    }

    /// Ends the current expectation, and gives what it has matched.
    pub fn end(&mut self) -> Option<Arc<Seen>> {
        let (seen, wanted) = self.watches.end_current()?;
        if wanted {
            self.window_start = seen.number + 1;
            if let Some(index) = self.error_like(&seen.happening) {
                self.errors[index].1 = true;
            }
        }
        Some(seen)
    }

    /// Forgets the expectations that a failure has cut short, or that are another world's.
    pub fn abandon(&mut self) {
        self.watches = Watches::default();
    }

    /// Brings `expect never` lines into force, from the first happening on.
    pub fn forbid(&mut self, lines: impl Iterator<Item = (Filter, Trail)>) {
        let mut group = Prohibitions::of(lines);
        if !group.is_empty() {
            self.history.since(0).for_each(|seen| group.offer(seen, &LazyFields::new()));
            group.doubt(|kind| !self.history.is_whole(kind, 0));
            self.prohibitions.push(group);
        }
    }

    pub fn breaches(&self) -> impl Iterator<Item = &Breach> {
        self.prohibitions.iter().flat_map(|group| &group.breaches)
    }

    pub fn take_breaches(&mut self) -> Vec<Breach> {
        self.prohibitions.iter_mut().flat_map(|group| group.breaches.drain(..)).collect()
    }

    /// The `expect never` lines that are not broken.
    pub fn prohibitions(&self) -> impl Iterator<Item = (&Filter, &Trail)> {
        self.prohibitions.iter().flat_map(Prohibitions::standing)
    }

    pub fn await_result(&mut self, tag: u64) {
        self.awaited = Some((tag, None));
    }

    pub fn take_result(&mut self) -> Option<Value> {
        self.awaited.take()?.1
    }

    /// What is remembered of the window.
    pub fn window(&self) -> impl Iterator<Item = &Arc<Seen>> {
        self.history.since(self.window_start)
    }

    /// The latest match from before the window.
    pub fn earlier_match(&self, filter: &Filter) -> Option<&Arc<Seen>> {
        let earlier = self.history.since(0).take_while(|seen| seen.number < self.window_start);
        earlier.filter(|seen| filter.matches(seen, &LazyFields::new())).last()
    }

    /// Remembers a fault or a script error, unless it is a repeat.
    pub fn note_error(&mut self, error: &Happening) {
        if self.error_like(error).is_none() && self.has_room_for(error) {
            self.errors.push((error.clone(), false));
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Happening> {
        self.errors.iter().map(|(error, _)| error)
    }

    pub fn unexpected_errors(&self) -> impl Iterator<Item = &Happening> {
        self.errors.iter().filter(|(_, expected)| !expected).map(|(error, _)| error)
    }

    /// The index of the error that `new` repeats. Expecting an error covers its repeats.
    fn error_like(&self, new: &Happening) -> Option<usize> {
        self.errors
            .iter()
            .position(|(old, _)| old.kind == new.kind && old.origin.file == new.origin.file)
    }

    /// Each kind has room of its own, so that a flood of one cannot hide the other.
    fn has_room_for(&self, new: &Happening) -> bool {
        let alike = self.unexpected_errors().filter(|old| old.kind.name() == new.kind.name());
        alike.count() < REMEMBERED_ERRORS
    }
}

/// The expectations before the next action, as far as they are known.
fn known_watches(coming: &[Step]) -> impl Iterator<Item = (&Filter, bool)> {
    let is_known = |statement: &&Statement| match (statement, statement.outline()) {
        (Statement::Watch { .. }, _) => true,
        (_, outline) => {
            !matches!(outline, None | Some(Statement::Action(_) | Statement::Watch { .. }))
        }
    };
    coming.iter().map(|step| &step.statement).take_while(is_known).filter_map(|it| match it {
        Statement::Watch { filter, wanted, .. } => Some((filter, *wanted)),
        _ => None,
    })
}
