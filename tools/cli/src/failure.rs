//! The ways in which a command fails, and their exit statuses.

use std::io;
use std::sync::Arc;

use lslvm_scene::files::{Disk, with_suggestion};
use lslvm_scene::{Error, Problem};

use crate::output::{self, problems};

/// The exit status when a script does not compile, does not fit, faults, or fails an expectation.
pub const SCRIPT_FAILED: u8 = 1;
/// The exit status for wrong usage, and for input that cannot be used.
pub const UNUSABLE: u8 = 2;

#[derive(Clone, Debug)]
pub enum Failure {
    /// `text` is ready to show, and is empty if it has been shown already.
    Described { status: u8, text: String },
    /// Standard output cannot be written, so there is no point in going on.
    Output(Arc<io::Error>),
}

impl Failure {
    /// A compile error, a fault or an unmet expectation, which has been shown already.
    pub const SCRIPT: Self = Self::reported(SCRIPT_FAILED);

    pub const fn reported(status: u8) -> Self {
        Self::Described { status, text: String::new() }
    }

    /// The scripts have failed.
    pub fn failed(problem: Problem) -> Self {
        Self::Described { status: SCRIPT_FAILED, text: problems::draw(&problem) }
    }

    /// The input cannot be used.
    pub fn unusable(problem: Problem) -> Self {
        Self::Described { status: UNUSABLE, text: problems::draw(&problem) }
    }

    /// Both, with the worse status.
    pub fn and(self, other: Self) -> Self {
        let text = format!("{}\n\n{}", self.describe(), other.describe()).trim().to_owned();
        Self::Described { status: self.status().max(other.status()), text }
    }

    pub fn status(&self) -> u8 {
        match self {
            Self::Described { status, .. } => *status,
            Self::Output(cause) if is_closed_pipe(cause) => 0,
            Self::Output(_) => UNUSABLE,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Described { text, .. } => text.trim_end().to_owned(),
            Self::Output(cause) if is_closed_pipe(cause) => String::new(),
            Self::Output(cause) => {
                problems::draw(&Problem::new(format_args!("cannot write the output: {cause}")))
            }
        }
    }

    pub fn report(&self) {
        output::note_all(&self.describe());
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause.into())
    }
}

/// Draws the error, and names the options that bear on it.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let failed = |text| Self::Described { status: SCRIPT_FAILED, text };
        match error {
            Error::Compile(diagnostics) => failed(problems::diagnostics(&diagnostics)),
            Error::Unexpected { happening, sources } => {
                failed(problems::unexpected(&happening, &sources))
            }
            Error::Unmet(problem) => Self::failed(problem),
            Error::OutOfTime(place) => Self::failed(
                Problem::new("the time that `--for` gives ran out before this line").at(place),
            ),
            Error::Unsimulated(functions) => {
                let called = functions.join(", ");
                Self::failed(Problem::new(format!(
                    "--strict refuses unsimulated functions: {called}"
                )))
            }
            Error::TooLarge { ref cause, .. } => {
                let help = "`--memory` chooses the budget, and `--memory-limit` sets its size, \
                    unless a `prim.toml` does";
                let mut problem = Problem::new(&error).help(Some(help.into()));
                let range = cause.profile.range(cause.basis, cause.size, cause.size);
                problem
                    .notes
                    .extend(range.filter(output::text::is_wide).map(output::text::estimate));
                Self::failed(problem)
            }
            Error::Mistake(problem) => Self::unusable(problem),
            Error::BadClip { .. }
            | Error::Unreadable { .. }
            | Error::Unwritable { .. }
            | Error::NoJit(_) => Self::unusable(with_suggestion(&Disk, &error)),
            Error::Observer(cause) => cause.into(),
            Error::Several(errors) => {
                errors.into_iter().map(Self::from).fold(Self::reported(0), Self::and)
            }
        }
    }
}

/// A reader that has gone away, as `head` does, is no failure of ours.
fn is_closed_pipe(cause: &io::Error) -> bool {
    cause.kind() == io::ErrorKind::BrokenPipe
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
