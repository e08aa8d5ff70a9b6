//! A run as JSON, one object a line. `docs/commands.md` lists the fields.

use std::io::{self, Write};

use lslvm_scene::wording::is_unsafe;
use lslvm_vm::{CallSite, Collision, Fault, FaultKind, MemoryUsage};
use lslvm_world::{Happening, HappeningKind, MemoryReport, Origin, WorldTime};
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

pub fn seconds(time: WorldTime) -> f64 {
    (time.seconds() * 1e6).round() / 1e6
}

/// The double that is written with the float's own few digits.
pub fn short(number: f32) -> f64 {
    (number + 0.0).to_string().parse().unwrap_or_default()
}

#[derive(Serialize)]
pub struct RunLine<'a> {
    t: f64,
    #[serde(flatten)]
    kind: Kind<'a>,
    #[serde(flatten)]
    source: Option<Source<'a>>,
    /// The region's name, given only while there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<&'a str>,
}

#[derive(Serialize)]
struct Source<'a> {
    object: &'a str,
    script: &'a str,
    prim: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind<'a> {
    Action {
        line: u32,
        action: &'a str,
    },
    Fault(FaultFields<'a>),
    Memory(Memory),
    #[serde(untagged)]
    Plain(&'a HappeningKind),
}

#[derive(Serialize)]
struct FaultFields<'a> {
    error: String,
    file: &'a str,
    line: Option<u32>,
    column: Option<u32>,
    stack: Vec<&'a str>,
    stack_lines: Vec<Option<u32>>,
    omitted_calls: usize,
    #[serde(flatten)]
    cause: Option<Cause<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Cause<'a> {
    Collision { needed: u64, limit: u32, allocation: u64, holders: Vec<HolderFields<'a>> },
    Backend { text: &'a str },
}

#[derive(Serialize)]
struct HolderFields<'a> {
    name: Option<&'a str>,
    function: Option<&'a str>,
    bytes: u64,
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
    pub fn happening(Happening { time, origin, kind }: &'a Happening) -> Self {
        let kind = match kind {
            HappeningKind::Fault(fault) => Kind::Fault(fault_fields(&origin.file, fault)),
            other => Kind::Plain(other),
        };
        Self::new(*time, kind, Some(origin))
    }

    pub fn in_region(self, region: Option<&'a str>) -> Self {
        Self { region, ..self }
    }

    pub fn action(now: WorldTime, line: u32, action: &'a str) -> Self {
        Self::new(now, Kind::Action { line, action }, None)
    }

    pub fn memory(now: WorldTime, report: &'a MemoryReport) -> Self {
        Self::new(now, Kind::Memory(Memory::new(report)), Some(&report.origin))
    }

    fn new(time: WorldTime, kind: Kind<'a>, origin: Option<&'a Origin>) -> Self {
        let source =
            origin.map(|it| Source { object: &it.object, script: &it.script, prim: &it.prim });
        Self { t: seconds(time), kind, source, region: None }
    }
}

fn fault_fields<'a>(file: &'a str, fault: &'a Fault) -> FaultFields<'a> {
    let CallSite { file: source, position, .. } = &fault.calls.listed[0];
    FaultFields {
        error: fault.to_string(),
        file: if source.is_empty() { file } else { source },
        line: position.known_line(),
        column: position.known_line().map(|_| position.column),
        stack: fault.calls.listed.iter().map(|call| call.function.as_str()).collect(),
        stack_lines: fault.calls.listed.iter().map(|call| call.position.known_line()).collect(),
        omitted_calls: fault.calls.omitted,
        cause: match &fault.kind {
            FaultKind::Collision(collision) => {
                let holders =
                    fault.collision_report.iter().flat_map(|it| &it.survey.holders).map(|it| {
                        HolderFields {
                            name: it.name.as_deref(),
                            function: it.function.as_deref(),
                            bytes: it.bytes,
                        }
                    });
                let Collision { needed, limit, allocation } = *collision;
                Some(Cause::Collision {
                    needed: needed.total(),
                    limit,
                    allocation,
                    holders: holders.collect(),
                })
            }
            FaultKind::Backend(text) => Some(Cause::Backend { text }),
            FaultKind::Math | FaultKind::InvalidProgram | FaultKind::Host(_) => None,
        },
    }
}
