//! LSL's JSON functions.
//!
//! Like Second Life's, they never parse a whole document. A value is known by its first and last
//! characters, and only the containers along a path are split, one level at a time, so depth
//! costs no stack and faults off the path go unnoticed.

mod edit;
mod marks;
mod read;
#[cfg(test)]
mod tests;
mod write;

use read::{Kind, Value};

use crate::allowance::{Allowance, TooLarge};
use crate::routine::bindings;
use crate::value::{Item, Str, format, parse};

const JSON_INVALID: &str = "\u{FDD0}";
const JSON_OBJECT: &str = "\u{FDD1}";
const JSON_ARRAY: &str = "\u{FDD2}";
const JSON_NUMBER: &str = "\u{FDD3}";
const JSON_STRING: &str = "\u{FDD4}";
const JSON_NULL: &str = "\u{FDD5}";
const JSON_TRUE: &str = "\u{FDD6}";
const JSON_FALSE: &str = "\u{FDD7}";
const JSON_DELETE: &str = "\u{FDD8}";
const JSON_APPEND: i32 = -1;

/// Each level of an edited document is written through buffers of its own.
const STEPS_PER_LEVEL: usize = 16;

/// The least that writing an item costs, however short it comes out.
const STEPS_PER_ITEM: usize = 16;

/// Two quotes, and a comma or a colon.
const PUNCTUATION_PER_ITEM: usize = 3;

/// The value at `path`: a string unquoted, a number or container as written, and a constant for
/// `true`, `false` and `null`. `JSON_INVALID` if there is none.
fn json_get_value(allowance: &Allowance, json: &str, path: &[Item]) -> Str {
    let value = read::find(allowance, json, path).unwrap_or_default();
    match value.kind() {
        Kind::String => Str::from(&*value.unquoted()),
        Kind::Number | Kind::Array | Kind::Object => value.text().into(),
        kind => kind.constant().into(),
    }
}

/// The `JSON_*` constant for the type of the value at `path`; `JSON_INVALID` if there is none.
fn json_value_type(allowance: &Allowance, json: &str, path: &[Item]) -> Str {
    read::find(allowance, json, path).unwrap_or_default().kind().constant().into()
}

/// `json` with `value` at `path`, or without what is there if `value` is `JSON_DELETE`.
///
/// Whatever on the path is not the container that the path needs is replaced by one. An index past
/// the end of an array, or deleting what is not there, gives `JSON_INVALID`.
fn json_set_value(
    allowance: &Allowance,
    json: &str,
    path: &[Item],
    value: &str,
) -> Result<Str, TooLarge> {
    allowance.spend(json.len() + path.len() * STEPS_PER_LEVEL + value.len());
    if !path.iter().all(|step| matches!(step, Item::Integer(_) | Item::String(_) | Item::Key(_))) {
        return copied(allowance, json);
    }
    match edit::set(allowance, Value::new(json), path, trim(value))? {
        Some(edited) => edited.finish_within(allowance),
        None => copied(allowance, JSON_INVALID),
    }
}

/// The elements of an array, or the keys and values of an object, with inner containers as text.
/// Anything else is a list of one item; a malformed container is `[JSON_INVALID]`.
fn json_to_list(allowance: &Allowance, json: &str) -> Vec<Item> {
    allowance.spend(json.len());
    let value = Value::new(json);
    let mut list = Vec::new();
    let read = match value.kind() {
        Kind::Array => value.elements(allowance, |element| list.push(to_item(element))),
        Kind::Object => value.members(allowance, |key, value| {
            list.extend([Item::String(Str::from(&*key)), to_item(value)]);
        }),
        _ if value.text().is_empty() => return list,
        _ => return vec![to_item(value)],
    };
    if read.is_some() { list } else { vec![Item::String(JSON_INVALID.into())] }
}

/// `list` as a `JSON_ARRAY`, or as a `JSON_OBJECT` from its pairs of a string and a value.
/// `JSON_INVALID` for any other `kind`, or a list that is not such pairs.
fn list_to_json(allowance: &Allowance, kind: &str, list: &[Item]) -> Result<Str, TooLarge> {
    let is_pair = |pair: &[Item]| matches!(pair, [Item::String(_), _]);
    allowance.spend(list.len());
    let (width, open, close) = match kind {
        JSON_ARRAY => (1, b'[', b']'),
        JSON_OBJECT if list.chunks(2).all(is_pair) => (2, b'{', b'}'),
        _ => return copied(allowance, JSON_INVALID),
    };
    let mut json = format::builder_for(list, PUNCTUATION_PER_ITEM);
    json.push_ascii([open]);
    for (index, entry) in list.chunks(width).enumerate() {
        if index > 0 {
            json.push_ascii(*b",");
        }
        if let [Item::String(key), _] = entry {
            write::key(&mut json, key);
        }
        write::item(allowance, &mut json, &entry[width - 1]);
        allowance.allow_text(json.len())?;
    }
    json.push_ascii([close]);
    allowance.spend_at_least(list.len() * STEPS_PER_ITEM);
    json.finish_within(allowance)
}

fn copied(allowance: &Allowance, text: &str) -> Result<Str, TooLarge> {
    allowance.allow_text(text.len()).map(|()| text.into())
}

fn to_item(value: Value) -> Item {
    let text = value.text();
    match value.kind() {
        Kind::Number if let Ok(integer) = text.parse() => Item::Integer(integer),
        Kind::Number if text.contains(['.', 'e', 'E']) => Item::Float(parse::float(text)),
        // Unlike the cast, this stops at the ends of the integers' range.
        Kind::Number => Item::Integer(text.parse::<f64>().map_or(0, |number| number as i32)),
        Kind::String => Item::String(Str::from(&*value.unquoted())),
        Kind::Array | Kind::Object | Kind::Invalid => Item::String(text.into()),
        kind => Item::String(kind.constant().into()),
    }
}

#[inline(always)]
fn trim(text: &str) -> &str {
    let is_visible = |byte: Option<&u8>| byte.is_some_and(|&byte| byte > b' ');
    let bytes = text.as_bytes();
    if is_visible(bytes.first()) && is_visible(bytes.last()) { text } else { trim_spaces(text) }
}

#[inline(never)]
fn trim_spaces(text: &str) -> &str {
    parse::trim_end(parse::trim_start(text))
}

bindings! {
    llJsonGetValue => json_get_value,
    llJsonValueType => json_value_type,
    llJsonSetValue => json_set_value,
    llJson2List => json_to_list,
    llList2Json => list_to_json,
}
