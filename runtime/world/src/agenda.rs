//! Everything that is due to happen, in order. What is idle has no entry, and costs nothing.

use std::collections::BTreeMap;

use lslvm_animation::ActorId;

use crate::event::Raised;
use crate::library::{Contact, Mail};
use crate::region::ObjectId;
use crate::{AvatarId, Key, PrimId, ScriptId, WorldTime};

pub(crate) enum Task {
    /// Gives a script its slice of the frame.
    Run(ScriptId),
    /// An answer that takes time, for one script.
    Answer(ScriptId, Raised),
    /// Likewise, for every script in a prim.
    AnswerPrim(PrimId, Raised),
    Sweep(ScriptId),
    CheckTargets(ScriptId),
    Move(ObjectId),
    Contact(Box<Contact>),
    RepeatKeys(AvatarId),
    Post(PrimId, Box<Mail>),
    /// Gives up on a request that a script has not answered.
    TimeOut(Key),
    EndAnimation(ActorId, Key),
    Delete(ObjectId),
    Stow(ObjectId),
}

/// A task's place in the agenda, by which it can be cancelled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket {
    pub time: WorldTime,
    order: u64,
}

#[derive(Default)]
pub(crate) struct Agenda {
    tasks: BTreeMap<Ticket, Task>,
    added: u64,
}

impl Agenda {
    /// Books a task of the region's own. In a frame these come first, in the order of booking.
    pub fn book(&mut self, time: WorldTime, task: Task) -> Ticket {
        self.added += 1;
        self.insert(time, self.added, task)
    }

    /// Books a script's turn. No two scripts may have the same `rank`.
    pub fn book_turn(&mut self, time: WorldTime, rank: u64, script: ScriptId) -> Ticket {
        self.insert(time, rank | 1 << 63, Task::Run(script))
    }

    pub fn cancel(&mut self, ticket: Option<Ticket>) {
        if let Some(ticket) = ticket {
            self.tasks.remove(&ticket);
        }
    }

    pub fn next_time(&self) -> Option<WorldTime> {
        self.tasks.first_key_value().map(|(ticket, _)| ticket.time)
    }

    pub fn pop(&mut self) -> Option<Task> {
        self.tasks.pop_first().map(|(_, task)| task)
    }

    fn insert(&mut self, time: WorldTime, order: u64, task: Task) -> Ticket {
        let ticket = Ticket { time: time.next_frame(), order };
        self.tasks.insert(ticket, task);
        ticket
    }
}
