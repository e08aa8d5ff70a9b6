//! LSL text to verified IR. Internal to lslvm: nothing here is a stable interface.
//!
//! The modules are the pipeline: `preprocess` expands, `syntax` parses, `check` resolves names and types, `footprint`
//! prices the code as Second Life would, and `lower` produces the [`ir`] that both back ends run.
#![forbid(unsafe_code)]

pub mod builtins;
mod check;
mod diagnostic;
mod footprint;
pub mod geometry;
pub mod ir;
mod lint;
mod lower;
pub mod outline;
mod preprocess;
mod savings;
mod source;
mod syntax;
mod unit;
mod value;
mod vocabulary;

pub use diagnostic::{Diagnostic, Severity, suggest};
pub use footprint::{Footprint, MonoBasis, lso_heap, mono};
pub use geometry::{Rotation, Vector};
pub use lint::{Lint, Lints};
pub use preprocess::{Preprocessor, Resolver, SavedScript, check_define};
pub use savings::Saving;
pub use source::{Line, Position, Source, Span};
pub use syntax::{is_name, string_literals};
pub use value::{Type, Value};
pub use vocabulary::Vocabulary;

use diagnostic::Diagnostics;
use unit::Unit;

/// The longest source accepted, in bytes. Second Life's own limit is 65,536 characters.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// What compiling a script gave.
#[derive(Debug)]
pub struct Compilation {
    /// The script's IR, unless a diagnostic is an error.
    pub module: Option<ir::Verified>,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that the script has included, in the order of their numbers.
    pub included: Vec<Source>,
}

impl From<Result<ir::Verified, Diagnostic>> for Compilation {
    fn from(result: Result<ir::Verified, Diagnostic>) -> Self {
        let diagnostics = result.as_ref().err().cloned().into_iter().collect();
        Self { module: result.ok(), diagnostics, included: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether the IR counts how often each statement runs. A script cannot tell.
    pub counts_visits: bool,
    /// Whether the IR has [probes](ir::Probes), for a debugger or a profiler. A script cannot tell.
    pub has_probes: bool,
    /// Whether to warn where LSO would differ from Mono.
    pub warns_of_lso: bool,
    /// Whether to warn of what is allowed, and is probably not meant.
    pub advises: bool,
    /// The warnings to leave out.
    pub silenced: Lints,
    /// Whether lslvm's own functions exist, beside Second Life's.
    pub extensions: bool,
    /// Whether every file counts as having `#pragma once`.
    pub includes_once: bool,
}

/// Compiles one script that includes nothing.
pub fn compile(source: &Source) -> Compilation {
    compile_with(source, Options::default(), &Vocabulary::default(), Preprocessor::default())
}

pub fn compile_with(
    source: &Source,
    options: Options,
    vocabulary: &Vocabulary,
    preprocessor: Preprocessor<'_>,
) -> Compilation {
    let (module, compilation) = on_unit(source, options, preprocessor, |unit, diagnostics| {
        run_stages(unit, options, vocabulary, diagnostics)
    });
    Compilation { module, ..compilation }
}

/// Only the first stage: the plain LSL that would be compiled, unless a diagnostic is an error.
pub fn preprocess(
    source: &Source,
    options: Options,
    preprocessor: Preprocessor<'_>,
) -> (Option<String>, Compilation) {
    on_unit(source, options, preprocessor, |unit, _| Some(unit.text().to_owned()))
}

/// The changes that would save most under Mono, largest first, unless the script has errors.
pub fn savings(
    source: &Source,
    options: Options,
    vocabulary: &Vocabulary,
    preprocessor: Preprocessor<'_>,
) -> (Option<Vec<Saving>>, Compilation) {
    on_unit(source, options, preprocessor, |unit, _| savings::find(unit, options, vocabulary))
}

/// Reads a value that is written as a global's initialiser would be.
pub fn constant(text: &str) -> Option<Value> {
    // Only a list can hold a value whose type is not known yet.
    let is_list = text.starts_with('[');
    let (open, close) = if is_list { ("", "") } else { ("[", "]") };
    let source = Source::new(format!("list it = {open}{text}{close}; default {{ timer() {{}} }}"));
    match &compile(&source).module?.globals[..] {
        [ir::Global { initial, .. }] if is_list => Some(initial.clone()),
        [ir::Global { initial: Value::List(items), .. }] if items.len() == 1 => {
            items.first().cloned()
        }
        _ => None,
    }
}

fn on_unit<T>(
    script: &Source,
    options: Options,
    preprocessor: Preprocessor<'_>,
    stages: impl FnOnce(Unit<'_>, &mut Diagnostics) -> Option<T>,
) -> (Option<T>, Compilation) {
    let (mut diagnostics, mut included) = (Diagnostics::new(options.silenced), Vec::new());
    let expansion = preprocessor.run(script, options, &mut included, &mut diagnostics);
    let unit = Unit { script, included: &included, expansion: expansion.as_ref() };
    let result = if diagnostics.has_errors() {
        None
    } else {
        diagnostics.within(unit, |it| stages(unit, it))
    };
    (result, Compilation { module: None, diagnostics: diagnostics.into_sorted(), included })
}

fn run_stages(
    source: Unit<'_>,
    options: Options,
    vocabulary: &Vocabulary,
    diagnostics: &mut Diagnostics,
) -> Option<ir::Verified> {
    let script = syntax::parse(source.text(), diagnostics)?;
    let analysis = check::check(&script, options.extensions, vocabulary, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    if options.advises {
        lint::advise(&script, &analysis, diagnostics);
    }
    if options.warns_of_lso {
        lint::compare_with_lso(&script, &analysis, diagnostics);
    }
    let module = lower::lower(&script, &analysis, source, options, diagnostics);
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

/// Runs one level of a recursive pass, on more stack if need be: scripts can nest very deeply.
#[inline]
fn descend<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, level)
}
