//! Delivering e-mail to prims.

use lslvm_compiler::builtins::Event;

use super::events;
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::{PrimId, ScriptId};
use crate::model::mail::Mail;
use crate::model::region::RegionState;
use crate::model::time::WorldTime;
use crate::model::values::values;

const DELIVERY_TIME: WorldTime = WorldTime::frames(2 * 45);
const MAILBOX_SIZE: usize = 100;

/// Books the delivery of mail that one prim has sent to another.
pub(crate) fn dispatch(region: &mut RegionState, to: PrimId, mail: Mail) {
    region.agenda.book(mail.sent.after(DELIVERY_TIME), Task::Post(to, mail.into()));
}

/// Puts mail in a prim's mailbox, where it waits until a script asks for it. A full mailbox drops
/// it.
pub(crate) fn post(region: &mut RegionState, prim: PrimId, mail: Mail) {
    if let Some(prim) =
        region.population.prims.get_mut(prim).filter(|prim| prim.mail.len() < MAILBOX_SIZE)
    {
        prim.mail.push_back(mail);
    }
}

/// Raises `email` for the oldest mail that matches. An empty sender or subject matches any.
pub(crate) fn fetch_next(region: &mut RegionState, script: ScriptId, from: &str, subject: &str) {
    let fits = |wanted: &str, actual: &str| wanted.is_empty() || wanted == actual;
    let prim = region[script].prim;
    let mailbox = &mut region[prim].mail;
    let index =
        mailbox.iter().position(|mail| fits(from, &mail.from) && fits(subject, &mail.subject));
    let Some(mail) = index.and_then(|index| mailbox.remove(index)) else { return };
    let time = mail.sent.timestamp().as_second().to_string();
    let arguments = values![time, mail.from, mail.subject, mail.body, mailbox.len()];
    events::raise(region, script, &RaisedEvent::new(Event::EMAIL, arguments));
}
