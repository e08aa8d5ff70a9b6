//! Setting and deleting a value.
//!
//! Each container on the path is written out afresh: without white space, and an object with its
//! keys sorted and its duplicates dropped. Values off the path are copied as they are.

use std::cmp::Ordering;

use super::read::Value;
use super::{JSON_APPEND, JSON_DELETE, write};
use crate::allowance::{Allowance, TooLarge};
use crate::value::{Item, StrBuilder};

const STEPS_PER_MEMBER: usize = 64;

/// The bytes that are set aside for keys that the path adds.
const ROOM_FOR_KEYS: usize = 16;

/// Most containers have no more entries than this.
const USUAL_ENTRIES: usize = 16;

/// The edited document, or `None` if `path` cannot be followed. `value` is already trimmed.
pub fn set(
    allowance: &Allowance,
    document: Value,
    path: &[Item],
    value: &str,
) -> Result<Option<StrBuilder>, TooLarge> {
    let deleting = value == JSON_DELETE;
    let mut json = StrBuilder::with_capacity(document.text().len() + value.len() + ROOM_FOR_KEYS);
    if deleting && path.is_empty() {
        json.push(JSON_DELETE);
        return Ok(Some(json));
    }
    let mut tails = Vec::with_capacity(path.len());
    let mut current = document;
    for (depth, step) in path.iter().enumerate() {
        let remove = deleting && depth + 1 == path.len();
        let tail = StrBuilder::with_capacity(0);
        let mut level = Level { head: &mut json, tail, remove };
        let found = match *step {
            Item::Integer(index) => level.open_array(allowance, current, index),
            _ => level.open_object(allowance, current, step.text().map_or("", |key| key)),
        };
        tails.push(level.tail);
        current = match found {
            Found::Value(value) => value,
            Found::Room if !deleting => Value::default(),
            Found::Room | Found::OutOfRange => {
                allowance.spend(json.len());
                return Ok(None);
            }
        };
        allowance.allow_text(json.len())?;
    }
    if !deleting {
        write::value(&mut json, Value::new(value));
    }
    tails.iter().rev().for_each(|tail| json.push(tail.as_str()));
    Ok(Some(json))
}

/// What one step of the path leads to.
enum Found<'a> {
    Value(Value<'a>),
    /// Nothing yet, but a value may go there.
    Room,
    OutOfRange,
}

/// One container, written as the text before the place that the path names and the text after.
struct Level<'a> {
    head: &'a mut StrBuilder,
    tail: StrBuilder,
    /// Whether the place is closed up rather than filled.
    remove: bool,
}

impl Level<'_> {
    fn open_array<'a>(&mut self, allowance: &Allowance, array: Value<'a>, index: i32) -> Found<'a> {
        let mut elements = Vec::with_capacity(USUAL_ENTRIES);
        if array.elements(allowance, |element| elements.push(element)).is_none() {
            elements.clear();
        }
        let index = match usize::try_from(index) {
            Ok(index) if index <= elements.len() => index,
            _ if index == JSON_APPEND => elements.len(),
            _ => return Found::OutOfRange,
        };
        let later = elements.get(index + 1..).unwrap_or_default();
        self.write_around(*b"[]", &elements[..index], later, |json, element| {
            json.push(element.text())
        });
        elements.get(index).copied().map_or(Found::Room, Found::Value)
    }

    fn open_object<'a>(
        &mut self,
        allowance: &Allowance,
        object: Value<'a>,
        wanted: &str,
    ) -> Found<'a> {
        let mut members = Vec::with_capacity(USUAL_ENTRIES);
        if object.members(allowance, |key, value| members.push((key, value))).is_none() {
            members.clear();
        }
        // An object that has been edited before is in order already.
        if !members.is_sorted_by(|(a, _), (b, _)| order(a, b).is_lt()) {
            // Of equal keys the last counts, and `dedup_by` keeps the first.
            members.reverse();
            members.sort_by(|(a, _), (b, _)| order(a, b));
            members.dedup_by(|(a, _), (b, _)| a == b);
        }
        allowance.spend(members.len() * STEPS_PER_MEMBER);
        let (earlier, rest) =
            members.split_at(members.partition_point(|(key, _)| order(key, wanted).is_lt()));
        let (found, later) = match rest {
            [(key, value), later @ ..] if key == wanted => (Found::Value(*value), later),
            _ => (Found::Room, rest),
        };
        self.write_around(*b"{}", earlier, later, |json, (key, value)| {
            write::key(json, key);
            json.push(value.text());
        });
        if !self.remove {
            write::key(self.head, wanted);
        }
        found
    }

    /// Writes the entries before the place and after it. A place that is removed takes one of the
    /// commas beside it along.
    fn write_around<Entry>(
        &mut self,
        [opener, closer]: [u8; 2],
        earlier: &[Entry],
        later: &[Entry],
        write: impl Fn(&mut StrBuilder, &Entry),
    ) {
        self.head.push_ascii([opener]);
        for (index, entry) in earlier.iter().enumerate() {
            write(self.head, entry);
            if !self.remove || index + 1 < earlier.len() {
                self.head.push_ascii(*b",");
            }
        }
        for (index, entry) in later.iter().enumerate() {
            if !self.remove || index + earlier.len() > 0 {
                self.tail.push_ascii(*b",");
            }
            write(&mut self.tail, entry);
        }
        self.tail.push_ascii([closer]);
    }
}

/// Most keys differ in their first bytes, and comparing the rest is a call.
#[inline]
fn order(a: &str, b: &str) -> Ordering {
    a.bytes().next().cmp(&b.bytes().next()).then_with(|| a.cmp(b))
}
