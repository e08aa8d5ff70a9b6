//! JSON messages behind a `Content-Length` header, as both protocols send them.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;

/// Four times the longest script, which leaves room for its escapes.
const LONGEST_MESSAGE: u64 = 64 << 20;
const LONGEST_HEADER: u64 = 4096;
/// How many messages are read ahead.
const BACKLOG: usize = 16;

const LENGTH: &str = "content-length:";

/// A message, or why it could not be read.
pub type Incoming = Result<Value, String>;

/// Gives `None` at the end of the input. Whatever comes before a length is skipped, so that one bad
/// message does not spoil the next.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let (mut length, mut line) = (None, Vec::new());
    let length = loop {
        line.clear();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once(LENGTH), length) {
            (Some((_, number)), _) => length = number.trim().parse::<u64>().ok(),
            (None, Some(length)) if header.trim().is_empty() => break length,
            (None, _) => {}
        }
    };
    if length > LONGEST_MESSAGE {
        // So great a length may well be wrong, and then waiting for that much would never end.
        return Some(Err(format!("the message is longer than {LONGEST_MESSAGE} bytes")));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&bytes| bytes as u64 == length)?;
    Some(
        serde_json::from_str(&String::from_utf8_lossy(&body))
            .map_err(|error| format!("the message is no JSON: {error}")),
    )
}

/// Reads standard input on a thread of its own, so that work can go on meanwhile.
pub(crate) fn read_standard_input() -> Receiver<Incoming> {
    let (sender, receiver) = mpsc::sync_channel(BACKLOG);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input)).try_for_each(|message| sender.send(message))
    });
    receiver
}

/// A client that has gone is noticed when its input ends, so a failure is ignored here.
pub(crate) fn write_standard_output(message: &Value) {
    let (body, mut output) = (message.to_string(), io::stdout().lock());
    _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())
        .and_then(|()| output.flush());
}
