//! LSL values as JSON.

use super::read::{Kind, Value};
use super::{JSON_FALSE, JSON_INVALID, JSON_NULL, JSON_TRUE};
use crate::allowance::Allowance;
use crate::value::Item;
use crate::value::format::{self, Style};

/// Appends a list item. A string that spells a number stays a string.
pub fn item(allowance: &Allowance, json: &mut String, item: &Item) {
    match item {
        Item::Integer(_) | Item::Float(_) => format::push_item(json, item, Style::Exact),
        Item::String(text) => {
            allowance.spend(text.len());
            let text = Value::new(text);
            if text.kind() == Kind::Number { quoted(json, text.text()) } else { value(json, text) }
        }
        Item::Key(_) | Item::Vector(_) | Item::Rotation(_) => {
            json.push('"');
            format::push_item(json, item, Style::Exact);
            json.push('"');
        }
    }
}

/// Appends text as it is if it looks like JSON, and otherwise as a string.
pub fn value(json: &mut String, value: Value) {
    match value.text() {
        JSON_TRUE => json.push_str("true"),
        JSON_FALSE => json.push_str("false"),
        JSON_NULL => json.push_str("null"),
        JSON_INVALID => {}
        text if value.kind() == Kind::Invalid => quoted(json, text),
        text => json.push_str(text),
    }
}

/// Appends a member's key and its colon.
pub fn key(json: &mut String, key: &str) {
    quoted(json, key);
    json.push(':');
}

/// Control characters without a short escape are left as they are.
fn quoted(json: &mut String, text: &str) {
    json.reserve(text.len() + 2);
    json.push('"');
    for character in text.chars() {
        match character {
            '\u{8}' => json.push_str("\\b"),
            '\u{C}' => json.push_str("\\f"),
            '\n' => json.push_str("\\n"),
            '\r' => json.push_str("\\r"),
            '\t' => json.push_str("\\t"),
            '"' | '\\' | '/' => json.extend(['\\', character]),
            _ => json.push(character),
        }
    }
    json.push('"');
}
