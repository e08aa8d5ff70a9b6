//! Errors and warnings about a script.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use crate::unit::{Origin, Unit};
use crate::{Lint, Lints, Span};

/// Errors past this many are dropped: they mostly follow from the earlier ones.
const MAX_ERRORS: usize = 100;
const MAX_WARNINGS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// One problem: its place, its cause and, where one is known, the way out.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A warning's name.
    pub lint: Option<Lint>,
    /// 0 for the script's own, and then those that it includes.
    pub file: u32,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            lint: None,
            file: 0,
            span,
            message: message.into(),
            help: None,
        }
    }

    pub fn warning(lint: Lint, span: Span, message: impl Into<String>, help: &str) -> Self {
        let help = (!help.is_empty()).then(|| help.into());
        Self { severity: Severity::Warning, lint: Some(lint), help, ..Self::error(span, message) }
    }

    pub(crate) fn at(self, Origin { file, span }: Origin) -> Self {
        Self { file, span, ..self }
    }
}

pub(crate) struct Diagnostics {
    reported: Vec<Diagnostic>,
    errors: usize,
    silenced: Lints,
}

impl Diagnostics {
    pub fn new(silenced: Lints) -> Self {
        Self { reported: Vec::new(), errors: 0, silenced }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.error_with_help(span, message, None);
    }

    pub fn error_with_help(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) {
        self.add(Diagnostic { help, ..Diagnostic::error(span, message) });
    }

    pub fn warning(&mut self, lint: Lint, span: Span, message: impl Into<String>, help: &str) {
        self.add(Diagnostic::warning(lint, span, message, help));
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let (count, most, what) = match diagnostic.lint {
            None => (self.errors, MAX_ERRORS, "errors"),
            Some(lint) if self.silenced.contains(lint) => return,
            Some(_) => (self.reported.len() - self.errors, MAX_WARNINGS, "warnings"),
        };
        let diagnostic = match count.cmp(&most) {
            Ordering::Less => diagnostic,
            Ordering::Equal => Diagnostic {
                message: format!("too many {what}; the rest are not shown"),
                help: None,
                ..diagnostic
            },
            Ordering::Greater => return,
        };
        self.errors += usize::from(diagnostic.lint.is_none());
        self.reported.push(diagnostic);
    }

    /// Runs stages that report places in the unit's text, and takes those back to its files.
    pub fn within<T>(&mut self, unit: Unit<'_>, stages: impl FnOnce(&mut Self) -> T) -> T {
        let (before, result) = (self.reported.len(), stages(self));
        for diagnostic in &mut self.reported[before..] {
            Origin { file: diagnostic.file, span: diagnostic.span } = unit.origin(diagnostic.span);
        }
        result
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn is_full(&self) -> bool {
        self.errors > MAX_ERRORS
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        // A macro can repeat one mistake in one place.
        let mut seen = FxHashSet::default();
        self.reported.retain(|it| seen.insert((it.file, it.span, it.message.clone())));
        self.reported.sort_by_key(|diagnostic| (diagnostic.file, diagnostic.span.start));
        self.reported
    }
}

/// Offers the candidate that is nearest to `typo`, if a slip of the hand could explain it.
pub fn suggest<'a>(typo: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    const LONGEST_COMPARED: usize = 64;
    if typo.len() > LONGEST_COMPARED {
        return None;
    }
    let tolerance = (typo.len() / 3).clamp(1, 4);
    let lowercase = typo.to_ascii_lowercase();
    let (_, nearest) = candidates
        .filter(|candidate| candidate.len().abs_diff(typo.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&lowercase, &name.to_ascii_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance && distance < typo.len())
        .min()?;
    Some(format!("did you mean `{nearest}`?"))
}
