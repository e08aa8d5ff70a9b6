//! A run as JSON, one object a line. `docs/commands.md` lists the fields.

use std::io::{self, Write};

use lslvm_vm::{Fault, FaultKind, MemoryUsage, Profile};
use lslvm_world::{ChatRange, Happening, HappeningKind, WorldTime};
use serde_json::{Value, json};

use crate::script_file::ScriptFile;

pub fn line(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// The fields of `first`, followed by those of `second`.
pub fn merged(mut first: Value, second: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut first, second) {
        fields.extend(more);
    }
    first
}

pub fn happening(file: &ScriptFile, happening: &Happening) -> Value {
    let (kind, fields) = match &happening.kind {
        HappeningKind::OwnerSay(text) => ("owner_say", json!({ "text": text })),
        HappeningKind::Print(text) => ("print", json!({ "text": text })),
        HappeningKind::Chat { channel, range, text } => {
            let range = match range {
                ChatRange::Whisper => "whisper",
                ChatRange::Say => "say",
                ChatRange::Shout => "shout",
                ChatRange::Region => "region",
                ChatRange::Direct => "direct",
            };
            ("chat", json!({ "channel": channel, "range": range, "text": text }))
        }
        HappeningKind::InstantMessage { avatar, text } => {
            ("instant_message", json!({ "avatar": avatar, "text": text }))
        }
        HappeningKind::ScriptError(text) => ("script_error", json!({ "text": text })),
        HappeningKind::Fault(stop) => ("fault", fault(file, stop)),
        HappeningKind::Unsimulated(function) => {
            ("unsimulated", json!({ "function": function.name }))
        }
    };
    merged(heading(file, happening.time, kind), fields)
}

pub fn memory(file: &ScriptFile, now: WorldTime, profile: Profile, usage: MemoryUsage) -> Value {
    merged(heading(file, now, "memory"), memory_fields(profile, usage))
}

pub fn memory_fields(profile: Profile, usage: MemoryUsage) -> Value {
    let MemoryUsage { code, stack, heap, peak, limit } = usage;
    let profile = profile.to_string();
    json!({ "profile": profile, "code": code, "stack": stack, "heap": heap, "peak": peak, "limit": limit })
}

fn heading(file: &ScriptFile, time: WorldTime, kind: &str) -> Value {
    let to_the_microsecond = (time.seconds() * 1e6).round() / 1e6;
    json!({ "t": to_the_microsecond, "kind": kind, "object": file.name, "script": file.name })
}

fn fault(file: &ScriptFile, fault: &Fault) -> Value {
    let position = fault.stack[0].position;
    let place = json!({
        "error": fault.to_string(),
        "file": file.path,
        "line": position.line,
        "column": position.column,
        "stack": Value::from_iter(fault.stack.iter().map(|call| call.function.as_str())),
        "stack_lines": Value::from_iter(fault.stack.iter().map(|call| call.position.line)),
        "omitted_calls": fault.omitted_calls,
    });
    match &fault.kind {
        FaultKind::Collision(collision) => {
            merged(place, json!({ "needed": collision.total(), "limit": collision.limit }))
        }
        FaultKind::Backend(reason) => merged(place, json!({ "text": reason })),
        FaultKind::Math | FaultKind::InvalidProgram => place,
    }
}
