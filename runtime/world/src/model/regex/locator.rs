//! Finding where a pattern matches, and not only whether it does.

use std::ops::Range;

use regex_automata::{Anchored, Input, MatchKind};

use super::Search;
use crate::model::fuel::{CallMeter, Work};

/// The fuel past which a call stops searching. A line may be read once from each of its
/// characters, and a call is never cut short by its slice.
const MOST_FUEL: u64 = 200_000;

/// One call's search for the places of a pattern's matches.
pub(crate) struct Locator<'a> {
    search: Search<'a>,
    has_given_up: bool,
}

impl<'a> Locator<'a> {
    /// Gives `None` for a pattern that is empty, malformed or too large.
    pub fn new(pattern: &str, meter: &'a CallMeter) -> Option<Self> {
        let search = Search::of_kind(pattern, MatchKind::LeftmostFirst, meter)?;
        Some(Self { search, has_given_up: false })
    }

    /// Whether it has run out of fuel, and finds nothing more.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// The bytes of the first match that starts at `from` or later.
    pub fn next_match(&mut self, line: &str, from: usize) -> Option<Range<usize>> {
        // Most lines have no match, which one reading shows.
        if from == 0 {
            self.end_of_match(line, 0, Anchored::No)?;
        }
        let mut starts = (from..=line.len()).filter(|&start| line.is_char_boundary(start));
        starts.find_map(|start| Some(start..self.end_of_match(line, start, Anchored::Yes)?))
    }

    fn end_of_match(&mut self, line: &str, start: usize, anchored: Anchored) -> Option<usize> {
        let search = &mut self.search;
        self.has_given_up = search.meter.total() > MOST_FUEL;
        if self.has_given_up {
            return None;
        }
        search.meter.charge(Work::Visits(4));
        let input = Input::new(line).range(start..).anchored(anchored);
        let mut state = search.automaton.start_state_forward(&mut search.states, &input).ok()?;
        let mut end = None;
        for (offset, byte) in line.bytes().enumerate().skip(start) {
            search.meter.charge(Work::Text(2));
            state = search.next_state(state, byte)?;
            if state.is_dead() {
                return end;
            }
            // A match shows one byte late.
            if state.is_match() {
                end = Some(offset);
            }
        }
        let last = search.automaton.next_eoi_state(&mut search.states, state).ok()?;
        if last.is_match() { Some(line.len()) } else { end }
    }
}
