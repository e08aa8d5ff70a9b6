//! The prices of values on LSO's heap.

use crate::{Type, Value};

/// Every block's size, type and reference count. One more marks the heap's end.
pub const BLOCK_HEADER: u64 = 7;
pub const EMPTY_LIST: u64 = BLOCK_HEADER + 4;

pub const fn text(utf8_bytes: usize) -> u64 {
    BLOCK_HEADER + utf8_bytes as u64 + 1
}

/// A list's pointer to an item, and the item's own block.
#[inline]
pub fn item(ty: Type, utf8_bytes: usize) -> u64 {
    4 + if ty.is_text() { text(utf8_bytes) } else { BLOCK_HEADER + u64::from(ty.lso_slot_bytes()) }
}

/// What a global with this value takes from the heap.
pub fn of_value(value: &Value) -> u64 {
    let length = |value: &Value| match value {
        Value::String(string) | Value::Key(string) => string.len(),
        _ => 0,
    };
    match value {
        Value::String(_) | Value::Key(_) => text(length(value)),
        Value::List(items) => {
            EMPTY_LIST + items.iter().map(|each| item(each.ty(), length(each))).sum::<u64>()
        }
        _ => 0,
    }
}
