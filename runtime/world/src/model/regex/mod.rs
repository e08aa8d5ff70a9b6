//! The regular expressions that find names in linkset data, and text in notecards.
//!
//! A search is a deterministic automaton that is built as far as the names lead it, so it reads
//! each byte once. Compiled patterns are kept, but every search starts its automaton afresh and
//! pays as if it had compiled. Its fuel therefore does not depend on what has run before, which a
//! saved region does not remember.

pub mod locator;
mod syntax;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, Compiler, WhichCaptures};
use regex_automata::{Input, MatchKind};

use super::fuel::{CallMeter, Work};

/// How many compiled patterns a thread keeps.
const KEPT_PATTERNS: usize = 8;

/// An automaton that outgrows this forgets its states, and pays to make them again.
const AUTOMATON_BYTES: usize = 1 << 20;

thread_local! {
    static PATTERNS: RefCell<Patterns> = RefCell::new(Patterns::new());
}

/// One call's search for a pattern, which charges that call as it goes.
pub(crate) struct Search<'a> {
    automaton: Rc<DFA>,
    states: Cache,
    meter: &'a CallMeter,
}

impl<'a> Search<'a> {
    /// Gives `None` for a pattern that is empty, malformed or too large.
    pub fn new(pattern: &str, meter: &'a CallMeter) -> Option<Self> {
        // With `All`, the search goes on past a match that does not count.
        Self::of_kind(pattern, MatchKind::All, meter)
    }

    fn of_kind(pattern: &str, kind: MatchKind, meter: &'a CallMeter) -> Option<Self> {
        meter.charge(Work::Values(4 * pattern.len()));
        let automaton = PATTERNS.with_borrow_mut(|patterns| patterns.compiled(pattern, kind))?;
        meter.charge(Work::Making(2));
        meter.charge(Work::Values(3 * automaton.get_nfa().states().len()));
        Some(Self { states: automaton.create_cache(), automaton, meter })
    }

    /// Whether the pattern matches anywhere in `name`.
    pub fn matches(&mut self, name: &str) -> bool {
        self.meter.charge(Work::Visits(2));
        // The automaton has no byte at which it quits, and no limit on how often it forgets.
        self.try_match(name).expect("the automaton never gives up")
    }

    fn try_match(&mut self, name: &str) -> Option<bool> {
        let input = Input::new(name);
        let mut state = self.automaton.start_state_forward(&mut self.states, &input).ok()?;
        for (offset, byte) in name.bytes().enumerate() {
            state = self.next_state(state, byte)?;
            // A match shows one byte late. `\B` can match inside a character, which does not count.
            if state.is_match() && name.is_char_boundary(offset) {
                return Some(true);
            }
            if state.is_dead() {
                return Some(false);
            }
        }
        // Whether this step is known cannot be asked, but making it takes no longer than making
        // the state that it starts from, which has been paid for.
        Some(self.automaton.next_eoi_state(&mut self.states, state).ok()?.is_match())
    }

    fn next_state(&mut self, state: LazyStateID, byte: u8) -> Option<LazyStateID> {
        if !state.is_tagged() {
            let known = self.automaton.next_state_untagged(&self.states, state, byte);
            if !known.is_unknown() {
                return Some(known);
            }
        }
        // Making a state may go through the whole pattern.
        self.meter.charge(Work::Values(4));
        self.meter.charge(Work::Visits(self.automaton.get_nfa().states().len()));
        self.automaton.next_state(&mut self.states, state, byte).ok()
    }
}

struct Patterns {
    /// It is kept because its tables are slow to set up.
    compiler: Compiler,
    /// Oldest first.
    recent: VecDeque<(Box<str>, Rc<DFA>)>,
}

impl Patterns {
    fn new() -> Self {
        let mut compiler = Compiler::new();
        compiler.configure(thompson::Config::new().which_captures(WhichCaptures::None));
        Self { compiler, recent: VecDeque::new() }
    }

    fn compiled(&mut self, pattern: &str, kind: MatchKind) -> Option<Rc<DFA>> {
        let mut recent = self.recent.iter().filter(|(known, _)| **known == *pattern);
        if let Some((_, automaton)) =
            recent.find(|(_, it)| it.get_config().get_match_kind() == kind)
        {
            return Some(automaton.clone());
        }
        let states = self.compiler.build_from_hir(&syntax::read(pattern)?).ok()?;
        let config = DFA::config()
            .match_kind(kind)
            .cache_capacity(AUTOMATON_BYTES)
            .skip_cache_capacity_check(true);
        let automaton = Rc::new(DFA::builder().configure(config).build_from_nfa(states).ok()?);
        if self.recent.len() == KEPT_PATTERNS {
            self.recent.pop_front();
        }
        self.recent.push_back((pattern.into(), automaton.clone()));
        Some(automaton)
    }
}
