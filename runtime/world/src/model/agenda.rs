//! Everything that is due to happen, in order. What is idle has no entry, and costs nothing.

use std::collections::BTreeMap;

use lslvm_animation::ActorId;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize, Serializer};

use super::border::{Border, Portable};
use super::contact::Contact;
use super::event::RaisedEvent;
use super::ids::{AvatarId, ObjectId, PrimId, ScriptId};
use super::key::Key;
use super::mail::Mail;
use super::ticket::Ticket;
use super::time::WorldTime;
use super::validation::Verdict;

/// The bit of a ticket's order that puts scripts' turns after the region's own tasks.
const TURN: u64 = 1 << 63;

/// Something that the scheduler does when its time has come.
#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    /// Gives a script its slice of the frame.
    #[serde(skip)]
    Run(ScriptId),
    /// Queues the delayed answer to a request, for one script.
    Answer(ScriptId, RaisedEvent),
    /// Queues a delayed answer for every script in a prim.
    AnswerPrim(PrimId, RaisedEvent),
    /// Sweeps with a script's sensor.
    Sweep(ScriptId),
    CheckTargets(ScriptId),
    /// Advances an object's motion by a frame.
    Move(ObjectId),
    /// Raises the next stage of a touch or a collision.
    Contact(Box<Contact>),
    /// Tells scripts again of the keys that an avatar holds down.
    RepeatKeys(AvatarId),
    /// Delivers mail.
    Post(PrimId, Box<Mail>),
    /// Gives up on an HTTP request that a script has not answered.
    TimeOut(Key),
    EndAnimation(ActorId, Key),
    Delete(ObjectId),
    /// Puts an object that has been taken off into its owner's inventory.
    Stow(ObjectId),
    /// Moves all that is awake by a frame.
    Physics,
    /// Has a character plan its route again.
    Review(ObjectId),
    /// Offers or applies the damage that waits for an avatar or a root.
    Damage(Key),
}

impl Task {
    /// Its ids need no check, since the scheduler skips a task whose subject has gone.
    fn is_valid(&self) -> bool {
        match self {
            Task::Answer(_, raised) | Task::AnswerPrim(_, raised) => raised.is_valid(),
            Task::Contact(contact) => contact.is_valid(),
            Task::Run(_)
            | Task::Sweep(_)
            | Task::CheckTargets(_)
            | Task::Move(_)
            | Task::RepeatKeys(_)
            | Task::Post(_, _)
            | Task::TimeOut(_)
            | Task::EndAnimation(_, _)
            | Task::Delete(_)
            | Task::Stow(_)
            | Task::Review(_)
            | Task::Damage(_)
            | Task::Physics => true,
        }
    }

    /// Gives `None` if the task stays behind, as it does when its subject does.
    pub fn cross(&self, border: &impl Border) -> Option<Self> {
        Some(match self {
            // Turns and steps are booked afresh on arrival, and requests stay with the region's URLs.
            Task::Run(_) | Task::Physics | Task::TimeOut(_) => return None,
            Task::Answer(script, raised) => {
                Task::Answer(border.script(*script)?, raised.unchanged())
            }
            Task::AnswerPrim(prim, raised) => {
                Task::AnswerPrim(border.prim(*prim)?, raised.unchanged())
            }
            Task::Sweep(script) => Task::Sweep(border.script(*script)?),
            Task::CheckTargets(script) => Task::CheckTargets(border.script(*script)?),
            Task::Move(object) => Task::Move(border.object(*object)?),
            Task::Contact(contact) => Task::Contact(contact.cross(border)?.into()),
            Task::RepeatKeys(avatar) => Task::RepeatKeys(border.traveller(*avatar)?),
            Task::Post(prim, mail) => Task::Post(border.prim(*prim)?, mail.unchanged()),
            Task::EndAnimation(actor, key) => {
                Task::EndAnimation(border.actor(*actor)?, key.unchanged())
            }
            Task::Delete(object) => Task::Delete(border.object(*object)?),
            Task::Review(object) => Task::Review(border.object(*object)?),
            Task::Damage(_) => return None,
            Task::Stow(object) => Task::Stow(border.object(*object)?),
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    /// The scripts' turns are not saved, since they follow from the scripts.
    #[serde(serialize_with = "without_turns")]
    tasks: BTreeMap<Ticket, Task>,
    /// How many of the region's own tasks have ever been booked.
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

    pub fn validate(&self) -> Verdict {
        let Self { tasks, added } = self;
        // A task that is booked from here on must get a ticket that no other has.
        let has_free_tickets =
            *added < TURN / 2 && tasks.keys().all(|ticket| ticket.order <= *added);
        require(has_free_tickets && tasks.values().all(Task::is_valid), "its agenda is impossible")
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
    // MessagePack writes a map's length first, which a filter does not know.
    let saved: Vec<_> = tasks.iter().filter(|(_, task)| !matches!(task, Task::Run(_))).collect();
    serializer.collect_map(saved)
}
