//! What a scene or a host program chooses for a region. Any values are valid, and none of it
//! crosses.

use std::collections::BTreeMap;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Builtin;
use serde::{Deserialize, Serialize};

use super::ids::PrimId;
use super::key::Key;
use super::key_values::SharedStore;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Settings {
    /// Decides every key and random number.
    pub seed: u64,
    /// Whether scripts take their turns in a new order each frame, and not oldest first.
    pub shuffle: bool,
}

/// A group of scripts whose reserved memory can be capped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    /// Every script in the region, worn or not.
    Region,
    /// All of one owner's scripts.
    Owner,
    /// Those that one avatar wears.
    Attachments,
}

/// The cap on each [`Pool`], in bytes.
pub(crate) type Caps = [Option<u64>; 3];

/// The rules that a region passes on to its neighbours.
#[derive(Clone, Default)]
pub(crate) struct Setup {
    pub caps: Caps,
    /// The name and key of the experience that every script belongs to.
    pub experience: Option<(String, Key)>,
    /// The experience's data. A neighbour shares it, and does not get a copy.
    pub store: SharedStore,
    /// The functions that do nothing but return a given value.
    pub stubs: BTreeMap<Builtin, Value>,
}

/// What objects are called from outside the region. A name outlasts its object.
pub(crate) type Names = BTreeMap<String, PrimId>;
