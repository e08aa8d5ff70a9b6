//! The errors that stop a script.

use lslvm_compiler::Position;

use crate::Collision;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FaultKind {
    #[error("Math Error")]
    Math,
    #[error("Stack-Heap Collision")]
    Collision(Collision),
    /// The value of `integer *= float` was used.
    #[error("Invalid Program")]
    InvalidProgram,
    /// The host has stopped the script.
    #[error("{0}")]
    Host(&'static str),
    /// A back end could not run the script at all.
    #[error("Back End Failure")]
    Backend(String),
}

/// Why and where a script stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct Fault {
    pub kind: FaultKind,
    /// The innermost calls, innermost first, and then the handler. Never empty.
    pub stack: Vec<CallSite>,
    /// How many calls `stack` leaves out before the handler.
    pub omitted_calls: usize,
}

impl Fault {
    /// Runaway recursion is plain to see long before this many calls.
    pub(crate) const LISTED_CALLS: usize = 100;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    pub function: String,
    pub position: Position,
}
