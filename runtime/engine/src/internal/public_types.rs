//! Opens and makes the public types, for the parts of the API that other crates of lslvm provide.
//!
//! These are functions, and not methods, so that they never appear among a type's own.

use lslvm_compiler::Source;
use lslvm_vm::Profile;

use super::Pipeline;
use crate::{Backend, Budget, Diagnostic, Engine, Error, ErrorKind, Happening, Region};

/// An engine's pipeline, and the macros that it defines.
pub fn open_engine(engine: &Engine) -> (&Pipeline, &[String]) {
    (&engine.pipeline, &engine.defines)
}

/// A budget's prices, and its limit.
pub fn open_budget(budget: Budget) -> (Profile, u32) {
    (budget.profile, budget.limit)
}

pub fn region(region: lslvm_world::Region, pipeline: Pipeline, backend: Backend) -> Region {
    Region::new(region, pipeline, backend)
}

pub fn happening(happening: lslvm_world::Happening) -> Happening {
    Happening(happening)
}

pub fn diagnostic(source: &Source, diagnostic: lslvm_compiler::Diagnostic) -> Diagnostic {
    Diagnostic::of(source, diagnostic)
}

pub fn error(kind: ErrorKind, message: impl ToString, diagnostics: Vec<Diagnostic>) -> Error {
    Error::new(kind, message).with_diagnostics(diagnostics)
}
