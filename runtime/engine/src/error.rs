//! What can go wrong: before a script runs, and while it does.

use std::fmt;

use lslvm_compiler::{Severity, Source};
use lslvm_vm::DoesNotFit;
use lslvm_vm::stored::Unloadable;
use lslvm_world::Refusal;

use crate::internal::CrossingError;

/// Why something could not be done. Its text names the place and the cause, and may be reworded.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A script, a scene or a `prim.toml` has errors. [`Error::diagnostics`] lists them.
    Compile,
    /// A script's code and globals are too large for its budget.
    DoesNotFit,
    /// A file cannot be read, or bytes are damaged, of another kind, or from a newer release.
    Unreadable,
    /// A script calls a function that the engine does not define with those types.
    Unlinked,
    /// The back end is not built in, or does not work on this machine.
    Backend,
    /// An argument is wrong, or what was asked cannot be done just now.
    Refused,
    /// The scripts did not do as a scene expects.
    Unmet,
}

/// An error or a warning about a script's source. It is shown as `file:line:column: error: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the script from compiling.
    pub is_error: bool,
    /// A warning's name, such as `unused-variable`.
    pub name: Option<&'static str>,
    /// The name of the source that it is in.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The cause.
    pub message: String,
    /// The way out, where one is known.
    pub help: Option<String>,
}

/// A run-time error, which has stopped its script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// `Math Error`, `Stack-Heap Collision`, or the text that a host gave.
    pub error: String,
    /// The calls, innermost first, and then the handler. Past 100 calls, the outer ones are left out.
    pub stack: Vec<StackFrame>,
}

/// Where one call was when its script faulted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackFrame {
    /// The function's name, or the event's.
    pub function: String,
    /// The name of its source; empty if the script was stripped.
    pub file: String,
    /// From 1; `None` if the script was stripped.
    pub line: Option<u32>,
}

impl Error {
    /// What kind of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// For [`ErrorKind::Compile`], the errors and the warnings. For [`ErrorKind::Unmet`], the line
    /// of the scene, if one has failed.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), diagnostics: Vec::new() }
    }

    pub(crate) fn with_diagnostics(self, diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..self }
    }

    pub(crate) fn refused(message: impl ToString) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub(crate) fn of_refusal(refusal: Refusal) -> Self {
        Self::refused(refusal)
    }

    pub(crate) fn of_crossing(error: CrossingError) -> Self {
        match error {
            CrossingError::Refused(refusal) => Self::refused(refusal),
            CrossingError::Unloadable(cause) => Self::unloadable("the traveller", cause),
        }
    }

    pub(crate) fn of_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        let errors: Vec<_> =
            diagnostics.iter().filter(|it| it.is_error).map(Diagnostic::to_string).collect();
        Self { kind: ErrorKind::Compile, message: errors.join("\n"), diagnostics }
    }

    pub(crate) fn too_large(script: &str, cause: DoesNotFit) -> Self {
        Self::new(ErrorKind::DoesNotFit, format_args!("`{script}` does not fit: {cause}"))
    }

    pub(crate) fn unloadable(what: &str, cause: Unloadable) -> Self {
        let kind = match cause {
            Unloadable::Unlinked(_) => ErrorKind::Unlinked,
            Unloadable::Backend(_) => ErrorKind::Backend,
            _ => ErrorKind::Unreadable,
        };
        Self::new(kind, format_args!("cannot load {what}: {cause}"))
    }
}

impl Diagnostic {
    pub(crate) fn of(source: &Source, diagnostic: lslvm_compiler::Diagnostic) -> Self {
        let lslvm_compiler::Diagnostic { severity, lint, span, message, help, .. } = diagnostic;
        let position = source.position(span);
        Self {
            is_error: severity == Severity::Error,
            name: lint.map(Into::into),
            file: source.name().into(),
            line: position.line,
            column: position.column,
            message,
            help,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { is_error, file, line, column, message, help, .. } = self;
        let severity = if *is_error { "error" } else { "warning" };
        write!(formatter, "{file}:{line}:{column}: {severity}: {message}")?;
        help.iter().try_for_each(|help| write!(formatter, " ({help})"))
    }
}

impl Fault {
    pub(crate) fn of(fault: &lslvm_vm::Fault) -> Self {
        let frame = |call: &lslvm_vm::CallSite| StackFrame {
            function: call.function.clone(),
            file: call.file.clone(),
            line: call.position.known_line(),
        };
        let error = match &fault.kind {
            lslvm_vm::FaultKind::Backend(reason) => format!("{fault}: {reason}"),
            _ => fault.to_string(),
        };
        Self { error, stack: fault.calls.listed.iter().map(frame).collect() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.error)?;
        let Some(StackFrame { function, file, line }) = self.stack.first() else { return Ok(()) };
        write!(formatter, " in {function}")?;
        line.iter().try_for_each(|line| write!(formatter, ", at {file}:{line}"))
    }
}

impl std::error::Error for Fault {}
