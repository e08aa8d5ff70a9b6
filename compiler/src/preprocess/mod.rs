//! Firestorm's preprocessor. `docs/preprocessor.md` is its manual.
//!
//! In: a script, and a way to find what it includes. Out: plain LSL, with each token's origin.
//! The stages work on tokens: `directives` reads the files, `expand` replaces macros, `lazy_lists`
//! and `switches` rewrite their syntax, `prune` drops what is unused, and `print` writes the text.
//! A script that uses none of this is left as it is.

mod condition;
mod detect;
mod directives;
mod expand;
mod lazy_lists;
mod macros;
mod pasted;
mod print;
mod prune;
mod switches;
mod tokens;

use std::rc::Rc;

use directives::OpenFile;
use expand::Context;
use macros::Macro;
pub use macros::check_define;
use rustc_hash::{FxHashMap, FxHashSet};
use tokens::{Symbol, Symbols, Token};

use crate::diagnostic::Diagnostics;
use crate::unit::{Expansion, Origin};
use crate::{Diagnostic, MAX_SOURCE_BYTES, Source, Span};

/// Tokens that may be read, copied and made in all. It bounds time and memory, whatever macros do.
const MAX_TOKENS: usize = 20_000_000;

/// Finds the file that an `#include` names. It is given that name, and that of the file which has
/// the directive. An error says why there is none. Files of one name are taken to be the same.
pub type Resolver<'a> = &'a mut dyn FnMut(&str, &str) -> Result<Source, String>;

#[derive(Default)]
pub struct Preprocessor<'a> {
    /// Without one, `#include` is an error.
    pub resolver: Option<Resolver<'a>>,
    /// Each is `NAME`, which stands for 1, or `NAME=TEXT`.
    pub defines: &'a [String],
    /// Whether even a script that shows no need of it is preprocessed.
    pub is_forced: bool,
}

/// An error ends preprocessing, since all that follows would be misread.
type Attempt<T = ()> = Result<T, Box<Diagnostic>>;

struct Run<'a, 'r> {
    script: &'a Source,
    included: &'a mut Vec<Source>,
    resolver: Option<Resolver<'r>>,
    diagnostics: &'a mut Diagnostics,
    symbols: Symbols,
    macros: FxHashMap<Symbol, Rc<Macro>>,
    /// The files that are being read, innermost last. `contexts` has the same order.
    open: Vec<OpenFile>,
    contexts: Vec<Context>,
    /// Each file's tokens, by its number.
    lexed: Vec<Rc<[Token]>>,
    /// Each included file's number, by the file that includes it and the name in the directive.
    resolved: FxHashMap<(u32, String), u32>,
    /// Each included file's number, by its own name.
    numbers: FxHashMap<String, u32>,
    /// The files that have said `#pragma once`.
    once: FxHashSet<u32>,
    /// The macros that are being expanded, and so do not expand again.
    active: FxHashSet<Symbol>,
    /// How many arguments are being expanded, one inside another.
    depth: usize,
    counter: u32,
    tokens_spent: usize,
    bytes_spent: usize,
}

impl Preprocessor<'_> {
    /// `None` if the script is to be compiled as it is, or if there is an error.
    pub(crate) fn run(
        self,
        script: &Source,
        included: &mut Vec<Source>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Expansion> {
        if script.text().len() > MAX_SOURCE_BYTES {
            diagnostics.error(
                Span::default(),
                format!("the script is longer than {MAX_SOURCE_BYTES} bytes"),
            );
            return None;
        }
        if !detect::needs_preprocessing(script.text(), &self, diagnostics) {
            pasted::warn(script.text(), 0, diagnostics);
            return None;
        }
        let mut run = Run {
            script,
            included,
            resolver: self.resolver,
            diagnostics,
            symbols: Symbols::default(),
            macros: FxHashMap::default(),
            open: Vec::new(),
            contexts: Vec::new(),
            lexed: Vec::new(),
            resolved: FxHashMap::default(),
            numbers: FxHashMap::default(),
            once: FxHashSet::default(),
            active: FxHashSet::default(),
            depth: 0,
            counter: 0,
            tokens_spent: 0,
            bytes_spent: 0,
        };
        run.all_stages(self.defines).map_err(|error| diagnostics.add(*error)).ok()
    }
}

impl Run<'_, '_> {
    fn all_stages(&mut self, defines: &[String]) -> Attempt<Expansion> {
        self.predefine(defines)?;
        self.open_script()?;
        let mut tokens = Vec::new();
        while let Some(token) = self.next_expanded()? {
            // Second Life would skip them.
            tokens.extend(Some(token).filter(|token| !token.is_stray()));
        }
        let tokens = self.rewrite_lazy_lists(tokens)?;
        let tokens = self.rewrite_switches(tokens)?;
        self.print(&prune::unused(&tokens, &self.symbols))
    }

    fn text(&self, token: Token) -> &str {
        self.symbols.text(token.symbol)
    }

    fn file(&self, number: u32) -> &Source {
        self.script.or_included(self.included, number)
    }

    fn spend(&mut self, tokens: usize, at: Origin) -> Attempt {
        self.tokens_spent += tokens;
        require(self.tokens_spent <= MAX_TOKENS, at, || {
            format!("preprocessing takes more than {MAX_TOKENS} tokens")
        })
    }

    /// Counts text that is included, or that `#` and `##` make, against the limit.
    fn spend_bytes(&mut self, bytes: usize, at: Origin) -> Attempt {
        const MOST: usize = 4 * MAX_SOURCE_BYTES;
        self.bytes_spent += bytes;
        require(self.bytes_spent <= MOST, at, || {
            format!("preprocessing takes more than {MOST} bytes of text")
        })
    }
}

fn error(at: Origin, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(at.span, message).at(at))
}

fn require<M: Into<String>>(holds: bool, at: Origin, otherwise: impl FnOnce() -> M) -> Attempt {
    if holds { Ok(()) } else { Err(error(at, otherwise())) }
}
