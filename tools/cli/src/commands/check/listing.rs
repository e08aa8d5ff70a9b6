//! Diagnostics for programs to read: as JSON, or a line each.

use std::io::{self, Write};

use lslvm_compiler::Severity;
use lslvm_scene::wording::Printable;
use lslvm_scene::{Place, Problem};
use serde_json::{Value, json};

use crate::options::CheckFormat;

pub fn as_json(problems: &[Problem]) -> Value {
    let listed = problems.iter().map(|problem| {
        let [start, end] =
            [Place::position, Place::end].map(|side| problem.place.as_ref().map(side));
        json!({
            "severity": severity(problem),
            "line": start.map(|position| position.line),
            "column": start.map(|position| position.column),
            "end_line": end.map(|position| position.line),
            "end_column": end.map(|position| position.column),
            "message": problem.message,
            "help": problem.help,
            "file": problem.place.as_ref().map(|place| place.file.name()),
            "name": problem.lint.map(<&str>::from),
        })
    });
    listed.collect()
}

/// A problem that has no place is put at the start of `file`.
pub fn write(
    format: CheckFormat,
    file: &str,
    problems: &[Problem],
    out: &mut dyn Write,
) -> io::Result<()> {
    for problem in problems {
        let (place, severity) = (problem.place.as_ref(), severity(problem));
        let file = Printable(place.map_or(file, |place| place.file.name())).to_string();
        let [(line, column), (end_line, end_column)] = [Place::position, Place::end]
            .map(|side| place.map(side).map_or((1, 1), |it| (it.line, it.column)));
        let help = problem.help.iter().map(|help| format!(" ({help})"));
        let name = problem.lint.iter().map(|lint| format!(" [{lint}]"));
        let message = Printable(&String::from_iter(
            [problem.message.clone()].into_iter().chain(help).chain(name),
        ))
        .to_string();
        match format {
            CheckFormat::Short => {
                let text = format!("{file}:{line}:{column}: {severity}: {message}");
                writeln!(out, "{}", text.replace('\n', " "))?
            }
            CheckFormat::Github => {
                let escaped = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
                let file = escaped(&file).replace(':', "%3A").replace(',', "%2C");
                let range =
                    format!("line={line},col={column},endLine={end_line},endColumn={end_column}");
                writeln!(out, "::{severity} file={file},{range}::{}", escaped(&message))?
            }
        }
    }
    out.flush()
}

fn severity(problem: &Problem) -> &'static str {
    if problem.severity == Severity::Error { "error" } else { "warning" }
}
