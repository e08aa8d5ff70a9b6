//! Values and calls as LSL writes them, for people to read and for scenes to match.

use lslvm_compiler::Value;
use lslvm_vm::{Argument, ItemRef, cast_to_string};

/// A list's items can all share one long text, so a call is cut short after this many bytes.
const MAX_CALL_BYTES: usize = 1 << 17;

pub fn written(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value);
    text
}

pub fn written_call(name: &str, arguments: &[Value]) -> String {
    format!("{name}({})", Vec::from_iter(arguments.iter().map(written)).join(", "))
}

/// The same for arguments that a running script has lent.
pub(crate) fn written_library_call(name: &str, arguments: &[Argument<'_>]) -> String {
    let mut text = format!("{name}(");
    for (index, &argument) in arguments.iter().enumerate() {
        text += if index > 0 { ", " } else { "" };
        match argument {
            Argument::List(items) => write_list(&mut text, items.iter(), MAX_CALL_BYTES),
            other => write_value(&mut text, &other.to_value(lslvm_compiler::Type::String)),
        }
    }
    text + ")"
}

/// Text between quotes, with the escapes that LSL and scenes share.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn write_value(text: &mut String, value: &Value) {
    match value {
        Value::String(inner) | Value::Key(inner) => *text += &quoted(inner),
        Value::List(items) => write_list(text, items.iter().filter_map(ItemRef::of), usize::MAX),
        other => *text += &cast_to_string(other),
    }
}

fn write_list<'a>(text: &mut String, items: impl Iterator<Item = ItemRef<'a>>, most_bytes: usize) {
    text.push('[');
    for (index, item) in items.enumerate() {
        *text += if index > 0 { ", " } else { "" };
        if text.len() > most_bytes {
            *text += "...";
            break;
        }
        write_value(text, &item.to_value());
    }
    text.push(']');
}
