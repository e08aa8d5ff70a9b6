//! Standing replies: the actions that `whenever` lines do as happenings come.

use std::sync::Arc;

use super::{Player, Stop};
use crate::language::filter::{Filter, Seen};
use crate::language::pending::{PendingLine, ReadLine};
use crate::language::step::Statement;
use crate::language::trail::Trail;
use crate::language::variables::Variable;
use crate::wording::happening_line;
use crate::{Error, Problem, Warning};

pub(super) struct Reply {
    pub filter: Filter,
    pub capture: Option<String>,
    pub action: PendingLine,
    pub trail: Trail,
}

impl Player<'_> {
    /// Does a reply at once. The line that is being played goes on as if it had not been done.
    pub(super) fn reply(&mut self, reply: &Reply, seen: &Arc<Seen>) -> Result<(), Error> {
        let focus = self.world.regions.focus;
        let done = self.do_reply(reply, seen);
        self.world.regions.focus = focus;
        let cause = || format!("it was to answer {}", happening_line(&seen.happening));
        match done {
            Ok(()) | Err(Stop::TimeUp) => Ok(()),
            Err(Stop::Unmet(problem)) => {
                Err(Error::Unmet(reply.trail.locate(problem.note(cause()))))
            }
            Err(Stop::Error(error)) => {
                Err(reply.trail.locate_error(&*self.world.project.files, error))
            }
        }
    }

    /// Does the actions that an observer has for this moment, and gives whether there were any.
    /// One that cannot be done is no failure of the scene.
    pub(super) fn interject(&mut self) -> Result<bool, Error> {
        let Some(lines) = self.observers.iter_mut().find_map(|it| it.interjection(self.world))
        else {
            return Ok(false);
        };
        let focus = self.world.regions.focus;
        for step in &lines.steps {
            let Statement::Action(action) = &step.statement else { continue };
            self.world.focus_on(action.subject());
            let problems = match self.carry_out(action) {
                Ok(()) | Err(Stop::TimeUp) => Vec::new(),
                Err(Stop::Unmet(problem)) => vec![problem],
                Err(Stop::Error(error)) => error.problems(),
            };
            self.warn(problems.into_iter().map(Warning::Other))?;
        }
        self.world.regions.focus = focus;
        Ok(true)
    }

    fn do_reply(&mut self, reply: &Reply, seen: &Seen) -> Result<(), Stop> {
        let captured = |name| (name, Variable::Captured(reply.filter.capture(seen).into()));
        let capture = reply.capture.clone().map(captured);
        let ReadLine { statement, text } = self.world.read_pending(&reply.action, capture)?;
        let action = match statement {
            Statement::Action(action) if !action.takes_time() => action,
            _ => {
                return Err(
                    Problem::new(format_args!("`{text}` is no action that takes no time")).into()
                );
            }
        };
        let now = self.world.now();
        self.tell(|observer| observer.action(now, reply.trail.line_number(), &text))?;
        self.world.focus_on(action.subject());
        self.carry_out(&action)
    }
}
