//! Requests, responses and events.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::framing::{self, Incoming};

/// A response's body, or why the request is refused.
pub type Answer = Result<Value, String>;

#[derive(Deserialize)]
pub struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

pub struct Connection {
    incoming: Receiver<Incoming>,
    /// Those that [`Self::is_closing`] has passed over.
    postponed: VecDeque<Request>,
    last_seq: u64,
}

impl Request {
    pub fn is_last(&self) -> bool {
        matches!(&*self.command, "disconnect" | "terminate")
    }

    pub fn parsed<T: DeserializeOwned>(&self) -> Result<T, String> {
        T::deserialize(&self.arguments)
            .map_err(|cause| format!("`{}` has wrong arguments: {cause}", self.command))
    }
}

impl Connection {
    pub fn open() -> Self {
        Self { incoming: framing::read_standard_input(), postponed: VecDeque::new(), last_seq: 0 }
    }

    /// Gives `None` once the client has gone.
    pub fn wait(&mut self) -> Option<Request> {
        while self.postponed.is_empty() {
            let request = self.incoming.recv().map(|incoming| self.request_in(incoming)).ok()?;
            self.postponed.extend(request);
        }
        self.postponed.pop_front()
    }

    /// Gives what [`Self::wait`] would, unless that would have to wait.
    pub fn poll(&mut self) -> Option<Option<Request>> {
        self.postponed.pop_front().map(Some).or_else(|| self.receive())
    }

    /// Answers only a request to end, and keeps any other for later.
    pub fn is_closing(&mut self) -> bool {
        while let Some(next) = self.receive() {
            match next {
                Some(request) if !request.is_last() => self.postponed.push_back(request),
                last => {
                    last.inspect(|request| self.answer(request, Ok(Value::Null)));
                    return true;
                }
            }
        }
        false
    }

    fn receive(&mut self) -> Option<Option<Request>> {
        match self.incoming.try_recv() {
            Ok(incoming) => self.request_in(incoming).map(Some),
            Err(TryRecvError::Disconnected) => Some(None),
            Err(TryRecvError::Empty) => None,
        }
    }

    pub fn answer(&mut self, request: &Request, answer: Answer) {
        let Request { seq, command, .. } = request;
        let mut response = json!({ "type": "response", "request_seq": seq, "command": command, "success": answer.is_ok() });
        let body = answer.unwrap_or_else(|cause| {
            response["message"] = cause.as_str().into();
            // The text is a variable, so that its braces are not read as names.
            let error = json!({ "id": 1, "format": "{_cause}", "variables": { "_cause": cause } });
            json!({ "error": error })
        });
        self.write(response, body);
    }

    pub fn send(&mut self, event: &str, body: Value) {
        self.write(json!({ "type": "event", "event": event }), body);
    }

    fn request_in(&mut self, incoming: Incoming) -> Option<Request> {
        let request = incoming
            .and_then(|message| Request::deserialize(message).map_err(|cause| cause.to_string()));
        let complain = |cause| {
            self.send("output", json!({ "category": "console", "output": format!("a message was ignored: {cause}\n") }))
        };
        request.map_err(complain).ok()
    }

    fn write(&mut self, mut message: Value, body: Value) {
        self.last_seq += 1;
        message["seq"] = self.last_seq.into();
        if !body.is_null() {
            message["body"] = body;
        }
        framing::write_standard_output(&message);
    }
}
