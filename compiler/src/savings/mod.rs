//! Finds the changes that would save a script most memory under Mono.
//!
//! Each proposal is a set of edits to the text. The edited text is compiled and priced again, so a
//! saving is exactly what the model gives, and a change that would not compile is never offered.

mod constants;
mod idioms;
mod names;
mod subject;
mod unused;

use std::cmp::Reverse;

use subject::Subject;

use crate::diagnostic::Diagnostics;
use crate::footprint::mono::Size;
use crate::unit::Unit;
use crate::{Options, Position, Span, Vocabulary, check, syntax};

/// The most proposals of one kind that are priced, since each takes as long as the script is.
const MAX_OF_A_KIND: usize = 12;

/// A change to a script, and what it would save under Mono.
#[derive(Clone, Debug)]
pub struct Saving {
    pub kind: &'static str,
    /// What to do, as a sentence without its capital and full stop.
    pub change: String,
    /// The first place that it touches.
    pub position: Position,
    /// Before code is rounded to its steps, so that savings add up.
    pub bytes: u64,
    /// What this change alone would take off the script's use when it starts.
    pub frees: u64,
}

struct Proposal {
    kind: &'static str,
    change: String,
    /// Each span is replaced by its text. None overlaps another, and the first is the one to show.
    edits: Vec<(Span, String)>,
}

/// Largest first. `None` if the script has errors.
pub(crate) fn find(
    unit: Unit<'_>,
    options: Options,
    vocabulary: &Vocabulary,
) -> Option<Vec<Saving>> {
    let (before, proposals) = with_subject(unit.text(), options, vocabulary, |subject| {
        let kinds = [
            unused::functions,
            unused::variables,
            names::long_names,
            constants::fixed_globals,
            constants::repeated_values,
            constants::long_texts,
            constants::lists_of_text,
            idioms::all,
        ];
        let proposals = Vec::from_iter(kinds.iter().flat_map(|kind| likeliest(kind(subject))));
        (size_of(subject), proposals)
    })?;
    let priced = proposals.into_iter().filter_map(|Proposal { kind, change, edits }| {
        let position = unit.position(edits.first()?.0);
        let after = with_subject(&edited(unit.text(), edits)?, options, vocabulary, size_of)?;
        let bytes = (before.assembly + before.data).checked_sub(after.assembly + after.data)?;
        let frees = before.used().saturating_sub(after.used());
        (bytes > 0).then_some(Saving { kind, change, position, bytes, frees })
    });
    let mut savings = Vec::from_iter(priced);
    savings.sort_by_key(|saving| Reverse(saving.bytes));
    Some(savings)
}

fn with_subject<T>(
    text: &str,
    options: Options,
    vocabulary: &Vocabulary,
    look: impl FnOnce(&Subject<'_>) -> T,
) -> Option<T> {
    let mut diagnostics = Diagnostics::new(options.silenced);
    let script = syntax::parse(text, &mut diagnostics)?;
    let analysis = check::check(&script, options.extensions, vocabulary, &mut diagnostics);
    (!diagnostics.has_errors())
        .then(|| look(&Subject { text, script: &script, analysis: &analysis }))
}

fn size_of(subject: &Subject<'_>) -> Size {
    Size::of(subject.script, subject.analysis)
}

/// Those that replace most text.
fn likeliest(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    let replaced =
        |it: &Proposal| it.edits.iter().map(|(span, _)| span.range().len()).sum::<usize>();
    proposals.sort_by_cached_key(|proposal| Reverse(replaced(proposal)));
    proposals.truncate(MAX_OF_A_KIND);
    proposals
}

fn edited(text: &str, mut edits: Vec<(Span, String)>) -> Option<String> {
    edits.sort_by_key(|&(span, _)| span);
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in edits {
        result.extend([text.get(done..span.range().start)?, &replacement]);
        done = span.range().end;
    }
    Some(result + &text[done..])
}

/// Such as "`a`, `b` and 7 more".
fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 3;
    let mut parts = Vec::from_iter(names.iter().take(SHOWN).map(|name| format!("`{name}`")));
    parts.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    match &parts[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}
