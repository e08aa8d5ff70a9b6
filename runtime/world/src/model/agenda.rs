//! Everything that is due to happen, in order. What is idle has no entry, and costs nothing.

use std::collections::BTreeMap;

use lslvm_animation::ActorId;
use serde::{Deserialize, Serialize, Serializer};

use crate::event::Raised;
use crate::library::{Contact, Mail};
use crate::region::ObjectId;
use crate::{AvatarId, Key, PrimId, ScriptId, WorldTime};

/// The bit of a ticket's order that puts scripts after the region's own tasks.
const TURN: u64 = 1 << 63;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    /// Gives a script its slice of the frame.
    #[serde(skip)]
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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub time: WorldTime,
    order: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    /// The scripts' turns are not saved, since they follow from the scripts.
    #[serde(serialize_with = "without_turns")]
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
        self.insert(time, rank | TURN, Task::Run(script))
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

    pub fn tasks(&self) -> impl Iterator<Item = (Ticket, &Task)> {
        self.tasks.iter().map(|(&ticket, task)| (ticket, task))
    }

    /// Whether a task that is booked now gets a ticket of its own.
    pub fn is_sound(&self) -> bool {
        self.added < TURN / 2 && self.tasks.keys().all(|ticket| ticket.order <= self.added)
    }

    fn insert(&mut self, time: WorldTime, order: u64, task: Task) -> Ticket {
        let ticket = Ticket { time: time.next_frame(), order };
        self.tasks.insert(ticket, task);
        ticket
    }
}

fn without_turns<S: Serializer>(
    tasks: &BTreeMap<Ticket, Task>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map(Vec::from_iter(tasks.iter().filter(|(_, task)| !matches!(task, Task::Run(_)))))
}
