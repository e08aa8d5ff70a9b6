//! A call of one of a script's own functions that comes from outside, as a unit test's does.

use lslvm_compiler::Value;
use serde::{Deserialize, Serialize};

use super::border::portable;

/// Any values are valid, since the function and the arguments are checked when the call begins.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct OutsideCall {
    pub function: String,
    pub arguments: Vec<Value>,
    /// The caller's own number for it, which comes back with the result.
    pub tag: u64,
    /// How many of the events that were waiting when it was asked for have yet to go first.
    pub events_ahead: usize,
    pub has_begun: bool,
}

portable!(OutsideCall { function, arguments, tag, events_ahead, has_begun });
