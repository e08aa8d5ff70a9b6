//! Firestorm's preprocessor. `docs/preprocessor.md` is its manual.
//!
//! In: a script, and a way to find what it includes. Out: plain LSL, with each token's origin.
//! The stages work on tokens: `directives` reads the files, `expand` replaces macros, `lazy_lists`
//! and `switches` rewrite their syntax, `prune` drops what is unused, and `print` writes the text.
//! A script that uses none of this is left as it is: `detect` and `mend` decide that.

mod condition;
mod detect;
mod directives;
mod expand;
mod lazy_lists;
mod macros;
mod mend;
mod odd_quotes;
mod pasted;
mod portability;
mod print;
mod prune;
mod saved;
mod stale;
mod switches;
mod tokens;

use std::rc::Rc;

use detect::Need;
use directives::OpenFile;
use expand::Context;
use macros::Macro;
pub use macros::check_define;
use rustc_hash::{FxHashMap, FxHashSet};
pub use saved::SavedScript;
use tokens::{Kind, Symbol, Symbols, Token};

use crate::diagnostic::Diagnostics;
use crate::unit::{Expansion, Origin};
use crate::{Diagnostic, Lint, MAX_SOURCE_BYTES, Options, Source, Span};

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

/// One pass over a script. Some passes are only trials, so each keeps what it finds to itself.
struct Run<'a, 'r> {
    script: &'a Source,
    resolver: &'a mut Option<Resolver<'r>>,
    options: Options,
    included: Vec<Source>,
    diagnostics: Diagnostics,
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
    /// The files that are not to be included again.
    once: FxHashSet<u32>,
    /// Whether an included file that Firestorm has saved stands for its source.
    decodes: bool,
    /// The files that have been replaced by their source in that way.
    decoded: FxHashSet<u32>,
    /// Whether the run has ended for want of a file, or of a value that only Firestorm knew.
    lacks_input: bool,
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
        mut self,
        script: &Source,
        options: Options,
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
        if !options.silenced.contains(Lint::StaleSource) {
            stale::warn(script, &mut self.resolver, diagnostics);
        }
        let outcome = match detect::need(script.text(), &self, diagnostics) {
            Need::Certain => Some(self.expand(script, options)),
            Need::Possible(signs) => self.mend(script, options, &signs),
            Need::None => None,
        };
        let Some(outcome) = outcome else {
            pasted::warn(script.text(), 0, diagnostics);
            return None;
        };
        *included = outcome.included;
        outcome.warnings.into_sorted().into_iter().for_each(|warning| diagnostics.add(warning));
        outcome.expansion.map_err(|error| diagnostics.add(*error)).ok()
    }

    /// A file that Firestorm has saved is complete without what its source includes. So if some of
    /// that is absent, the generated half is included in place of the source.
    fn expand(&mut self, script: &Source, options: Options) -> Outcome {
        let mut run = Run::new(script, &mut self.resolver, options);
        let tokens = run.plain_tokens(self.defines);
        let (Err(absence), Some(at)) = (&tokens, run.include_of_incomplete_source()) else {
            return run.finish(tokens);
        };
        let help = "the generated half of each file that Firestorm has saved is included in place \
                    of its source, so their macros are missing";
        let warning = Diagnostic::warning(Lint::StaleSource, at.span, &absence.message, help);
        let mut run = Run { decodes: false, ..Run::new(script, &mut self.resolver, options) };
        run.diagnostics.add(warning);
        let tokens = run.plain_tokens(self.defines);
        run.finish(tokens)
    }
}

/// What a [`Run`] leaves.
struct Outcome {
    expansion: Attempt<Expansion>,
    included: Vec<Source>,
    warnings: Diagnostics,
}

impl<'a, 'r> Run<'a, 'r> {
    fn new(script: &'a Source, resolver: &'a mut Option<Resolver<'r>>, options: Options) -> Self {
        Self {
            script,
            resolver,
            options,
            included: Vec::new(),
            diagnostics: Diagnostics::new(options.silenced),
            symbols: Symbols::default(),
            macros: FxHashMap::default(),
            open: Vec::new(),
            contexts: Vec::new(),
            lexed: Vec::new(),
            resolved: FxHashMap::default(),
            numbers: FxHashMap::default(),
            once: FxHashSet::default(),
            decodes: true,
            decoded: FxHashSet::default(),
            lacks_input: false,
            active: FxHashSet::default(),
            depth: 0,
            counter: 0,
            tokens_spent: 0,
            bytes_spent: 0,
        }
    }

    /// The stages that give plain LSL, with what is unused still in it.
    fn plain_tokens(&mut self, defines: &[String]) -> Attempt<Vec<Token>> {
        self.predefine(defines)?;
        self.open_script()?;
        let mut tokens = Vec::new();
        while let Some(token) = self.next_expanded()? {
            if token.kind == Kind::Character {
                // LSL has no such constant: it skips the quotes, and reads what is between them.
                let text = self.text(token).to_owned();
                let parts = self.symbols.lex_at(&text, token.origin);
                tokens.extend(self.expand_alone(&parts, token.origin)?);
            } else {
                tokens.push(token);
            }
        }
        // Second Life would skip them.
        tokens.retain(|token| !token.is_stray());
        let tokens = self.rewrite_lazy_lists(tokens)?;
        self.rewrite_switches(tokens)
    }

    /// The stages that follow [`Self::plain_tokens`].
    fn finish(mut self, tokens: Attempt<Vec<Token>>) -> Outcome {
        let expansion = tokens.and_then(|tokens| {
            let kept = prune::unused(&tokens, &self.symbols);
            self.warn_of_trigraphs(&kept);
            self.print(&kept)
        });
        Outcome { expansion, included: self.included, warnings: self.diagnostics }
    }

    fn text(&self, token: Token) -> &str {
        self.symbols.text(token.symbol)
    }

    fn file(&self, number: u32) -> &Source {
        self.script.or_included(&self.included, number)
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
