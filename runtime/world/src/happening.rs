//! What can be observed of a run.

use lslvm_compiler::builtins::Builtin;
use lslvm_vm::Fault;

use crate::{ScriptId, WorldTime};

#[derive(Clone, Debug, PartialEq)]
pub struct Happening {
    pub time: WorldTime,
    pub script: ScriptId,
    pub kind: HappeningKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HappeningKind {
    OwnerSay(String),
    Print(String),
    Chat {
        channel: i32,
        range: ChatRange,
        text: String,
    },
    /// `avatar` is the key that the script gave.
    InstantMessage {
        avatar: String,
        text: String,
    },
    /// A complaint that the script survives.
    ScriptError(String),
    Fault(Fault),
    /// The script's first call of a function that has no effect here.
    Unsimulated(Builtin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChatRange {
    Whisper,
    Say,
    Shout,
    Region,
    /// To one avatar or prim.
    Direct,
}
