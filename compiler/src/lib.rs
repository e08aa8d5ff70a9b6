//! LSL text to verified IR. Internal to lslvm: nothing here is a stable interface.
//!
//! The modules are the pipeline: `syntax` parses, `check` resolves names and types, `footprint`
//! prices the code as Second Life would, and `lower` produces the [`ir`] that both back ends run.
#![forbid(unsafe_code)]

pub mod builtins;
mod check;
mod diagnostic;
mod footprint;
pub mod geometry;
pub mod ir;
mod lower;
mod source;
mod syntax;
mod value;

pub use diagnostic::{Diagnostic, Severity};
pub use footprint::{Footprint, lso_heap};
pub use geometry::{Rotation, Vector};
pub use source::{Position, Source, Span};
pub use value::{Type, Value};

use diagnostic::Diagnostics;

/// The longest source accepted, in bytes. Second Life's own limit is 65,536 characters.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// What compiling a script gave.
#[derive(Debug)]
pub struct Compilation {
    /// The script's IR, unless a diagnostic is an error.
    pub module: Option<ir::Verified>,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
}

/// Compiles one script.
pub fn compile(source: &Source) -> Compilation {
    let mut diagnostics = Diagnostics::default();
    let module = run_stages(source, &mut diagnostics);
    Compilation { module, diagnostics: diagnostics.into_sorted() }
}

fn run_stages(source: &Source, diagnostics: &mut Diagnostics) -> Option<ir::Verified> {
    if source.text().len() > MAX_SOURCE_BYTES {
        let message = format!("the script is longer than {MAX_SOURCE_BYTES} bytes");
        diagnostics.error(Span::default(), message);
        return None;
    }
    let script = syntax::parse(source.text(), diagnostics)?;
    let analysis = check::check(&script, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    let module = lower::lower(&script, &analysis, source, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    module
        .verify()
        .inspect_err(|error| {
            diagnostics.error(Span::default(), format!("internal compiler error: {error}"));
        })
        .ok()
}

/// Runs one level of a recursive pass, on more stack if need be: scripts nest without limit.
#[inline]
fn descend<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, level)
}
