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
mod lint;
mod lower;
mod source;
mod syntax;
mod value;
mod vocabulary;

pub use diagnostic::{Diagnostic, Severity, suggest};
pub use footprint::{Footprint, lso_heap, mono_estimate};
pub use geometry::{Rotation, Vector};
pub use source::{Line, Position, Source, Span};
pub use value::{Type, Value};
pub use vocabulary::Vocabulary;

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

impl From<Result<ir::Verified, Diagnostic>> for Compilation {
    fn from(result: Result<ir::Verified, Diagnostic>) -> Self {
        match result {
            Ok(module) => Self { module: Some(module), diagnostics: Vec::new() },
            Err(error) => Self { module: None, diagnostics: vec![error] },
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether the IR counts how often each statement runs. A script cannot tell.
    pub counts_visits: bool,
    /// Whether to warn where LSO would differ from Mono.
    pub warns_of_lso: bool,
    /// Whether lslvm's own functions exist, beside Second Life's.
    pub extensions: bool,
}

/// Compiles one script.
pub fn compile(source: &Source) -> Compilation {
    compile_with(source, Options::default())
}

pub fn compile_with(source: &Source, options: Options) -> Compilation {
    compile_for(source, options, &Vocabulary::default())
}

pub fn compile_for(source: &Source, options: Options, vocabulary: &Vocabulary) -> Compilation {
    let mut diagnostics = Diagnostics::default();
    let module = run_stages(source, options, vocabulary, &mut diagnostics);
    Compilation { module, diagnostics: diagnostics.into_sorted() }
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

fn run_stages(
    source: &Source,
    options: Options,
    vocabulary: &Vocabulary,
    diagnostics: &mut Diagnostics,
) -> Option<ir::Verified> {
    if source.text().len() > MAX_SOURCE_BYTES {
        let message = format!("the script is longer than {MAX_SOURCE_BYTES} bytes");
        diagnostics.error(Span::default(), message);
        return None;
    }
    let script = syntax::parse(source.text(), diagnostics)?;
    let analysis = check::check(&script, options.extensions, vocabulary, diagnostics);
    if diagnostics.has_errors() {
        return None;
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

/// Runs one level of a recursive pass, on more stack if need be: scripts nest without limit.
#[inline]
fn descend<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, level)
}
