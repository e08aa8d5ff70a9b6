//! A happening's fields, as `--json` prints them and as scenes name them.

use lslvm_vm::{CallSite, Collision, Fault, FaultKind};
use lslvm_world::{Happening, HappeningKind, Origin, WorldTime};
use serde::Serialize;
use serde_json::{Map, Value};

/// The fields that every kind has, beside [its own](own_names).
const COMMON: [&str; 6] = ["t", "kind", "object", "script", "prim", "region"];

#[derive(Serialize)]
pub struct HappeningFields<'a> {
    t: f64,
    #[serde(flatten)]
    kind: Kind<'a>,
    #[serde(flatten)]
    origin: OriginFields<'a>,
    /// The region's name, given only while there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<&'a str>,
}

#[derive(Serialize)]
pub struct OriginFields<'a> {
    object: &'a str,
    script: &'a str,
    prim: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind<'a> {
    Fault(FaultFields<'a>),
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

impl<'a> HappeningFields<'a> {
    pub fn new(Happening { time, origin, kind }: &'a Happening, region: Option<&'a str>) -> Self {
        let kind = match kind {
            HappeningKind::Fault(fault) => Kind::Fault(fault_fields(&origin.file, fault)),
            other => Kind::Plain(other),
        };
        Self { t: seconds(*time), kind, origin: origin.into(), region }
    }

    pub(crate) fn to_map(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("a struct of plain data is an object"),
        }
    }
}

impl<'a> From<&'a Origin> for OriginFields<'a> {
    fn from(origin: &'a Origin) -> Self {
        Self { object: &origin.object, script: &origin.script, prim: &origin.prim }
    }
}

pub fn seconds(time: WorldTime) -> f64 {
    (time.seconds() * 1e6).round() / 1e6
}

/// Every field that a happening of this kind can have.
pub fn names(kind: &str) -> impl Iterator<Item = &'static str> + use<> {
    own_names(kind).into_iter().flat_map(str::split_whitespace).chain(COMMON)
}

/// The fields that tell two happenings of one kind and one main text apart.
pub(crate) fn details(kind: &str) -> impl Iterator<Item = &'static str> + use<> {
    own_names(kind)[1].split_whitespace()
}

/// Those that the main text gives or that only locate a fault, and then the details.
fn own_names(kind: &str) -> [&'static str; 2] {
    match kind {
        "chat" => ["text", "channel range avatar"],
        "instant_message" | "permission_request" | "map" | "teleport" => ["text", "avatar"],
        "dialog" => ["text", "avatar buttons channel"],
        "link_message" => ["text", "link number key"],
        "animation_start" => ["name", "avatar motionless"],
        "animation_stop" => ["name", "avatar"],
        "object_animation_start" | "object_animation_stop" | "rez" | "die" | "returned" => {
            ["name", ""]
        }
        "sound" => ["action name", "volume"],
        "setting" | "show" => ["name value", ""],
        "load_url" => ["url", "avatar text"],
        "give" => ["name", "to"],
        "money" => ["amount", "avatar"],
        "http_request" => ["url", "method body"],
        "http_response" => ["text", "status"],
        "email" => ["text", "to subject"],
        "fault" => [
            "error file line column stack stack_lines omitted_calls needed limit allocation holders text",
            "",
        ],
        "unsimulated" => ["function", ""],
        "event" | "call" => ["text name", ""],
        "result" => ["text function", ""],
        _ => ["text", ""],
    }
}

/// A field's value as a pattern sees it. One that is absent is empty.
pub(crate) fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(truth) => u8::from(*truth).to_string(),
        // The floats of happenings have no more digits than this.
        Value::Number(number) if number.is_f64() => {
            (number.as_f64().unwrap_or_default() as f32).to_string()
        }
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(text_of)).join(", "),
        Value::Object(fields) => Vec::from_iter(fields.values().map(text_of)).join(" "),
    }
}

/// A field's value as a scene would write it.
pub(crate) fn written(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(written)).join(", "))
        }
        Value::Bool(_) | Value::Number(_) => text_of(value),
        _ => lslvm_world::quoted(&text_of(value)),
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
