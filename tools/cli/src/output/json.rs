//! A run as JSON, one object a line. `docs/commands.md` lists the fields.

use std::io::{self, Write};

use lslvm_scene::fields::OriginFields;
pub use lslvm_scene::fields::seconds;
use lslvm_scene::wording::is_unsafe;
use lslvm_vm::MemoryUsage;
use lslvm_world::{MemoryReport, WorldTime};
use serde::Serialize;

pub fn line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, TerminalSafe))?;
    out.write_all(b"\n")
}

/// JSON lets more through than is safe on a terminal, or for a reader that splits at any line break.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        for piece in text.split_inclusive(is_unsafe) {
            let (plain, last) = piece.split_at(piece.trim_end_matches(is_unsafe).len());
            out.write_all(plain.as_bytes())?;
            last.chars().try_for_each(|letter| write!(out, "\\u{:04x}", letter as u32))?;
        }
        Ok(())
    }
}

pub fn as_text<S: serde::Serializer>(
    value: &impl std::fmt::Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

/// The double that is written with the float's own few digits.
pub fn short(number: f32) -> f64 {
    (number + 0.0).to_string().parse().unwrap_or_default()
}

/// A line of a run that is no happening.
#[derive(Serialize)]
pub struct RunLine<'a> {
    t: f64,
    #[serde(flatten)]
    kind: Kind<'a>,
    #[serde(flatten)]
    origin: Option<OriginFields<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind<'a> {
    Action { line: u32, action: &'a str },
    Memory(Memory),
}

#[derive(Serialize)]
pub struct Memory {
    profile: String,
    code: u64,
    stack: u64,
    heap: u64,
    peak: u64,
    limit: u32,
    /// The least and the most that the peak may be, where it is an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[u64; 2]>,
}

impl Memory {
    pub fn new(report: &MemoryReport) -> Self {
        let MemoryUsage { code, stack, heap, peak, limit } = report.usage;
        Self {
            profile: report.profile.to_string(),
            code,
            stack,
            heap,
            peak,
            limit,
            range: report.range(),
        }
    }
}

impl<'a> RunLine<'a> {
    pub fn action(now: WorldTime, line: u32, action: &'a str) -> Self {
        Self { t: seconds(now), kind: Kind::Action { line, action }, origin: None }
    }

    pub fn memory(now: WorldTime, report: &'a MemoryReport) -> Self {
        let origin = Some((&report.origin).into());
        Self { t: seconds(now), kind: Kind::Memory(Memory::new(report)), origin }
    }
}
