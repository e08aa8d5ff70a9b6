//! `lslvm lsp`: the Language Server Protocol, on standard input and output.
//!
//! Diagnostics and sizes come from compiling, as `check` does. Names come from each file's
//! [outline](lslvm_compiler::outline), which needs no script to be whole.

mod checking;
mod descriptions;
mod names;
mod renaming;
mod requests;
mod sizes;
mod text;
mod typing;
mod workspace;

use std::sync::mpsc::TryRecvError;

use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification, PublishDiagnostics,
};
use serde::Deserialize;
use serde_json::{Value, json};

use self::checking::Checks;
pub use self::workspace::FindOptions;
use self::workspace::Workspace;
use crate::framing;

/// The protocol's codes for errors.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const REQUEST_FAILED: i32 = -32803;

/// A result, or an error's code and text.
type Answer = Result<Value, (i32, String)>;

struct Server<'a> {
    workspace: Workspace<'a>,
    checks: Checks,
    is_shut_down: bool,
}

/// Serves one client, and says whether that has shut it down before it left.
pub fn serve(find_options: &FindOptions<'_>) -> bool {
    let mut server = Server {
        workspace: Workspace::new(find_options),
        checks: Checks::default(),
        is_shut_down: false,
    };
    let incoming = framing::read_standard_input();
    loop {
        // Keys that come quicker than a script compiles are all taken in first.
        let next = incoming.try_recv().or_else(|_: TryRecvError| {
            server.publish_diagnostics();
            incoming.recv()
        });
        match next {
            Ok(Ok(message)) if message["method"] != Exit::METHOD => server.take(&message),
            Ok(Err(cause)) => respond(&Value::Null, Err((PARSE_ERROR, cause))),
            _ => return server.is_shut_down,
        }
    }
}

impl Server<'_> {
    fn take(&mut self, message: &Value) {
        let (id, parameters) = (&message["id"], &message["params"]);
        match message["method"].as_str() {
            Some(method) if id.is_null() => _ = self.note(method, parameters),
            Some(_) if self.is_shut_down => {
                respond(id, Err((INVALID_REQUEST, "the server has been shut down".into())))
            }
            Some(method) => {
                self.publish_diagnostics();
                respond(id, self.answer(method, parameters))
            }
            // It is a response.
            None if message.get("result").or(message.get("error")).is_some() => {}
            None => respond(id, Err((INVALID_REQUEST, "the message has no method".into()))),
        }
    }

    /// A notification gets no answer, not even if it is wrong.
    fn note(&mut self, method: &str, parameters: &Value) -> Option<()> {
        fn read<N: Notification>(parameters: &Value) -> Option<N::Params> {
            N::Params::deserialize(parameters).ok()
        }
        let Self { workspace, checks, .. } = self;
        match method {
            DidOpenTextDocument::METHOD => {
                let path = workspace.open(read::<DidOpenTextDocument>(parameters)?.text_document);
                // It may be what another file has failed to include.
                if !path.exists() {
                    workspace.open.keys().for_each(|path| checks.note_change(path.clone(), true));
                }
                checks.note_change(path, false)
            }
            DidChangeTextDocument::METHOD => {
                let change = read::<DidChangeTextDocument>(parameters)?;
                let document = change.text_document;
                checks.note_change(
                    workspace.change(&document.uri, document.version, change.content_changes)?,
                    true,
                )
            }
            DidCloseTextDocument::METHOD => checks.note_change(
                workspace.close(&read::<DidCloseTextDocument>(parameters)?.text_document.uri),
                false,
            ),
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                workspace.forget_the_disk();
                workspace.open.keys().for_each(|path| checks.note_change(path.clone(), false));
            }
            _ => {}
        }
        Some(())
    }

    fn publish_diagnostics(&mut self) {
        for parameters in self.checks.bring_up_to_date(&mut self.workspace) {
            framing::write_standard_output(
                &json!({ "jsonrpc": "2.0", "method": PublishDiagnostics::METHOD, "params": parameters }),
            );
        }
    }
}

fn respond(id: &Value, answer: Answer) {
    framing::write_standard_output(&match answer {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err((code, message)) => {
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
        }
    });
}
