//! `lslvm dap`: the debugger, behind the Debug Adapter Protocol on standard input and output.

mod breakpoints;
mod connection;
mod inspection;

use std::path::PathBuf;
use std::sync::Arc;

use lslvm_compiler::ir::Module;
use lslvm_scene::{BuildSettings, DryRun, Error, Files, Project, Scene, SourceFile};
use lslvm_vm::Fault;
use lslvm_world::Happening;
use serde::Deserialize;
use serde_json::{Value, json};

use self::connection::{Answer, Connection, Request};
use self::inspection::Handles;
use crate::debugger::{
    Breakpoints, Debugger, Frontend, Reason, Resume, Stop, Stride, Target, Timeline,
};
use crate::overlay::Overlay;

/// The arguments of `launch`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    pub program: PathBuf,
    /// Options, as on the command line.
    pub args: Vec<String>,
    /// The one named test of a scene to play.
    pub test: Option<String>,
    cwd: Option<PathBuf>,
    stop_on_entry: bool,
    /// Whether the end of the run is a stop, at which lines can still be typed.
    stay_open: bool,
    no_debug: bool,
}

/// What only the command knows: its options, and its way of showing things.
pub struct Hooks {
    pub open: fn(&Launch, Arc<dyn Files>) -> Result<Target, String>,
    pub show: fn(&Happening) -> String,
}

struct Adapter {
    connection: Connection,
    show: fn(&Happening) -> String,
    launch: Launch,
    /// These two are there once it is launched.
    project: Option<Project>,
    modules: Vec<Module>,
    /// The numbers that the client gives the first line, and the first column.
    first: [u32; 2],
    last_breakpoint: usize,
    handles: Handles,
    /// The script that has stopped for a fault.
    fault: Option<(u64, Box<Fault>)>,
}

/// Serves one client, until it disconnects.
pub fn serve(Hooks { open, show }: Hooks) {
    let mut adapter = Adapter {
        connection: Connection::open(),
        show,
        launch: Launch::default(),
        project: None,
        modules: Vec::new(),
        first: [1, 1],
        last_breakpoint: 0,
        handles: Handles::default(),
        fault: None,
    };
    let (mut breakpoints, mut target, mut is_configured) = (Breakpoints::default(), None, false);
    while target.is_none() || !is_configured {
        let Some(request) = adapter.connection.wait() else { return };
        let answer = match &*request.command {
            "initialize" => Ok(adapter.initialize(&request.arguments)),
            "launch" if target.is_none() => adapter.open(&request, open).map(|opened| {
                target = Some(opened);
                Value::Null
            }),
            "configurationDone" => {
                is_configured = true;
                Ok(Value::Null)
            }
            "threads" => Ok(json!({ "threads": [] })),
            _ if request.is_last() => {
                return adapter.connection.answer(&request, Ok(Value::Null));
            }
            _ => adapter.configure(&request, &mut breakpoints),
        };
        adapter.connection.answer(&request, answer);
        if request.command == "initialize" {
            adapter.connection.send("initialized", Value::Null);
        }
    }
    let stops_on_entry = adapter.launch.stop_on_entry;
    if let Some(target) = target {
        Timeline::new(Debugger::new(adapter, breakpoints, stops_on_entry), target).run();
    }
}

