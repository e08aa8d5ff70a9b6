//! The requests that look at stopped scripts: threads, stacks, variables and expressions.

use std::path::{self, Path};

use indexmap::IndexSet;
use lslvm_compiler::Value as LslValue;
use lslvm_scene::files::{Disk, tidy};
use lslvm_vm::{FaultKind, Halted};
use lslvm_world::written;
use serde_json::{Value, json};

use super::Adapter;
use super::connection::{Answer, Request};
use crate::debugger::{Scope, Stop, Variable};

const GONE: &str = "that is no longer there";

/// What the client's numbers stand for. Each is an index plus one.
#[derive(Default)]
pub struct Handles {
    /// The scripts' numbers.
    threads: IndexSet<u64>,
    /// These hold until the run goes on.
    references: Vec<Reference>,
}

#[derive(Clone)]
enum Reference {
    /// A script's number, and one of its frames, if it is not idle. It also stands for the locals.
    Frame(u64, Option<usize>),
    Globals(u64),
    /// The script's state, its memory and the time.
    Status(u64),
    Items(Vec<LslValue>),
}

impl Handles {
    pub fn thread_of(&mut self, script: u64) -> usize {
        self.threads.insert_full(script).0 + 1
    }

    pub fn script_of(&self, thread: &Value) -> Option<u64> {
        self.threads.get_index(index_of(thread)?).copied()
    }

    pub fn forget_references(&mut self) {
        self.references.clear();
    }

    fn add(&mut self, reference: Reference) -> usize {
        self.references.push(reference);
        self.references.len()
    }

    fn get(&self, number: &Value) -> Option<Reference> {
        self.references.get(index_of(number)?).cloned()
    }

    /// The fields that a variable and an expression's result share. The text goes under `field`.
    fn describe(&mut self, field: &str, value: LslValue) -> Value {
        let mut described = json!({ field: written(&value), "type": value.ty().to_string(), "variablesReference": 0 });
        if let LslValue::List(items) = value
            && !items.is_empty()
        {
            described["variablesReference"] = self.add(Reference::Items(items)).into();
        }
        described
    }
}

fn index_of(number: &Value) -> Option<usize> {
    usize::try_from(number.as_u64()?).ok()?.checked_sub(1)
}

fn halted<'a>(stop: &Stop<'a>, script: u64) -> Result<Halted<'a>, String> {
    Ok(stop.moment.script(script).ok_or(GONE)?)
}

impl Adapter {
    pub(super) fn threads(&mut self, stop: &Stop<'_>) -> Value {
        let threads = stop.moment.scripts().into_iter().map(|(number, origin, _)| {
            json!({ "id": self.handles.thread_of(number), "name": format!("{}.{}", origin.object, origin.script) })
        });
        json!({ "threads": Vec::from_iter(threads) })
    }

    /// An idle script has one frame with no source, so that its globals can be seen.
    pub(super) fn stack_trace(&mut self, request: &Request, stop: &Stop<'_>) -> Answer {
        let number = self
            .handles
            .script_of(&request.arguments["threadId"])
            .ok_or("there is no such thread")?;
        let script = halted(stop, number)?;
        if script.depth() == 0 {
            let id = self.handles.add(Reference::Frame(number, None));
            let frame = json!({ "id": id, "name": "(idle)", "line": 0, "column": 0, "presentationHint": "subtle" });
            return Ok(json!({ "stackFrames": [frame], "totalFrames": 1 }));
        }
        let count = |name: &str| {
            request.arguments[name].as_u64().filter(|&count| count > 0).map(|count| count as usize)
        };
        let wanted = (0..script.depth())
            .rev()
            .skip(count("startFrame").unwrap_or(0))
            .take(count("levels").unwrap_or(usize::MAX));
        let module = script.program().module();
        let frames = wanted.map(|frame| {
            let site = module[script.site(frame)];
            // A collision may be noticed some statements after the one that is to blame.
            let blamed = self.fault.as_ref().filter(|(faulty, _)| *faulty == number && frame + 1 == script.depth());
            let position = blamed.map_or(site.position, |(_, fault)| fault.calls.position());
            let [line, column] = [(position.line, self.first[0]), (position.column, self.first[1])].map(|(place, first)| place.saturating_sub(1 - first));
            let id = self.handles.add(Reference::Frame(number, Some(frame)));
            let mut frame = json!({ "id": id, "name": module[site.function].name, "line": line, "column": column });
            let file = Path::new(module.file_name(position.file));
            if let (Some(name), Ok(path)) = (file.file_name(), path::absolute(file)) {
                frame["source"] = json!({ "name": name.to_string_lossy(), "path": tidy(&Disk, &path).to_string_lossy() });
            }
            frame
        });
        Ok(json!({ "stackFrames": Vec::from_iter(frames), "totalFrames": script.depth() }))
    }

