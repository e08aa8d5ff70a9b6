//! Setting and deleting a value.
//!
//! Each container on the path is written out afresh: without white space, and an object with its
//! keys sorted and its duplicates dropped. Values off the path are copied as they are.

use std::collections::BTreeMap;

use super::read::Value;
use super::{JSON_APPEND, JSON_DELETE, write};
use crate::allowance::{Allowance, TooLarge};
use crate::value::Item;

const STEPS_PER_MEMBER: usize = 64;

/// The edited document, or `None` if `path` cannot be followed. `value` is already trimmed.
pub fn set(
    allowance: &Allowance,
    document: Value,
    path: &[Item],
    value: &str,
) -> Result<Option<String>, TooLarge> {
    let deleting = value == JSON_DELETE;
    if deleting && path.is_empty() {
        return Ok(Some(JSON_DELETE.to_owned()));
    }
    let mut json = String::with_capacity(document.text().len() + value.len());
    let mut tails = Vec::with_capacity(path.len());
    let mut current = document;
    for (depth, step) in path.iter().enumerate() {
        let remove = deleting && depth + 1 == path.len();
        let mut level = Level { head: &mut json, tail: String::new(), remove };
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
    json.extend(tails.into_iter().rev());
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
    head: &'a mut String,
    tail: String,
    /// Whether the place is closed up rather than filled.
    remove: bool,
}

impl Level<'_> {
    fn open_array<'a>(&mut self, allowance: &Allowance, array: Value<'a>, index: i32) -> Found<'a> {
        let mut elements = Vec::new();
        if array.elements(allowance, |element| elements.push(element)).is_none() {
            elements.clear();
        }
        let index = match usize::try_from(index) {
            Ok(index) if index <= elements.len() => index,
            _ if index == JSON_APPEND => elements.len(),
            _ => return Found::OutOfRange,
        };
        self.head.push('[');
        for element in &elements[..index] {
            self.head.extend([element.text(), ","]);
        }
        for element in elements.iter().skip(index + 1) {
            self.tail.extend([",", element.text()]);
        }
        self.close(index > 0, ']');
        elements.get(index).copied().map_or(Found::Room, Found::Value)
    }

    fn open_object<'a>(
        &mut self,
        allowance: &Allowance,
        object: Value<'a>,
        wanted: &str,
    ) -> Found<'a> {
        let mut members = BTreeMap::new();
        if object.members(allowance, |key, value| _ = members.insert(key, value)).is_none() {
            members.clear();
        }
        allowance.spend(members.len() * STEPS_PER_MEMBER);
        let found = members.remove(wanted);
        let mut has_earlier = false;
        self.head.push('{');
        for (key, value) in &members {
            if **key < *wanted {
                write::key(self.head, key);
                self.head.extend([value.text(), ","]);
                has_earlier = true;
            } else {
                self.tail.push(',');
                write::key(&mut self.tail, key);
                self.tail.push_str(value.text());
            }
        }
        if !self.remove {
            write::key(self.head, wanted);
        }
        self.close(has_earlier, '}');
        found.map_or(Found::Room, Found::Value)
    }

    /// Ends the tail. A place that is removed takes one of the commas beside it along.
    fn close(&mut self, has_earlier: bool, bracket: char) {
        if self.remove && has_earlier {
            self.head.pop();
        } else if self.remove && !self.tail.is_empty() {
            self.tail.remove(0);
        }
        self.tail.push(bracket);
    }
}
