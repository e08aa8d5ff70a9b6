//! Standing replies: the actions that `whenever` lines do as happenings come.

use std::sync::Arc;

use super::{Player, Stop};
use crate::language::filter::{Filter, Seen};
use crate::language::pending::{PendingLine, ReadLine};
use crate::language::step::Statement;
use crate::language::trail::Trail;
use crate::language::variables::Variable;
use crate::wording::happening_line;
use crate::{Error, Problem};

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