    pub(super) fn scopes(&mut self, request: &Request) -> Answer {
        let Some(Reference::Frame(script, frame)) = self.handles.get(&request.arguments["frameId"])
        else {
            return Err(GONE.into());
        };
        let scopes = [
            ("Locals", Reference::Frame(script, frame)),
            ("Globals", Reference::Globals(script)),
            ("Script", Reference::Status(script)),
        ];
        let scopes = scopes.map(|(name, reference)| json!({ "name": name, "variablesReference": self.handles.add(reference), "expensive": false }));
        Ok(json!({ "scopes": scopes }))
    }

    pub(super) fn variables(&mut self, request: &Request, stop: &Stop<'_>) -> Answer {
        let named = |scope: Scope<'_>, names: IndexSet<&str>| {
            Vec::from_iter(
                names.into_iter().filter_map(|name| Some((name.to_owned(), scope.variable(name)?))),
            )
        };
        let variables =
            match self.handles.get(&request.arguments["variablesReference"]).ok_or(GONE)? {
                Reference::Frame(script, frame) => {
                    let script = halted(stop, script)?;
                    let frame = frame.filter(|&frame| frame < script.depth());
                    named(
                        Scope { script, frame },
                        frame.iter().flat_map(|&frame| script.local_names(frame)).collect(),
                    )
                }
                Reference::Globals(script) => {
                    let script = halted(stop, script)?;
                    let names =
                        script.program().module().globals.iter().map(|global| global.name.as_str());
                    named(Scope { script, frame: None }, names.collect())
                }
                Reference::Status(script) => status(halted(stop, script)?, stop),
                Reference::Items(items) => {
                    (0_usize..).map(|index| index.to_string()).zip(items).collect()
                }
            };
        let variables = variables.into_iter().map(|(name, value)| {
            let mut variable = self.handles.describe("value", value);
            variable["name"] = name.into();
            variable
        });
        Ok(json!({ "variables": Vec::from_iter(variables) }))
    }

    pub(super) fn evaluate(&mut self, request: &Request, stop: &mut Stop<'_>) -> Answer {
        let expression =
            request.arguments["expression"].as_str().ok_or("there is no expression")?;
        let scope = self
            .scope_of(&request.arguments["frameId"], stop)
            .ok_or("there is no script to look in")?
            .1;
        let value = stop.breakpoints.evaluator.value(scope, expression)?;
        Ok(self.handles.describe("result", value))
    }

    pub(super) fn exception_info(&self) -> Answer {
        let (_, fault) = self.fault.as_ref().ok_or("no script has stopped for a fault")?;
        let description = match &fault.kind {
            FaultKind::Collision(collision) => {
                format!("it needs {} of {} bytes", collision.needed.total(), collision.limit)
            }
            other => other.to_string(),
        };
        Ok(
            json!({ "exceptionId": fault.to_string(), "description": description, "breakMode": "always" }),
        )
    }

    pub(super) fn data_breakpoint_info(&self, request: &Request, stop: &Stop<'_>) -> Value {
        let (arguments, name) =
            (&request.arguments, request.arguments["name"].as_str().unwrap_or_default());
        let container = if arguments["variablesReference"].is_null() {
            "frameId"
        } else {
            "variablesReference"
        };
        let found = self
            .scope_of(&arguments[container], stop)
            .filter(|(_, scope)| scope.variable(name).is_some());
        let Some((number, Scope { script, frame })) = found else {
            return json!({ "dataId": null, "description": "only a whole variable can be watched" });
        };
        let frame = frame.filter(|&frame| script.local(frame, name).is_some());
        let frame =
            frame.map(|frame| (frame, script.program().module()[script.site(frame)].function));
        let id = json!(Variable { script: number, frame, name: name.into() }).to_string();
        json!({ "dataId": id, "description": name, "accessTypes": ["write"] })
    }

    /// With no reference it is the script that has stopped, or else the first.
    fn scope_of<'a>(&self, reference: &Value, stop: &Stop<'a>) -> Option<(u64, Scope<'a>)> {
        let (number, frame) = match self.handles.get(reference) {
            Some(Reference::Frame(script, frame)) => (script, frame),
            Some(Reference::Globals(script)) => (script, None),
            Some(Reference::Status(_) | Reference::Items(_)) => return None,
            None => {
                let number = stop.script_to_show()?;
                return Some((number, Scope::innermost(halted(stop, number).ok()?)));
            }
        };
        Some((number, Scope { script: halted(stop, number).ok()?, frame }))
    }
}

fn status(script: Halted<'_>, stop: &Stop<'_>) -> Vec<(String, LslValue)> {
    let (memory, bytes) = (script.memory(), |bytes: u64| LslValue::Integer(bytes as i32));
    let fields = [
        ("state", LslValue::String(script.program().module()[script.state].name.clone())),
        ("world time", LslValue::Float(stop.moment.now().seconds() as f32)),
        ("memory in use", bytes(memory.code + memory.stack + memory.heap)),
        ("memory limit", bytes(memory.limit.into())),
    ];
    fields.map(|(name, value)| (name.into(), value)).into()
}
