//! Expectations about what happens, and the account of one that is not met.

use std::time::Duration;

use super::{Player, Stop};
use crate::Problem;
use crate::language::step::{Filter, Statement, Step};
use crate::wording::happening_line;

/// A failure shows this many of the things that happened instead.
const SHOWN_HAPPENINGS: usize = 10;

impl Player<'_> {
    /// Starts a new window, for the expectations that come before the next action.
    pub(super) fn open_window(&mut self, coming: &[Step]) {
        let statements = coming.iter().map(|step| &step.statement);
        let until_action = statements.take_while(|it| !matches!(it, Statement::Action(_)));
        self.world.watcher.open(until_action.filter_map(|statement| match statement {
            Statement::Watch { filter, wanted, .. } => Some((filter, *wanted)),
            _ => None,
        }));
    }

    /// Expects a happening within `time`, or with `wanted` false, none for that long.
    pub(super) fn watch(
        &mut self,
        filter: &Filter,
        wanted: bool,
        time: Duration,
    ) -> Result<(), Stop> {
        self.world.watcher.begin(filter, wanted);
        if !wanted {
            self.settle()?;
        }
        self.wait_until(time.into(), |world| world.watcher.has_match())?;
        let Filter { kind, pattern, .. } = filter;
        match (self.world.watcher.end(), wanted) {
            (Some(_), true) => Ok(()),
            (None, false) => self.world.require_origin(filter).map_err(Stop::Unmet),
            (Some(found), false) => {
                let message = format!("expected no {kind} {pattern}, but one came");
                Err(Stop::Unmet(Problem::new(message).note(happening_line(&found))))
            }
            (None, true) => {
                let time = humantime::format_duration(time);
                let message = format!("expected {kind} {pattern} within {time}, but none came");
                let help = self.world.watcher.earlier_match(filter).map(|early| {
                    let seconds = early.time.seconds();
                    format!("one came at {seconds:.2}s, before the last action or match")
                });
                Err(self.unmet(Problem::new(message).help(help), kind))
            }
        }
    }

    /// Adds what has happened in the window to the account of a failure. If there is too much to
    /// show, happenings of `kind` are preferred.
    pub(super) fn unmet(&self, problem: Problem, kind: &str) -> Stop {
        let mut shown: Vec<_> = self.world.watcher.window().rev().collect();
        let is_cut = shown.len() > SHOWN_HAPPENINGS;
        shown.sort_by_key(|(_, happening)| happening.kind.name() != kind);
        shown.truncate(SHOWN_HAPPENINGS);
        shown.sort_by_key(|(number, _)| number);
        let lines: String =
            shown.iter().map(|(_, happening)| format!("\n{}", happening_line(happening))).collect();
        Stop::Unmet(problem.note(if shown.is_empty() {
            "nothing has happened since the last action or match".to_owned()
        } else if is_cut {
            format!("since the last action or match, this happened, and more:{lines}")
        } else {
            format!("since the last action or match, this happened:{lines}")
        }))
    }
}
