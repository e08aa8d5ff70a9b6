//! The account of a line that is not met: what came nearest, and what else happened.

use std::sync::Arc;

use lslvm_world::HappeningKind;

use super::{Player, Stop};
use crate::Problem;
use crate::language::filter::{Filter, Seen};
use crate::wording::{happening_line, shortened};

const SHOWN_HAPPENINGS: usize = 10;
const SHOWN_NEAREST: usize = 3;

/// Only the latest are ranked, since comparing texts is slow.
const RANKED_HAPPENINGS: usize = 1000;

impl Player<'_> {
    /// Adds what has happened in the window to the account of a failure. If there is too much to
    /// show, happenings of `kind` are preferred.
    pub(super) fn unmet(&self, problem: Problem, kind: &str) -> Stop {
        Stop::Unmet(self.with_window(problem, kind, &[]))
    }

    /// Does the same, after the happenings that came nearest to a filter and how each differs.
    pub(super) fn unmatched(&self, mut problem: Problem, filter: &Filter) -> Stop {
        let nearest = self.nearest(filter);
        let entry = |(seen, differences): &(&Arc<Seen>, Vec<String>)| {
            format!("\n{}\n  {}", happening_line(&seen.happening), differences.join("\n  "))
        };
        if !nearest.is_empty() {
            problem = problem
                .note(format!("the nearest:{}", String::from_iter(nearest.iter().map(entry))));
        }
        let shown = Vec::from_iter(nearest.iter().map(|(seen, _)| seen.number));
        Stop::Unmet(self.with_window(problem, filter.kind, &shown))
    }

    /// Those of the filter's kind, and those of another whose text it picks out.
    fn nearest(&self, filter: &Filter) -> Vec<(&Arc<Seen>, Vec<String>)> {
        let wanted = shortened(&filter.pattern.0.replace('*', ""));
        let is_near = |seen: &&Arc<Seen>| {
            let kind = &seen.happening.kind;
            kind.name() == filter.kind
                || !wanted.is_empty() && filter.pattern.matches(&kind.main_text())
        };
        let near = Vec::from_iter(self.shown_window(filter.kind).filter(is_near));
        let latest = &near[near.len().saturating_sub(RANKED_HAPPENINGS)..];
        let mut ranked =
            Vec::from_iter(latest.iter().map(|&seen| (seen, filter.differences(seen))));
        ranked.sort_by_cached_key(|(seen, differences)| {
            let text = seen.happening.kind.main_text();
            let likeness = match filter.pattern.matches(&text) {
                true => 1.0,
                false => strsim::sorensen_dice(&wanted, &shortened(&text)),
            };
            (differences.len(), ((1.0 - likeness) * 1000.0) as u32)
        });
        ranked.truncate(SHOWN_NEAREST);
        ranked
    }

    /// What the window has, but for the happenings of the numbers in `left_out`.
    fn with_window(&self, problem: Problem, kind: &str, left_out: &[u64]) -> Problem {
        let mut shown = Vec::from_iter(self.shown_window(kind));
        shown.retain(|seen| !left_out.contains(&seen.number));
        let more = if shown.len() > SHOWN_HAPPENINGS { ", and more" } else { "" };
        shown.reverse();
        shown.sort_by_key(|seen| seen.happening.kind.name() != kind);
        shown.truncate(SHOWN_HAPPENINGS);
        shown.sort_by_key(|seen| seen.number);
        let lines = String::from_iter(
            shown.iter().map(|seen| format!("\n{}", happening_line(&seen.happening))),
        );
        let also = if left_out.is_empty() { "" } else { " too" };
        match (shown.is_empty(), left_out.is_empty()) {
            (true, true) => problem.note("nothing has happened since the last action or match"),
            (true, false) => problem,
            _ => problem
                .note(format!("since the last action or match, this happened{also}{more}:{lines}")),
        }
    }

    /// Traced happenings would crowd the others out, unless they are asked for.
    fn shown_window(&self, kind: &str) -> impl Iterator<Item = &Arc<Seen>> {
        let shows_traced = self.world.settings.traces || HappeningKind::is_traced(kind);
        let window = self.world.watcher.window();
        window.filter(move |seen| {
            shows_traced || !HappeningKind::is_traced(seen.happening.kind.name())
        })
    }
}
