//! Errors and warnings, with the line of source that they are about.

use std::fmt::Display;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use lslvm_compiler::{Diagnostic, Position, Severity};
use lslvm_vm::{Fault, FaultKind};

use super::{grouped, note};
use crate::script_file::ScriptFile;

/// A long call stack is cut after this many different calls.
const SHOWN_CALLS: usize = 8;

/// A longer line is only named, since drawing it is slow. Second Life takes no longer script.
const SHOWN_LINE_BYTES: usize = 1 << 16;

fn show(group: Group<'_>) {
    note(Renderer::styled().render(&[group]));
}

pub fn error(message: impl Display, help: Option<&str>) {
    let group = Group::with_title(Level::ERROR.primary_title(message.to_string()));
    show(group.elements(help.map(|help| Level::HELP.message(help))));
}

pub fn warning(message: impl Display) {
    show(Group::with_title(Level::WARNING.primary_title(message.to_string())));
}

pub fn diagnostics(file: &ScriptFile, diagnostics: &[Diagnostic]) {
    for Diagnostic { severity, span, message, help } in diagnostics {
        let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let marked = marked_line(file, file.source.position(*span), span.range().len());
        let help = help.as_ref().map(|help| Level::HELP.message(help));
        show(level.primary_title(message).element(marked).elements(help));
        note("");
    }
}

pub fn fault(file: &ScriptFile, fault: &Fault) {
    let cause = match &fault.kind {
        FaultKind::Collision(collision) => format!(
            "{} of {} bytes (code {}, stack {}, heap {})",
            grouped(collision.total()),
            grouped(collision.limit),
            grouped(collision.code),
            grouped(collision.stack),
            grouped(collision.heap),
        ),
        FaultKind::Math => "a division by zero, or one that gives no number".to_owned(),
        FaultKind::InvalidProgram => "the value of `integer *= float` was used".to_owned(),
        FaultKind::Backend(reason) => reason.clone(),
    };
    let title = Level::ERROR.primary_title(format!("{fault} in `{}`: {cause}", file.name));
    let stack = Level::NOTE.message(call_stack(fault));
    show(title.element(marked_line(file, fault.stack[0].position, 0)).element(stack));
}

/// One line for each call, with recursion folded.
fn call_stack(fault: &Fault) -> String {
    let (handler, calls) = fault.stack.split_last().expect("a fault's stack has its handler");
    let mut lines = Vec::new();
    let mut hidden = fault.omitted_calls;
    for repeats in calls.chunk_by(|a, b| a == b) {
        if lines.len() == SHOWN_CALLS {
            hidden += repeats.len();
            continue;
        }
        let times =
            if repeats.len() > 1 { format!(" ({} times)", repeats.len()) } else { String::new() };
        lines.push(format!("{}(), line {}{times}", repeats[0].function, repeats[0].position.line));
    }
    if hidden > 0 {
        lines.push(format!("{} more calls", grouped(hidden as u64)));
    }
    lines.push(format!("{}, line {}", handler.function, handler.position.line));
    format!("in {}", lines.join("\ncalled from "))
}

/// The line at `position`, with `bytes` from there underlined as far as the line goes.
fn marked_line(file: &ScriptFile, position: Position, bytes: usize) -> Element<'_> {
    let line = file.source.line(position.line).unwrap_or_default();
    let (number, column) = (position.line as usize, position.column as usize);
    if line.len() > SHOWN_LINE_BYTES {
        return Origin::path(&file.path).line(number).char_column(column).into();
    }
    let start = line.char_indices().nth(column - 1).map_or(line.len(), |(at, _)| at);
    let mark = AnnotationKind::Primary.span(start..line.floor_char_boundary(start + bytes));
    Snippet::source(line).path(&file.path).line_start(number).annotation(mark).into()
}
