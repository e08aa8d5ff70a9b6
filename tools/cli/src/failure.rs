//! The ways in which a command fails, and their exit statuses.

use std::io;
use std::path::Path;

use lslvm_vm::DoesNotFit;
use lslvm_vm::stored::Unloadable;

use crate::output::{self, Problem};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// `text` is ready to show, and is empty if it has been shown already.
    #[error("{text}")]
    Described { status: u8, text: String },
    #[error("`{file}` does not fit: {cause}")]
    TooLarge { file: String, cause: DoesNotFit },
    #[error("cannot read `{file}`: {cause}")]
    Unreadable { file: String, cause: io::Error },
    #[error("cannot write `{file}`: {cause}")]
    Unwritable { file: String, cause: io::Error },
    #[error("cannot use the JIT: {0}")]
    NoJit(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    /// A compile error, a fault or an unmet expectation, which has been shown already.
    pub const SCRIPT: Self = Self::reported(1);

    pub const fn reported(status: u8) -> Self {
        Self::Described { status, text: String::new() }
    }

    /// The scripts have failed.
    pub fn failed(text: impl ToString) -> Self {
        Self::Described { status: 1, text: text.to_string() }
    }

    /// The input cannot be used.
    pub fn unusable(text: impl ToString) -> Self {
        Self::Described { status: 2, text: text.to_string() }
    }

    pub fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::Unreadable { file: path.display().to_string(), cause }
    }

    pub fn unwritable(path: &Path, cause: io::Error) -> Self {
        Self::Unwritable { file: path.display().to_string(), cause }
    }

    pub fn unloadable(path: &Path, cause: Unloadable) -> Self {
        match cause {
            Unloadable::Backend(reason) => Self::NoJit(reason),
            _ => Self::unreadable(path, io::Error::other(cause)),
        }
    }

    pub fn bad_clip(file: &str, error: &lslvm_animation::Error) -> Self {
        Self::unusable(Problem::new(format_args!("cannot use `{file}`: {error}")))
    }

    pub fn unsimulated<'a>(functions: impl Iterator<Item = &'a str>) -> Self {
        let called = functions.collect::<Vec<_>>().join(", ");
        Self::failed(Problem::new(format_args!("--strict refuses unsimulated functions: {called}")))
    }

    /// Both, with the worse status.
    pub fn and(self, other: Self) -> Self {
        let text = format!("{}\n\n{}", self.describe(), other.describe()).trim().to_owned();
        Self::Described { status: self.status().max(other.status()), text }
    }

    pub fn status(&self) -> u8 {
        match self {
            Failure::Described { status, .. } => *status,
            Failure::TooLarge { .. } => 1,
            _ if self.is_closed_pipe() => 0,
            _ => 2,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Failure::Described { text, .. } => text.trim_end().to_owned(),
            _ if self.is_closed_pipe() => String::new(),
            Failure::TooLarge { cause: DoesNotFit { profile, size, .. }, .. } => {
                let help = "`--memory` chooses the budget, and `--memory-limit` sets its size";
                let range = profile.range(*size, *size).map(output::text::estimate);
                range
                    .into_iter()
                    .fold(Problem::new(self), Problem::note)
                    .help(Some(help.into()))
                    .to_string()
            }
            _ => Problem::new(self).to_string(),
        }
    }

    pub fn report(&self) {
        output::note_all(&self.describe());
    }

    fn is_closed_pipe(&self) -> bool {
        matches!(self, Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// Does `work` for every item, even after one fails, and fails as the worst did.
pub fn for_each<T>(
    items: &[T],
    mut work: impl FnMut(&T) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut worst = 0;
    for item in items {
        match work(item) {
            Ok(()) => {}
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Err(failure) => {
                failure.report();
                worst = worst.max(failure.status());
            }
        }
    }
    if worst == 0 { Ok(()) } else { Err(Failure::reported(worst)) }
}
