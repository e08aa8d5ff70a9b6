//! Matches happenings to expectations, in bounded memory however many there are.
//!
//! An expectation looks at a *window*: what has happened since the last action, or since the
//! happening that the last expectation matched. Those of a scene are known ahead, and are matched
//! as happenings arrive. One that is typed at the prompt looks back through the latest.

use std::collections::VecDeque;

use lslvm_world::{Happening, HappeningKind};

use super::watches::{Numbered, Watches};
use crate::language::step::Filter;

const REMEMBERED_HAPPENINGS: usize = 1000;
/// How many different errors of one kind are remembered.
const REMEMBERED_ERRORS: usize = 100;

#[derive(Default)]
pub struct Watcher {
    /// The latest happenings.
    recent: VecDeque<Numbered>,
    seen: u64,
    window_start: u64,
    watches: Watches,
    /// Faults and script errors, each with whether an expectation has matched it.
    errors: Vec<(Happening, bool)>,
}

impl Watcher {
    pub fn observe(&mut self, happening: Happening) {
        self.watches.offer(self.seen, &happening);
        let is_error =
            matches!(happening.kind, HappeningKind::Fault(_) | HappeningKind::ScriptError { .. });
        if is_error && self.error_like(&happening).is_none() && self.has_room_for(&happening) {
            self.errors.push((happening.clone(), false));
        }
        if self.recent.len() == REMEMBERED_HAPPENINGS {
            self.recent.pop_front();
        }
        self.recent.push_back((self.seen, happening));
        self.seen += 1;
    }

    /// Starts a new window, with the expectations that are known to look at it.
    pub fn open<'a>(&mut self, coming: impl Iterator<Item = (&'a Filter, bool)>) {
        self.window_start = self.seen;
        self.watches = Watches::new(coming);
    }

    /// Makes an expectation the current one, unless it is that already.
    pub fn begin(&mut self, filter: &Filter, wanted: bool) {
        if self.watches.is_over() {
            let mut watches = Watches::new([(filter, wanted)].into_iter());
            self.window().for_each(|(number, happening)| watches.offer(*number, happening));
            self.watches = watches;
        }
    }

    pub fn has_match(&self) -> bool {
        self.watches.current_has_match()
    }

    /// Ends the current expectation, and gives what it has matched.
    pub fn end(&mut self) -> Option<Happening> {
        let ((number, happening), wanted) = self.watches.end_current()?;
        if wanted {
            self.window_start = number + 1;
            if let Some(index) = self.error_like(&happening) {
                self.errors[index].1 = true;
            }
        }
        Some(happening)
    }

    /// Forgets the expectations that a failure has cut short.
    pub fn abandon(&mut self) {
        self.watches = Watches::default();
    }

    /// What is remembered of the window.
    pub fn window(&self) -> impl DoubleEndedIterator<Item = &Numbered> {
        self.recent.iter().filter(|(number, _)| *number >= self.window_start)
    }

    /// The latest match from before the window.
    pub fn earlier_match(&self, filter: &Filter) -> Option<&Happening> {
        let earlier = self.recent.iter().filter(|(number, _)| *number < self.window_start);
        earlier.map(|(_, happening)| happening).rfind(|happening| filter.matches(happening))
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
