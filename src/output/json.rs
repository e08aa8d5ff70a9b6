//! A run as JSON, one object a line. `docs/commands.md` lists the fields.

use std::io::{self, Write};

use lslvm_vm::{Fault, FaultKind, MemoryUsage, Profile};
use lslvm_world::{ChatRange, Happening, HappeningKind, WorldTime};
use serde::Serialize;

use crate::script_file::ScriptFile;

pub fn line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

#[derive(Serialize)]
pub struct RunLine<'a> {
    t: f64,
    #[serde(flatten)]
    kind: Kind<'a>,
    object: &'a str,
    script: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind<'a> {
    OwnerSay { text: &'a str },
    Print { text: &'a str },
    Chat { channel: i32, range: &'static str, text: &'a str },
    InstantMessage { avatar: &'a str, text: &'a str },
    ScriptError { text: &'a str },
    Fault(FaultFields<'a>),
    Unsimulated { function: &'static str },
    Memory(Memory),
}

#[derive(Serialize)]
struct FaultFields<'a> {
    error: String,
    file: &'a str,
    line: u32,
    column: u32,
    stack: Vec<&'a str>,
    stack_lines: Vec<u32>,
    omitted_calls: usize,
    #[serde(flatten)]
    cause: Option<Cause<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Cause<'a> {
    Collision { needed: u64, limit: u32 },
    Backend { text: &'a str },
}

#[derive(Serialize)]
pub struct Memory {
    profile: String,
    code: u64,
    stack: u64,
    heap: u64,
    peak: u64,
    limit: u32,
}

impl Memory {
    pub fn new(profile: Profile, usage: MemoryUsage) -> Self {
        let MemoryUsage { code, stack, heap, peak, limit } = usage;
        Self { profile: profile.to_string(), code, stack, heap, peak, limit }
    }
}

impl<'a> RunLine<'a> {
    pub fn happening(file: &'a ScriptFile, happening: &'a Happening) -> Self {
        let kind = match &happening.kind {
            HappeningKind::OwnerSay(text) => Kind::OwnerSay { text },
            HappeningKind::Print(text) => Kind::Print { text },
            &HappeningKind::Chat { channel, range, ref text } => {
                Kind::Chat { channel, range: range_name(range), text }
            }
            HappeningKind::InstantMessage { avatar, text } => Kind::InstantMessage { avatar, text },
            HappeningKind::ScriptError(text) => Kind::ScriptError { text },
            HappeningKind::Fault(fault) => Kind::Fault(fault_fields(file, fault)),
            HappeningKind::Unsimulated(function) => Kind::Unsimulated { function: function.name },
        };
        Self::new(file, happening.time, kind)
    }

    pub fn memory(file: &'a ScriptFile, now: WorldTime, memory: Memory) -> Self {
        Self::new(file, now, Kind::Memory(memory))
    }

    fn new(file: &'a ScriptFile, time: WorldTime, kind: Kind<'a>) -> Self {
        let to_the_microsecond = (time.seconds() * 1e6).round() / 1e6;
        Self { t: to_the_microsecond, kind, object: &file.name, script: &file.name }
    }
}

fn range_name(range: ChatRange) -> &'static str {
    match range {
        ChatRange::Whisper => "whisper",
        ChatRange::Say => "say",
        ChatRange::Shout => "shout",
        ChatRange::Region => "region",
        ChatRange::Direct => "direct",
    }
}

fn fault_fields<'a>(file: &'a ScriptFile, fault: &'a Fault) -> FaultFields<'a> {
    FaultFields {
        error: fault.to_string(),
        file: &file.path,
        line: fault.stack[0].position.line,
        column: fault.stack[0].position.column,
        stack: fault.stack.iter().map(|call| call.function.as_str()).collect(),
        stack_lines: fault.stack.iter().map(|call| call.position.line).collect(),
        omitted_calls: fault.omitted_calls,
        cause: match &fault.kind {
            FaultKind::Collision(collision) => {
                Some(Cause::Collision { needed: collision.total(), limit: collision.limit })
            }
            FaultKind::Backend(text) => Some(Cause::Backend { text }),
            FaultKind::Math | FaultKind::InvalidProgram => None,
        },
    }
}
