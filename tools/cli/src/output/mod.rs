//! Everything that the command prints. Results go to standard output, and the rest to standard
//! error.

pub mod collision;
pub mod json;
mod printer;
pub mod problems;
mod progress;
pub mod text;

use std::fmt::Display;
use std::io::Write;

use lslvm_scene::Problem;
pub use printer::Printer;
pub use progress::ClipProgress;

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn note(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Like [`note`], but it writes nothing for empty text.
pub fn note_all(text: &str) {
    if !text.is_empty() {
        note(text);
    }
}

/// Draws an error or a warning on standard error.
pub fn report(problem: Problem) {
    note(problems::draw(&problem));
}

/// Whether standard output may have colours.
pub fn is_coloured() -> bool {
    anstream::stdout().current_choice() == anstream::ColorChoice::AlwaysAnsi
}
