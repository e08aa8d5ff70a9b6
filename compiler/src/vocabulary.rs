//! The functions and constants that a host adds to LSL's.

use crate::Value;
use crate::builtins::Event;
use crate::ir::Import;

/// A script's own declarations hide these, and these hide the library's functions. So neither a
/// host nor the library breaks a script by growing.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub functions: Vec<Import>,
    /// No value here is a list or a NaN, since the IR has no constants for those.
    pub constants: Vec<(String, Value)>,
}

impl Vocabulary {
    /// Why one more function or constant cannot have this name, if it cannot.
    pub fn objection_to(&self, name: &str) -> Option<&'static str> {
        if !crate::syntax::is_name(name) {
            Some("it is no LSL identifier")
        } else if Event::named(name).is_some() || crate::ir::is_routine(name) {
            Some("it is reserved")
        } else if self.function(name).is_some() || self.constant(name).is_some() {
            Some("it is defined already")
        } else {
            None
        }
    }

    pub(crate) fn function(&self, name: &str) -> Option<&Import> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub(crate) fn constant(&self, name: &str) -> Option<&Value> {
        self.constants.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }
}
