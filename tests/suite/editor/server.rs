//! A client of the language server.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Pipe;
use crate::support::read;
use crate::transcript::with_slashes;
use crate::workdir::Workdir;

pub struct Server {
    pub pipe: Pipe,
    pub workdir: Workdir,
    root: String,
    last_id: u64,
    /// Both are by the file's name.
    texts: HashMap<String, String>,
    diagnostics: HashMap<String, Value>,
}

impl Server {
    /// With `a.lsl` open.
    pub fn on(workdir: Workdir) -> Self {
        let root = format!(
            "file:///{}",
            with_slashes(&workdir.path("").to_string_lossy()).trim_start_matches('/')
        );
        let pipe = Pipe::to(&workdir, "lsp --stdio");
        let mut server = Self {
            pipe,
            workdir,
            root,
            last_id: 0,
            texts: HashMap::new(),
            diagnostics: HashMap::new(),
        };
        server.ask("initialize", json!({ "rootUri": server.root, "capabilities": {} }));
        server.open("a.lsl");
        server
    }

    pub fn open(&mut self, name: &str) {
        let text = read(&self.workdir.path(name));
        let document =
            json!({ "uri": self.uri(name), "languageId": "lsl", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self.texts.insert(name.into(), text);
    }

    /// Types `new` over the first `old`, and does not save.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = &self.texts[name];
        let start = text.find(old).unwrap();
        let range = json!({ "start": position(&text[..start]), "end": position(&text[..start + old.len()]) });
        let text = text.replacen(old, new, 1);
        self.texts.insert(name.into(), text);
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": new }] }));
    }

    pub fn tell(&mut self, method: &str, parameters: Value) {
        self.pipe.send(json!({ "jsonrpc": "2.0", "method": method, "params": parameters }));
    }

    /// Gives the result, or else the error.
    pub fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        self.pipe.send(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters }),
        );
        loop {
            let message = self.pipe.receive();
            if message["id"] == self.last_id {
                return message.get("error").unwrap_or(&message["result"]).clone();
            } else if let Some(uri) = message["params"]["uri"].as_str() {
                self.diagnostics
                    .insert(self.name_of(uri), message["params"]["diagnostics"].clone());
            }
        }
    }

    /// Asks about the place that the `|` has in `around`, which is some of the file's text.
    pub fn ask_at(&mut self, what: &str, name: &str, around: &str, mut more: Value) -> Value {
        let text = &self.texts[name];
        let offset = text.find(&around.replace('|', "")).unwrap() + around.find('|').unwrap_or(0);
        (more["textDocument"], more["position"]) =
            (json!({ "uri": self.uri(name) }), position(&text[..offset]));
        self.ask(&format!("textDocument/{what}"), more)
    }

    pub fn at(&mut self, what: &str, around: &str) -> Value {
        self.ask_at(what, "a.lsl", around, Value::Null)
    }

    pub fn diagnostics(&mut self, name: &str) -> Value {
        // They are up to date before any request is answered.
        self.ask("nothing", Value::Null);
        self.diagnostics.get(name).cloned().unwrap_or(json!([]))
    }

    pub fn uri(&self, name: &str) -> String {
        format!("{}{name}", self.root)
    }

    pub fn name_of(&self, uri: &str) -> String {
        uri.strip_prefix(&self.root).unwrap().into()
    }
}

/// Of the end of a text.
pub fn position(text: &str) -> Value {
    json!({ "line": text.matches('\n').count(), "character": text.rsplit('\n').next().unwrap().encode_utf16().count() })
}
