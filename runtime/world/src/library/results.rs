//! A list that a call returns, where that could dwarf the script's memory.

use lslvm_compiler::Value;

use crate::model::values::text_length;

/// Under either profile an item costs at least this, and half a byte for each byte of its text.
const LEAST_ITEM_BYTES: usize = 12;

/// Values of this many times its limit make a script collide at once, under either profile.
const CERTAIN_COLLISION: usize = 4;

/// A list that stops growing once it is certain not to fit. The script then collides on what there
/// is, and the process has not had to hold the rest.
pub(super) struct Results {
    values: Vec<Value>,
    /// `None` once it cannot fit.
    room: Option<usize>,
}

impl Results {
    pub fn new(memory_limit: u32) -> Self {
        let room = (memory_limit as usize).saturating_mul(CERTAIN_COLLISION);
        Self { values: Vec::new(), room: Some(room) }
    }

    pub fn is_full(&self) -> bool {
        self.room.is_none()
    }

    /// Takes no more from `values` than it keeps.
    pub fn extend(&mut self, values: impl IntoIterator<Item = Value>) {
        let mut values = values.into_iter();
        while let Some(room) = self.room
            && let Some(value) = values.next()
        {
            self.room = room.checked_sub(LEAST_ITEM_BYTES + text_length(&value) / 2);
            self.values.push(value);
        }
    }

    pub fn finish(self) -> Vec<Value> {
        self.values
    }
}
