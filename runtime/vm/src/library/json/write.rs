//! LSL values as JSON.

use super::read::{Kind, Value};
use super::{JSON_FALSE, JSON_INVALID, JSON_NULL, JSON_TRUE};
use crate::allowance::Allowance;
use crate::value::format::{self, Style};
use crate::value::{Item, StrBuilder, scan};

/// Appends a list item. A string that spells a number stays a string.
pub fn item(allowance: &Allowance, json: &mut StrBuilder, item: &Item) {
    match item {
        Item::Integer(_) | Item::Float(_) => format::push_item(json, item, Style::Exact),
        Item::String(text) => {
            allowance.spend(text.len());
            let text = Value::new(text);
            match text.kind() {
                Kind::Number => quoted(json, text.text()),
                kind => value_of_kind(json, text, kind),
            }
        }
        Item::Key(_) | Item::Vector(_) | Item::Rotation(_) => {
            json.push_ascii(*b"\"");
            format::push_item(json, item, Style::Exact);
            json.push_ascii(*b"\"");
        }
    }
}

/// Appends text as it is if it looks like JSON, and otherwise as a string.
pub fn value(json: &mut StrBuilder, value: Value) {
    value_of_kind(json, value, value.kind())
}

fn value_of_kind(json: &mut StrBuilder, value: Value, kind: Kind) {
    match value.text() {
        JSON_TRUE => json.push("true"),
        JSON_FALSE => json.push("false"),
        JSON_NULL => json.push("null"),
        JSON_INVALID => {}
        text if kind == Kind::Invalid => quoted(json, text),
        text => json.push(text),
    }
}

/// Appends a member's key and its colon.
pub fn key(json: &mut StrBuilder, key: &str) {
    quoted(json, key);
    json.push_ascii(*b":");
}

/// Control characters without a short escape are left as they are.
fn quoted(json: &mut StrBuilder, text: &str) {
    json.push_ascii(*b"\"");
    let mut start = 0;
    for offset in scan::offsets(text, |block| block.at_most(b'\r') | block.any_of(*b"\"\\/")) {
        let escape = match text.as_bytes()[offset] {
            0x08 => b'b',
            0x0C => b'f',
            b'\n' => b'n',
            b'\r' => b'r',
            b'\t' => b't',
            byte @ (b'"' | b'\\' | b'/') => byte,
            _ => continue,
        };
        json.push(&text[start..offset]);
        json.push_ascii([b'\\', escape]);
        start = offset + 1;
    }
    json.push(&text[start..]);
    json.push_ascii(*b"\"");
}
