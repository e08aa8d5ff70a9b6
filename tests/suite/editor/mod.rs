//! `lslvm lsp` and `lslvm dap`, spoken to as an editor would, and the prompt's debugger.

mod adapter;
mod debugger;
mod diagnostics;
mod names;
mod prompt;
mod rewinding;
mod server;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::workdir::Workdir;

/// Only so that a missing message fails the test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running command, and the messages from it.
struct Pipe {
    child: Child,
    incoming: Receiver<Value>,
}

impl Pipe {
    fn to(workdir: &Workdir, line: &str) -> Self {
        let mut child =
            workdir.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, incoming)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it))
        });
        Self { child, incoming }
    }

    fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.send_raw(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    fn send_raw(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Sends what is no message in every way that we can think of.
    fn send_rubbish(&mut self) {
        for body in [
            "",
            "{",
            "[]",
            "7",
            "null",
            "{}",
            r#"{"id":{},"seq":"x","method":3}"#,
            &"[".repeat(100_000),
        ] {
            self.send(body);
        }
        self.send_raw(b"hello\r\n\r\nContent-Length: -1\r\n\r\nContent-Length: 2\r\n\r\n\xff\xfe");
        self.send_raw(b"Content-Length: 99999999999\r\n\r\n");
    }

    fn receive(&mut self) -> Value {
        self.incoming.recv_timeout(PATIENCE).expect("a message comes")
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let length: u64 = header.strip_prefix("Content-Length: ")?.trim().parse().ok()?;
    serde_json::from_reader(output.take(length + 2)).ok()
}

/// One field of each item of a list.
fn each(items: &Value, field: &str) -> Value {
    items
        .as_array()
        .unwrap_or_else(|| panic!("{items}"))
        .iter()
        .map(|item| item[field].clone())
        .collect()
}
