//! What can go wrong in reading a project or playing a scene.

use std::io;
use std::path::Path;
use std::sync::Arc;

use lslvm_compiler::{Severity, Source};
use lslvm_engine::internal::Unrunnable;
use lslvm_vm::DoesNotFit;
use lslvm_vm::stored::Unloadable;
use lslvm_world::Happening;

use crate::wording::happening_line;
use crate::{Diagnostics, Place, Problem};

/// Its text is plain and brief. The command draws the same data with the lines of source.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A script has errors.
    #[error("{}", plain_errors(.0))]
    Compile(Diagnostics),
    /// A scene, a `prim.toml` or a request cannot be used as it is written.
    #[error("{}", plain(.0))]
    Mistake(Problem),
    /// The scripts did not do as a line of the scene expects, or needs.
    #[error("{}", plain(.0))]
    Unmet(Problem),
    /// The world's time limit came before this line.
    #[error("{}", plain(&Problem::new("the time ran out before this line").at(.0.clone())))]
    OutOfTime(Option<Place>),
    /// A fault or a script error that no line has expected. `sources` has the scripts' text.
    #[error("{}", happening_line(.happening))]
    Unexpected { happening: Box<Happening>, sources: Vec<Arc<Source>> },
    /// A strict world's scripts have called these.
    #[error("unsimulated functions were called: {}", .0.join(", "))]
    Unsimulated(Vec<&'static str>),
    #[error("`{file}` does not fit: {cause}")]
    TooLarge { file: String, cause: DoesNotFit },
    #[error("cannot use `{file}`: {cause}")]
    BadClip { file: String, cause: lslvm_animation::Error },
    #[error("cannot read `{file}`: {cause}")]
    Unreadable { file: String, cause: io::Error },
    #[error("cannot write `{file}`: {cause}")]
    Unwritable { file: String, cause: io::Error },
    #[error("cannot use the JIT: {0}")]
    NoJit(String),
    /// An observer could not write what it was told.
    #[error("cannot write the output: {0}")]
    Observer(io::Error),
    /// Two or more, so that one run reports them all.
    #[error("{}", .0.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<Error>),
}

/// Something that the user should know of, and that stops nothing.
#[derive(Clone, Debug)]
pub enum Warning {
    /// The compiler's, about one file.
    Compiler(Diagnostics),
    Other(Problem),
}

impl Warning {
    pub fn problems(&self) -> Vec<Problem> {
        match self {
            Warning::Compiler(diagnostics) => diagnostics.problems(),
            Warning::Other(problem) => vec![problem.clone()],
        }
    }
}

impl Error {
    /// Each thing that is wrong, with its place if it has one.
    pub fn problems(&self) -> Vec<Problem> {
        match self {
            Error::Compile(diagnostics) => diagnostics.problems(),
            Error::Mistake(problem) => vec![problem.clone()],
            Error::Several(errors) => errors.iter().flat_map(Error::problems).collect(),
            other => vec![Problem::new(other)],
        }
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

    pub fn unrunnable(file: &str, cause: Unrunnable) -> Self {
        match cause {
            Unrunnable::Unlinked(cause) => Self::unloadable(file.as_ref(), cause),
            Unrunnable::TooLarge(cause) => Self::TooLarge { file: file.into(), cause },
        }
    }

    /// Fails with all of `errors`, if there are any.
    pub fn if_any(errors: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut errors = Vec::from_iter(errors);
        match errors.len() {
            0 => Ok(()),
            1 => Err(errors.remove(0)),
            _ => Err(Self::Several(errors)),
        }
    }
}

/// `file:line:column: message (help)`, and then a line for each note.
pub(crate) fn plain(Problem { message, place, notes, help, .. }: &Problem) -> String {
    let place = place.iter().map(|place| format!("{}:{}: ", place.file.name(), place.position()));
    let help = help.iter().map(|help| format!(" ({help})"));
    let notes = notes.iter().map(|note| format!("\n{note}"));
    place.chain([message.clone()]).chain(help).chain(notes).collect()
}

fn plain_errors(diagnostics: &Diagnostics) -> String {
    let errors = diagnostics.list.iter().filter(|found| found.severity == Severity::Error);
    errors.map(|error| plain(&diagnostics.problem(error))).collect::<Vec<_>>().join("\n")
}