impl Adapter {
    fn initialize(&mut self, arguments: &Value) -> Value {
        self.first =
            ["linesStartAt1", "columnsStartAt1"].map(|name| u32::from(arguments[name] != false));
        json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsDataBreakpoints": true,
            "supportsStepBack": true,
            "supportsEvaluateForHovers": true,
            "supportsExceptionInfoRequest": true,
            "supportsDelayedStackTraceLoading": true,
        })
    }

    fn open(
        &mut self,
        request: &Request,
        open: fn(&Launch, Arc<dyn Files>) -> Result<Target, String>,
    ) -> Result<Target, String> {
        self.launch = request.parsed()?;
        if self.launch.program.as_os_str().is_empty() {
            return Err(
                "`launch` needs a `program`: a script, an object's folder or a scene".into()
            );
        }
        if let Some(folder) = &self.launch.cwd {
            std::env::set_current_dir(folder)
                .map_err(|cause| format!("cannot use `{}`: {cause}", folder.display()))?;
        }
        let target = open(&self.launch, Arc::new(Overlay::frozen()))?;
        let settings = BuildSettings { has_probes: true, ..target.settings.build };
        let DryRun { errors, scripts, .. } = DryRun::of(&target.scene, &target.project, settings);
        Error::if_any(errors).map_err(target.describe)?;
        self.modules = scripts
            .linked()
            .iter()
            .map(|script| Module::clone(script.program().module()))
            .collect();
        self.project = Some(target.project.clone());
        Ok(target)
    }

    /// Answers what can be asked at any time.
    fn configure(&mut self, request: &Request, breakpoints: &mut Breakpoints) -> Answer {
        match &*request.command {
            "setBreakpoints" => self.set_breakpoints(request, breakpoints),
            "setDataBreakpoints" => self.set_data_breakpoints(request, breakpoints),
            // A fault always stops the run.
            "setExceptionBreakpoints" | "configurationDone" => Ok(Value::Null),
            other => Err(format!("`{other}` is not supported, or not just now")),
        }
    }

    /// Answers a request while there is a world, and says how to go on if that is what it asks.
    fn serve(&mut self, request: &Request, stop: &mut Stop<'_>) -> Option<Resume> {
        let script = self.handles.script_of(&request.arguments["threadId"]).or(stop.script);
        let step =
            |stride| Some(script.map_or(Resume::Pause, |script| Resume::Step(script, stride)));
        let resume = match &*request.command {
            "continue" => Some(Resume::Continue),
            "next" => step(Stride::Over),
            "stepIn" => step(Stride::In),
            "stepOut" => step(Stride::Out),
            "stepBack" => Some(script.map_or(Resume::ReverseContinue, Resume::StepBack)),
            "reverseContinue" => Some(Resume::ReverseContinue),
            "pause" => Some(Resume::Pause),
            _ if request.is_last() => Some(Resume::Quit),
            _ => None,
        };
        let answer = match &*request.command {
            "continue" => Ok(json!({ "allThreadsContinued": true })),
            _ if resume.is_some() => Ok(Value::Null),
            "threads" => Ok(self.threads(stop)),
            "stackTrace" => self.stack_trace(request, stop),
            "scopes" => self.scopes(request),
            "variables" => self.variables(request, stop),
            "evaluate" => self
                .evaluate(request, stop)
                .or_else(|mistake| self.take_line(request, stop, mistake)),
            "exceptionInfo" => self.exception_info(),
            "dataBreakpointInfo" => Ok(self.data_breakpoint_info(request, stop)),
            _ => self.configure(request, stop.breakpoints),
        };
        self.connection.answer(request, answer);
        resume
    }

    /// What is typed in the console and is no expression, which had this `mistake`, may be a scene's line.
    fn take_line(&mut self, request: &Request, stop: &mut Stop<'_>, mistake: String) -> Answer {
        let is_typed =
            request.arguments["context"].as_str().is_none_or(|context| context == "repl");
        let (Some(line), Some(project), true) = (
            request.arguments["expression"].as_str().filter(|it| !it.trim().is_empty()),
            &self.project,
            is_typed,
        ) else {
            return Err(mistake);
        };
        // The lines that wait may give names that this one uses.
        let lines = stop.typed.iter().map(String::as_str).chain([line]);
        let file = SourceFile::of_text("console", &Vec::from_iter(lines).join("\n"));
        if let Err(error) = Scene::parse(project, file, "".as_ref(), stop.names.clone()) {
            return Err(format!("as an expression: {mistake}\nas a scene's line: {error}"));
        }
        stop.typed.push(line.into());
        Ok(json!({ "result": "it is played when the run goes on", "variablesReference": 0 }))
    }

    fn announce(&mut self, stop: &Stop<'_>, reason: &Reason) {
        let (name, detail) = match reason {
            Reason::Entry => ("entry", json!({})),
            Reason::Step => ("step", json!({})),
            Reason::Pause => ("pause", json!({})),
            Reason::Breakpoint(ids) => ("breakpoint", json!({ "hitBreakpointIds": ids })),
            Reason::Data(ids) => ("data breakpoint", json!({ "hitBreakpointIds": ids })),
            Reason::Fault(fault) => ("exception", json!({ "text": fault.to_string() })),
            Reason::End { .. } if self.launch.stay_open && !self.launch.no_debug => {
                ("pause", json!({ "description": "Waiting for a scene's line in the console" }))
            }
            &Reason::End { has_failed } => {
                self.connection.send("exited", json!({ "exitCode": u8::from(has_failed) }));
                return self.connection.send("terminated", Value::Null);
            }
        };
        let mut body = detail;
        (body["reason"], body["allThreadsStopped"]) = (name.into(), true.into());
        if let Some(script) = stop.script_to_show() {
            body["threadId"] = self.handles.thread_of(script).into();
        }
        self.connection.send("stopped", body);
    }

    fn print(&mut self, category: &str, text: &str) {
        self.connection
            .send("output", json!({ "category": category, "output": format!("{text}\n") }));
    }
}

impl Frontend for Adapter {
    fn stopped(&mut self, stop: &mut Stop<'_>, reason: &Reason) -> Resume {
        let is_end = matches!(reason, Reason::End { .. });
        if self.launch.no_debug && !is_end {
            return Resume::Continue;
        }
        self.fault = if let Reason::Fault(fault) = reason {
            stop.script.zip(Some(fault.clone()))
        } else {
            None
        };
        self.announce(stop, reason);
        let resume = loop {
            let Some(request) = self.connection.wait() else { break Resume::Quit };
            match self.serve(&request, stop) {
                // Nothing else is waiting to happen, so a line is played at once.
                None if is_end && !stop.typed.is_empty() => {
                    self.connection
                        .send("continued", json!({ "threadId": 1, "allThreadsContinued": true }));
                    break Resume::Continue;
                }
                Some(Resume::Pause) if request.command == "pause" => {}
                Some(resume) => break resume,
                None => {}
            }
        };
        self.handles.forget_references();
        self.fault = None;
        resume
    }

    fn poll(&mut self, stop: &mut Stop<'_>) -> Option<Resume> {
        loop {
            let Some(request) = self.connection.poll()? else { return Some(Resume::Quit) };
            if let Some(resume) = self.serve(&request, stop) {
                return Some(resume);
            }
        }
    }

    fn has_quit(&mut self) -> bool {
        self.connection.is_closing()
    }

    fn say(&mut self, text: &str) {
        self.print("console", &lslvm_scene::wording::Printable(text).to_string());
    }

    fn happening(&mut self, happening: &Happening) {
        self.print("stdout", &(self.show)(happening));
    }

    fn sees_every_tick(&self) -> bool {
        true
    }
}
