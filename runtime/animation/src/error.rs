//! Why a file cannot be used.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}{cause}")]
pub struct Error {
    pub place: Place,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// From 1.
    Line(usize),
    /// From 0.
    Byte(usize),
    Whole,
}

impl Place {
    pub(crate) fn error(self, cause: impl ToString) -> Error {
        Error { place: self, cause: cause.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Line(line) => write!(formatter, "line {line}: "),
            Place::Byte(offset) => write!(formatter, "byte {offset}: "),
            Place::Whole => Ok(()),
        }
    }
}
