//! Reading a list's items, and making lists out of its parts.

use lslvm_compiler::{Rotation, Vector};

use super::math::truncate;
use super::span::{self, Span};
use crate::allowance::Allowance;
use crate::routine::bindings;
use crate::value::{Item, Str, format, parse};

const TYPE_INVALID: i32 = 0;

/// The number of items.
fn get_list_length(list: &[Item]) -> i32 {
    list.len() as i32
}

/// The `TYPE_*` constant of the item at `index`; `TYPE_INVALID` if there is none.
fn get_list_entry_type(list: &[Item], index: i32) -> i32 {
    item_at(list, index).map_or(TYPE_INVALID, type_code)
}

/// The integer at `index`, or the float or string there cast to one; otherwise 0.
fn list_to_integer(allowance: &Allowance, list: &[Item], index: i32) -> i32 {
    match item_at(list, index) {
        Some(Item::Integer(value)) => *value,
        Some(Item::Float(value)) => truncate(*value),
        Some(Item::String(text)) => {
            allowance.spend(text.len());
            parse::integer(text)
        }
        _ => 0,
    }
}

/// The float at `index`, or the integer or string there cast to one; otherwise 0.0.
fn list_to_float(allowance: &Allowance, list: &[Item], index: i32) -> f32 {
    match item_at(list, index) {
        Some(Item::Float(value)) => *value,
        Some(Item::Integer(value)) => *value as f32,
        Some(Item::String(text)) => {
            allowance.spend(text.len());
            parse::float(text)
        }
        _ => 0.0,
    }
}

/// The item at `index` as text; empty if there is none.
fn list_to_string(list: &[Item], index: i32) -> Str {
    item_at(list, index).map(format::item).unwrap_or_default()
}

/// The key or string at `index`; otherwise the empty key.
fn list_to_key(list: &[Item], index: i32) -> Str {
    item_at(list, index).and_then(Item::text).cloned().unwrap_or_default()
}

/// The vector at `index`; otherwise `ZERO_VECTOR`, even for a string that spells one.
fn list_to_vector(list: &[Item], index: i32) -> Vector {
    match item_at(list, index) {
        Some(Item::Vector(vector)) => *vector,
        _ => Vector::ZERO,
    }
}

/// The rotation at `index`; otherwise `ZERO_ROTATION`, even for a string that spells one.
fn list_to_rot(list: &[Item], index: i32) -> Rotation {
    match item_at(list, index) {
        Some(Item::Rotation(rotation)) => *rotation,
        _ => Rotation::IDENTITY,
    }
}

/// The items from `start` to `end` whose index in the whole list is a multiple of `stride`.
/// An inverted range means the whole list.
fn list_to_list_strided(list: &[Item], start: i32, end: i32, stride: i32) -> Vec<Item> {
    let stride = stride.unsigned_abs().max(1) as usize;
    let span = Span::new(start, end, list.len());
    let range = if span.inverted { 0..list.len() } else { span.middle };
    let first = range.start.next_multiple_of(stride);
    list[..range.end].iter().skip(first).step_by(stride).cloned().collect()
}

/// The item at `column` of each stride from `start` to `end`. Strides are counted from the start
/// of the range, and afresh in each of an inverted range's two ends.
fn list_to_list_slice(list: &[Item], start: i32, end: i32, stride: i32, column: i32) -> Vec<Item> {
    let stride = stride.max(0) as usize;
    let Some(column) = span::position(column, stride) else {
        return Vec::new();
    };
    let parts = Span::new(start, end, list.len()).parts(list);
    parts.into_iter().flat_map(|part| part.iter().skip(column).step_by(stride)).cloned().collect()
}

#[inline]
fn item_at(list: &[Item], index: i32) -> Option<&Item> {
    list.get(span::position(index, list.len())?)
}

/// The `TYPE_*` constant of an item.
#[inline]
pub fn type_code(item: &Item) -> i32 {
    match item {
        Item::Integer(_) => 1,
        Item::Float(_) => 2,
        Item::String(_) => 3,
        Item::Key(_) => 4,
        Item::Vector(_) => 5,
        Item::Rotation(_) => 6,
    }
}

bindings! {
    llGetListLength => get_list_length,
    llGetListEntryType => get_list_entry_type,
    llList2Integer => list_to_integer,
    llList2Float => list_to_float,
    llList2String => list_to_string,
    llList2Key => list_to_key,
    llList2Vector => list_to_vector,
    llList2Rot => list_to_rot,
    llList2ListStrided => list_to_list_strided,
    llList2ListSlice => list_to_list_slice,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::list;

    #[test]
    fn odd_strides_are_as_on_the_grid() {
        let (letters, pairs) = (list("a b c d e f"), list("1 a 2 b 3 c 4 d"));
        assert_eq!(list_to_list_strided(&letters, 0, -1, -1), letters);
        assert_eq!(list_to_list_slice(&pairs, 5, 2, 2, 0), list("1 2 c d"));
        assert_eq!(list_to_list_slice(&letters, 0, -1, 0, 0), []);
    }
}
