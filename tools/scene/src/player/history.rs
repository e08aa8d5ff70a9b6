//! The happenings that are kept for lines to look back at, in bounded memory.

use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;

use lslvm_world::HappeningKind;

use crate::language::filter::Seen;

/// Enough for the account of a failure.
const USUAL_COUNT: usize = 1000;

/// For a scene whose lines need all that has happened.
pub const MOST_COUNT: usize = 200_000;
pub const MOST_BYTES: usize = 64 << 20;

/// Traced happenings are kept apart, so that tracing pushes no others out.
#[derive(Clone, Default)]
pub struct History {
    ordinary: Log,
    traced: Log,
    pub keeps_all: bool,
}

#[derive(Clone, Default)]
struct Log {
    entries: VecDeque<Arc<Seen>>,
    bytes: usize,
    /// Every happening of this number or more is there.
    whole_from: u64,
}

impl History {
    pub fn push(&mut self, seen: Arc<Seen>) {
        let is_traced = HappeningKind::is_traced(seen.happening.kind.name());
        let log = if is_traced { &mut self.traced } else { &mut self.ordinary };
        let most = if self.keeps_all { MOST_COUNT } else { USUAL_COUNT };
        log.bytes += weight(&seen);
        log.entries.push_back(seen);
        while log.entries.len() > most || log.bytes > MOST_BYTES {
            let oldest = log.entries.pop_front().expect("an empty log is within its limits");
            (log.bytes, log.whole_from) = (log.bytes - weight(&oldest), oldest.number + 1);
        }
    }

    /// What is kept of the happenings from this number on, oldest first.
    pub fn since(&self, number: u64) -> impl Iterator<Item = &Arc<Seen>> {
        let [mut ordinary, mut traced] = [&self.ordinary, &self.traced].map(|log| {
            log.entries.range(log.entries.partition_point(|seen| seen.number < number)..).peekable()
        });
        iter::from_fn(move || {
            let next_ordinary = ordinary.peek().map_or(u64::MAX, |seen| seen.number);
            traced.next_if(|seen| seen.number < next_ordinary).or_else(|| ordinary.next())
        })
    }

    /// Whether every happening of this kind from this number on is kept.
    pub fn is_whole(&self, kind: &str, number: u64) -> bool {
        let log = if HappeningKind::is_traced(kind) { &self.traced } else { &self.ordinary };
        log.whole_from <= number
    }
}

/// The bytes of the texts that a script can make long.
fn weight(seen: &Seen) -> usize {
    match &seen.happening.kind {
        HappeningKind::LinkMessage { text, key, .. } => text.len() + key.len(),
        HappeningKind::HttpRequest { url, body, .. } => url.len() + body.len(),
        HappeningKind::Setting { value, .. } | HappeningKind::Show { value, .. } => value.len(),
        HappeningKind::Fault(_) | HappeningKind::Sound { .. } | HappeningKind::Money { .. } => 0,
        other => other.main_text().len(),
    }
}
