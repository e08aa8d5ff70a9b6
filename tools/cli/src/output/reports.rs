//! Errors and warnings, with the line of source that they are about.

use std::fmt::{self, Display};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use lslvm_compiler::{Diagnostic, Position, Severity, Source, Span};
use lslvm_vm::{CallSite, Fault, FaultKind, Profile};

use super::text::{Printable, is_unsafe};
use super::{collision, grouped};
use crate::source_file::SourceFile;

/// A long call stack is cut after this many different calls.
const SHOWN_CALLS: usize = 8;

/// A longer line is only named, since drawing it is slow. Second Life takes no longer script.
const SHOWN_LINE_BYTES: usize = 1 << 16;

/// It is drawn with colours, which the stream that it goes to strips where they are unwanted.
pub struct Problem {
    severity: Severity,
    message: String,
    notes: Vec<String>,
    help: Option<String>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self {
            severity: Severity::Error,
            message: message.to_string(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(message: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::new(message) }
    }

    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    pub fn help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    /// With the line of `file` where these bytes of it start.
    pub fn at(&self, file: &SourceFile, bytes: Range<usize>) -> String {
        let span = Span { start: bytes.start as u32, end: bytes.end as u32 };
        self.draw(Some(marked_line(&file.source, file.source.position(span), bytes.len())))
    }

    fn draw(&self, line: Option<Element<'_>>) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let notes = self.notes.iter().map(|note| Level::NOTE.message(Printable(note).to_string()));
        let help = self.help.iter().map(|help| Level::HELP.message(Printable(help).to_string()));
        let group = Group::with_title(level.primary_title(Printable(&self.message).to_string()));
        Renderer::styled().render(&[group.elements(line).elements(notes.chain(help))])
    }
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.draw(None))
    }
}

/// Each is followed by a line break.
pub fn diagnostics(script: &Source, included: &[Source], diagnostics: &[Diagnostic]) -> String {
    let draw = |&Diagnostic { severity, lint, file, span, ref message, ref help }: &Diagnostic| {
        let (file, mut problem) =
            (script.or_included(included, file), Problem { severity, ..Problem::new(message) });
        problem
            .notes
            .extend(lint.map(|lint| format!("`--allow {lint}` switches this warning off")));
        problem.help(help.clone()).draw(Some(marked_line(
            file,
            file.position(span),
            span.range().len(),
        ))) + "\n"
    };
    diagnostics.iter().map(draw).collect::<Vec<_>>().join("\n")
}

/// Its line is shown if it is in one of `files`.
pub fn fault(files: &[Source], script: &str, fault: &Fault) -> String {
    let profile = fault.inquest.as_ref().map_or(Profile::Lso, |inquest| inquest.profile);
    let cause = match &fault.kind {
        FaultKind::Collision(collision) => collision::figures(profile, collision),
        FaultKind::Math => "a division by zero, or one that gives no number".to_owned(),
        FaultKind::InvalidProgram => "the value of `integer *= float` was used".to_owned(),
        FaultKind::Host(_) => "the simulator stops a script for this".to_owned(),
        FaultKind::Backend(reason) => reason.clone(),
    };
    let problem =
        Problem::new(format_args!("{fault} in `{script}`: {cause}")).note(call_stack(fault));
    let problem = match (&fault.kind, &fault.inquest) {
        (FaultKind::Collision(collision), Some(inquest)) => {
            collision::explain(problem, collision, inquest)
        }
        _ => problem,
    };
    let CallSite { file: path, position, .. } = &fault.calls.listed[0];
    problem.draw(position.known_line().map(
        |_| match files.iter().find(|file| file.name() == path) {
            Some(file) => marked_line(file, *position, 0),
            None => place(path, *position),
        },
    ))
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
