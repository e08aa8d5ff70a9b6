//! Where a line is, and the includes and loops by which a scene has come to it.

use std::sync::Arc;

use crate::files::with_suggestion;
use crate::{Error, Files, Place, Problem};

#[derive(Clone, Default)]
pub struct Trail {
    /// `None` for a line that was never text.
    pub place: Option<Place>,
    pub(super) through: Option<Arc<Passage>>,
}

/// An `include` line, or one turn of a loop.
pub(super) struct Passage {
    /// Such as "included from".
    pub how: String,
    pub line: Trail,
}

impl Trail {
    pub fn line_number(&self) -> u32 {
        self.place.as_ref().map_or(0, |place| place.position().line)
    }

    /// Gives a problem this place, unless it has one, and a note for each passage.
    pub fn locate(&self, mut problem: Problem) -> Problem {
        if problem.place.is_some() {
            return problem;
        }
        problem.place = self.place.clone();
        let mut through = &self.through;
        while let Some(Passage { how, line }) = through.as_deref() {
            let file = line.place.as_ref().map_or("", |place| place.file.name());
            problem = problem.note(format_args!("{how} {file}:{}", line.line_number()));
            through = &line.through;
        }
        problem
    }

    /// A file that cannot be read is a mistake in the line that names it.
    pub fn locate_error(&self, files: &dyn Files, error: Error) -> Error {
        match error {
            Error::Unreadable { .. } if self.place.is_some() => {
                Error::Mistake(self.locate(with_suggestion(files, &error)))
            }
            Error::Mistake(problem) => Error::Mistake(self.locate(problem)),
            _ => error,
        }
    }
}
