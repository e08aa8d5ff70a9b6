//! Errors and warnings about a script.

use std::cmp::Ordering;

use crate::Span;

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
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), help: None }
    }
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    reported: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.error_with_help(span, message, None);
    }

    pub fn error_with_help(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) {
        if self.is_full() {
            return;
        }
        self.errors += 1;
        let (message, help) = if self.is_full() {
            ("too many errors; the rest are not shown".to_owned(), None)
        } else {
            (message.into(), help)
        };
        self.reported.push(Diagnostic { severity: Severity::Error, span, message, help });
    }

    pub fn warning(&mut self, span: Span, message: impl Into<String>, help: &str) {
        let (message, help) = match (self.reported.len() - self.errors).cmp(&MAX_WARNINGS) {
            Ordering::Less => (message.into(), Some(help.to_owned())),
            Ordering::Equal => ("too many warnings; the rest are not shown".to_owned(), None),
            Ordering::Greater => return,
        };
        self.reported.push(Diagnostic { severity: Severity::Warning, span, message, help });
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn is_full(&self) -> bool {
        self.errors > MAX_ERRORS
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.reported.sort_by_key(|diagnostic| diagnostic.span.start);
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
