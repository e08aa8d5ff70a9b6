//! The objects that a script starts with.

use rustc_hash::FxHashSet;

use super::utf16_units;
use crate::{Type, Value};

const SCRIPT: u64 = 292;
const LIST: u64 = 36;
const POINTER: u64 = 4;
/// What an item takes beyond a field of its type.
const BOX: u64 = 8;

pub(crate) fn data_bytes<'a>(globals: impl IntoIterator<Item = &'a Value>) -> u64 {
    let (mut fields, mut objects) = (0, 0);
    for value in globals {
        fields += field(value.ty());
        objects += match value {
            Value::String(string) => text(string),
            Value::List(items) => list(items),
            _ => 0,
        };
    }
    SCRIPT + fields.next_multiple_of(8) + objects
}

fn field(ty: Type) -> u64 {
    ty.lso_slot_bytes().into()
}

fn text(text: &str) -> u64 {
    14 + 2 * utf16_units(text)
}

fn list(items: &[Value]) -> u64 {
    let capacity = if items.is_empty() { 0 } else { items.len().next_power_of_two().max(4) };
    let mut seen = FxHashSet::default();
    let item = |item: &'_ Value| match item {
        Value::String(_) => 0,
        boxed => BOX + field(boxed.ty()),
    };
    let texts = items.iter().filter_map(|item| match item {
        Value::String(string) | Value::Key(string) => seen.insert(string).then(|| text(string)),
        _ => None,
    });
    LIST + POINTER * capacity as u64 + items.iter().map(item).chain(texts).sum::<u64>()
}
