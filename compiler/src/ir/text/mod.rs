//! The IR as text. `docs/ir.md` is its manual.
//!
//! Compiled scripts and saved state hold their code in this form, so text that has once been
//! accepted keeps its meaning. Printing a verified module and reading it back gives the same one.

mod cursor;
mod instructions;
mod names;
mod parse;
mod print;

pub use parse::parse;

/// Whether `run` gives this name a meaning that an import would hide.
pub(crate) fn is_routine(name: &str) -> bool {
    names::ROUTINES.iter().any(|&(known, _)| known == name)
}
