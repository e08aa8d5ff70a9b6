//! Everything that the command prints. Results go to standard output, and the rest to standard
//! error.

pub mod collision;
pub mod json;
mod printer;
mod reports;
pub mod text;

use std::fmt::Display;
use std::io::Write;

pub use printer::Printer;
pub use reports::{Problem, diagnostics, fault};

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn note(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Likewise, for text that may be empty.
pub fn note_all(text: &str) {
    if !text.is_empty() {
        note(text);
    }
}

/// Whether standard output may have colours.
pub fn is_coloured() -> bool {
    anstream::stdout().current_choice() == anstream::ColorChoice::AlwaysAnsi
}

/// A number with its thousands separated.
pub fn grouped(number: impl Into<u64>) -> impl Display {
    indicatif::HumanCount(number.into())
}
