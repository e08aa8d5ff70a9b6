//! Everything that the command prints. Results go to standard output, and the rest to standard
//! error.

pub mod json;
mod reports;
pub mod text;

use std::fmt::Display;
use std::io::Write;

pub use reports::{diagnostics, error, fault, warning};

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn note(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// A number with its thousands separated.
pub fn grouped(number: impl Into<u64>) -> impl Display {
    indicatif::HumanCount(number.into())
}
