//! The steps of a change of state.

use lslvm_compiler::builtins::Event;
use lslvm_compiler::ir::{Module, StateId};
use serde::{Deserialize, Serialize};

/// What a script does when no handler is running.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Raises `state_entry`.
    #[default]
    Arriving,
    /// Waits for events.
    Settled,
    /// Raises `state_exit`.
    Leaving(StateId),
    /// Changes state.
    Left(StateId),
}

impl Phase {
    /// A handler has asked for `state`. If `state_exit` asks for another, that one is entered
    /// instead, and `state_exit` does not run again.
    pub fn head_for(&mut self, state: StateId) {
        *self =
            if matches!(self, Phase::Left(_)) { Phase::Left(state) } else { Phase::Leaving(state) };
    }

    /// The event to raise next, and the state to enter before it. `None` once it has settled.
    #[inline]
    pub fn advance(&mut self) -> Option<(Event, Option<StateId>)> {
        let step;
        (*self, step) = match *self {
            Phase::Settled => return None,
            Phase::Arriving => (Phase::Settled, (Event::STATE_ENTRY, None)),
            Phase::Leaving(state) => (Phase::Left(state), (Event::STATE_EXIT, None)),
            Phase::Left(state) => (Phase::Settled, (Event::STATE_ENTRY, Some(state))),
        };
        Some(step)
    }

    /// Whether the state that it names, if any, is one of the module's.
    pub fn suits(self, module: &Module) -> bool {
        !matches!(self, Phase::Leaving(state) | Phase::Left(state) if state.index() >= module.states.len())
    }
}
