//! Errors and warnings about a place in a file, as data for the caller to render.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use lslvm_compiler::{Diagnostic, Lint, Position, Severity, Source, Span};

/// One error or warning: its cause and, where they are known, its place and the way out.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    /// A compiler's warning has a name.
    pub lint: Option<Lint>,
    pub message: String,
    pub place: Option<Place>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

/// A range of bytes in a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<Source>,
    pub span: Span,
}

/// The compiler's errors and warnings about one script, with the files that they point into.
#[derive(Clone, Debug)]
pub struct Diagnostics {
    pub list: Vec<Diagnostic>,
    /// The script, and then what it includes, in the order of the files' numbers.
    pub files: Vec<Arc<Source>>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self {
            severity: Severity::Error,
            lint: None,
            message: message.to_string(),
            place: None,
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(message: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::new(message) }
    }

    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    pub fn note(mut self, note: impl Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    pub fn help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }
}

impl Place {
    pub fn new(file: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { file: file.clone(), span: Span { start: bytes.start as u32, end: bytes.end as u32 } }
    }

    /// The line and the column where it starts.
    pub fn position(&self) -> Position {
        self.file.position(self.span)
    }

    /// Those just after its end.
    pub fn end(&self) -> Position {
        self.file.position(Span { start: self.span.end, ..self.span })
    }
}

impl Diagnostics {
    /// The file that one of the list points into.
    pub fn file_of(&self, diagnostic: &Diagnostic) -> &Arc<Source> {
        &self.files[diagnostic.file as usize]
    }

    /// One of the list, with its place.
    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let place = Place { file: self.file_of(diagnostic).clone(), span: diagnostic.span };
        let problem = Problem::new(&diagnostic.message).at(place).help(diagnostic.help.clone());
        Problem { severity: diagnostic.severity, lint: diagnostic.lint, ..problem }
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.list.iter().map(|diagnostic| self.problem(diagnostic)).collect()
    }
}
