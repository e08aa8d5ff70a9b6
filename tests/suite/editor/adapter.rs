//! A client of the debug adapter.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::{Pipe, each};
use crate::workdir::Workdir;

pub struct Adapter {
    pub pipe: Pipe,
    pub workdir: Workdir,
    last_seq: u64,
    /// The `stopped` and `exited` events that have not been waited for.
    stops: VecDeque<Value>,
    pub thread: Value,
    /// The lines of the happenings, and of everything else.
    pub happenings: Vec<String>,
    pub console: Vec<String>,
}

impl Adapter {
    /// It does not run until it is sent `configurationDone`.
    pub fn launch(workdir: Workdir, arguments: Value) -> Self {
        let mut adapter = Self::on(workdir);
        assert_eq!(adapter.ask("launch", arguments), Value::Null);
        adapter
    }

    pub fn on(workdir: Workdir) -> Self {
        let (pipe, stops) = (Pipe::to(&workdir, "dap"), VecDeque::new());
        let mut adapter = Self {
            pipe,
            workdir,
            last_seq: 0,
            stops,
            thread: json!(1),
            happenings: Vec::new(),
            console: Vec::new(),
        };
        adapter.ask("initialize", json!({ "adapterID": "lslvm" }));
        adapter
    }

    /// Gives the body, or else the refusal's text.
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.last_seq += 1;
        self.pipe.send(json!({ "seq": self.last_seq, "type": "request", "command": command, "arguments": arguments }));
        loop {
            let message = self.receive();
            if message["request_seq"] == self.last_seq {
                return message[if message["success"] == true { "body" } else { "message" }]
                    .clone();
            }
        }
    }

    pub fn break_at(&mut self, file: &str, breakpoints: Value) -> Value {
        let source = json!({ "path": self.workdir.path(file) });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].clone()
    }

    /// Gives the reason for the next stop and its place, or the exit code.
    pub fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": self.thread }));
        self.next_stop()
    }

    pub fn next_stop(&mut self) -> String {
        while self.stops.is_empty() {
            self.receive();
        }
        let stop = self.stops.pop_front().unwrap();
        let Some(reason) = stop["reason"].as_str() else {
            return format!("exit {}", stop["exitCode"]);
        };
        self.thread = stop["threadId"].clone();
        let frame = &self.frames()[0];
        format!("{reason} {}:{}", frame["source"]["name"].as_str().unwrap_or("idle"), frame["line"])
    }

    pub fn frames(&mut self) -> Value {
        self.ask("stackTrace", json!({ "threadId": self.thread }))["stackFrames"].clone()
    }

    /// The number of one of the innermost frame's scopes.
    pub fn scope(&mut self, name: &str) -> Value {
        let frame = self.frames()[0]["id"].clone();
        let scopes = self.ask("scopes", json!({ "frameId": frame }))["scopes"].clone();
        scopes.as_array().unwrap().iter().find(|scope| scope["name"] == name).unwrap()["variablesReference"].clone()
    }

    /// Their values, by name.
    pub fn variables(&mut self, scope: &str) -> Value {
        let reference = self.scope(scope);
        let variables =
            self.ask("variables", json!({ "variablesReference": reference }))["variables"].clone();
        let names: Vec<String> = serde_json::from_value(each(&variables, "name")).unwrap();
        names.into_iter().zip(each(&variables, "value").as_array().unwrap().clone()).collect()
    }

    pub fn evaluate(&mut self, text: &str) -> String {
        let answer = self.ask("evaluate", json!({ "expression": text, "context": "repl" }));
        answer.get("result").unwrap_or(&answer).as_str().unwrap().into()
    }

    fn receive(&mut self) -> Value {
        let message = self.pipe.receive();
        let body = &message["body"];
        match (message["event"].as_str(), body["output"].as_str().map(str::trim_end)) {
            (Some("stopped" | "exited"), _) => self.stops.push_back(body.clone()),
            (_, Some(text)) if body["category"] == "stdout" => self.happenings.push(text.into()),
            (_, Some(text)) => self.console.push(text.into()),
            _ => {}
        }
        message
    }
}
