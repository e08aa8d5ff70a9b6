//! Errors and warnings, with the line of source that they are about.
//!
//! They are drawn with colours, which the stream that they go to strips where they are unwanted.

use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use lslvm_compiler::{Diagnostic, Position, Severity, Source};
use lslvm_scene::wording::{Printable, grouped, happening_line, is_unsafe};
use lslvm_scene::{Diagnostics, Problem, Warning};
use lslvm_vm::{CallSite, Fault, FaultKind, Profile};
use lslvm_world::{Happening, HappeningKind};

use super::collision;

/// A long call stack is cut after this many different calls.
const SHOWN_CALLS: usize = 8;

/// A longer line is only named, since drawing it is slow. Second Life takes no longer script.
const SHOWN_LINE_BYTES: usize = 1 << 16;

pub fn draw(problem: &Problem) -> String {
    let place = problem.place.as_ref();
    draw_with(problem, place.map(|at| marked_line(&at.file, at.position(), at.span.range().len())))
}

/// Each diagnostic is followed by a line break.
pub fn diagnostics(diagnostics: &Diagnostics) -> String {
    let draw_one = |diagnostic: &Diagnostic| {
        let mut problem = diagnostics.problem(diagnostic);
        if let Some(lint) = diagnostic.lint {
            problem = problem.note(format!("`--allow {lint}` switches this warning off"));
        }
        draw(&problem) + "\n"
    };
    diagnostics.list.iter().map(draw_one).collect::<Vec<_>>().join("\n")
}

pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::Compiler(found) => diagnostics(found),
        Warning::Other(problem) => draw(problem),
    }
}

/// A fault or a script error that fails a test.
pub fn unexpected(happening: &Happening, files: &[Arc<Source>]) -> String {
    if let HappeningKind::Fault(found) = &happening.kind {
        return fault(files, &happening.origin.script, found);
    }
    let text = happening.kind.main_text();
    let help = format!("if it is meant to, write `expect script_error {text:?}`");
    draw(&Problem::new(happening_line(happening)).help(Some(help)))
}

/// The fault's line is shown if it is in one of `files`.
pub fn fault(files: &[Arc<Source>], script: &str, fault: &Fault) -> String {
    let profile = fault.collision_report.as_ref().map_or(Profile::Lso, |report| report.profile);
    let cause = match &fault.kind {
        FaultKind::Collision(collision) => collision::figures(profile, collision),
        FaultKind::Math => "a division by zero, or one that gives no number".to_owned(),
        FaultKind::InvalidProgram => "the value of `integer *= float` was used".to_owned(),
        FaultKind::Host(_) => "the simulator stops a script for this".to_owned(),
        FaultKind::Backend(reason) => reason.clone(),
    };
    let problem =
        Problem::new(format_args!("{fault} in `{script}`: {cause}")).note(call_stack(fault));
    let problem = match (&fault.kind, &fault.collision_report) {
        (FaultKind::Collision(collision), Some(report)) => {
            collision::explain(problem, collision, report)
        }
        _ => problem,
    };
    let CallSite { file: path, position, .. } = &fault.calls.listed[0];
    let line = position.known_line().map(|_| match files.iter().find(|file| file.name() == path) {
        Some(file) => marked_line(file, *position, 0),
        None => place(path, *position),
    });
    draw_with(&problem, line)
}

fn draw_with(problem: &Problem, line: Option<Element<'_>>) -> String {
    let safe = |text: &String| Printable(text).to_string();
    let level = if problem.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let notes = problem.notes.iter().map(|note| Level::NOTE.message(safe(note)));
    let help = problem.help.iter().map(|help| Level::HELP.message(safe(help)));
    let group = Group::with_title(level.primary_title(safe(&problem.message)));
    Renderer::styled().render(&[group.elements(line).elements(notes.chain(help))])
}

/// One line for each call, with recursion folded.
fn call_stack(fault: &Fault) -> String {
    let (handler, calls) =
        fault.calls.listed.split_last().expect("a fault's stack has its handler");
    let line_of = |call: &CallSite| match call.position.known_line() {
        Some(line) if call.file == fault.calls.listed[0].file => format!(", line {line}"),
        Some(line) => format!(", line {line} of {}", call.file),
        None => String::new(),
    };
    let mut lines = Vec::new();
    let mut hidden = fault.calls.omitted;
    for repeats in calls.chunk_by(|a, b| a == b) {
        if lines.len() == SHOWN_CALLS {
            hidden += repeats.len();
            continue;
        }
        let times =
            if repeats.len() > 1 { format!(" ({} times)", repeats.len()) } else { String::new() };
        lines.push(format!("{}(){}{times}", repeats[0].function, line_of(&repeats[0])));
    }
    if hidden > 0 {
        lines.push(format!("{} more calls", grouped(hidden as u64)));
    }
    lines.push(format!("{}{}", handler.function, line_of(handler)));
    format!("in {}", lines.join("\ncalled from "))
}

/// The line at `position`, with `bytes` from there underlined as far as the line goes.
fn marked_line(file: &Source, position: Position, bytes: usize) -> Element<'_> {
    let Some(line) = file.line(position.line).filter(|line| line.len() <= SHOWN_LINE_BYTES) else {
        return place(file.name(), position);
    };
    let column = (position.column as usize).saturating_sub(1);
    let start = line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
    // Escaping changes lengths, so each part is escaped alone.
    let end = line.floor_char_boundary(start + bytes);
    let [before, marked, after] = [&line[..start], &line[start..end], &line[end..]]
        .map(|part| part.replace(is_unsafe, "\u{FFFD}"));
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    Snippet::source(before + &marked + &after)
        .path(Printable(file.name()).to_string())
        .line_start(position.line as usize)
        .annotation(mark)
        .into()
}

fn place(path: &str, position: Position) -> Element<'_> {
    Origin::path(Printable(path).to_string())
        .line(position.line as usize)
        .char_column(position.column as usize)
        .into()
}
