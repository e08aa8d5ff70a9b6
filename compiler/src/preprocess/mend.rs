//! Preprocesses a script that has no directive, if that removes syntax errors.

use super::detect::Sign;
use super::{Outcome, Preprocessor, Run};
use crate::diagnostic::Diagnostics;
use crate::{Lints, Options, Source, syntax};

impl Preprocessor<'_> {
    /// `None` if preprocessing does not help, so that the errors speak of the script as written.
    pub(super) fn mend(
        &mut self,
        script: &Source,
        options: Options,
        signs: &[Sign],
    ) -> Option<Outcome> {
        let errors = syntax_errors(script.text());
        let count = errors.error_count();
        let first = errors.into_sorted().first()?.span;

        let mut run = Run::new(script, &mut self.resolver, options);
        let tokens = run.plain_tokens(self.defines).ok()?;
        // Unused functions are still here: to drop one that holds a mistake is not to mend it.
        if syntax_errors(&run.print(&tokens).ok()?.text).error_count() >= count {
            return None;
        }
        // An earlier sign may be a call of the script's own `switch`.
        let cause = signs.iter().rfind(|sign| sign.span.start <= first.start).or(signs.first())?;
        cause.warn(&mut run.diagnostics);
        Some(run.finish(Ok(tokens)))
    }
}

fn syntax_errors(text: &str) -> Diagnostics {
    let mut errors = Diagnostics::new(Lints::default());
    syntax::parse(text, &mut errors);
    errors
}
