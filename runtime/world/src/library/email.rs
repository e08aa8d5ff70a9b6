//! E-mail. What is addressed to a prim reaches it; the rest is only reported.

use super::prelude::*;

const DOMAIN: &str = "@lsl.secondlife.com";
const DELIVERY_TIME: WorldTime = WorldTime::frames(2 * 45);
const MAILBOX_SIZE: usize = 100;
const MAIL_BYTES: usize = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mail {
    pub from: String,
    pub subject: String,
    pub body: String,
    sent: WorldTime,
}

impl Mail {
    pub fn new(from: &str, subject: &str, body: &str, sent: WorldTime) -> Self {
        let subject = cut(subject, MAIL_BYTES);
        let body = cut(body, MAIL_BYTES - subject.len());
        Self { from: from.into(), subject: subject.into(), body: body.into(), sent }
    }
}

impl Region {
    /// The mail waits until a script of the prim asks for it. A full mailbox drops it.
    pub fn post(&mut self, prim: PrimId, mail: Mail) {
        if let Some(prim) = self.prims.get_mut(prim).filter(|prim| prim.mail.len() < MAILBOX_SIZE) {
            prim.mail.push_back(mail);
        }
    }
}

fn send(call: &mut Call<'_>, to: &str, subject: &str, text: &str) {
    call.report(HappeningKind::Email { to: to.into(), subject: subject.into(), text: text.into() });
    let addressee = to.strip_suffix(DOMAIN).and_then(|key| call.region.prim_with(Key::parse(key)));
    let Some(addressee) = addressee else { return };
    let (region, Vec3 { x, y, z }) = (&*call.region, call.placement().position.floor());
    let body = format!(
        "Object-Name: {}\nRegion: {}\nLocal-Position: ({x}, {y}, {z})\n\n{text}",
        region[call.prim].name,
        region.land.address(),
    );
    let mail = Mail::new(&format!("{}{DOMAIN}", region[call.prim].key), subject, &body, region.now);
    call.region.agenda.book(mail.sent.after(DELIVERY_TIME), Task::Post(addressee, mail.into()));
}

/// An empty sender or subject matches any.
fn next(call: &mut Call<'_>, from: &str, subject: &str) -> Option<()> {
    let fits = |wanted: &str, actual: &str| wanted.is_empty() || wanted == actual;
    let mailbox = &mut call.prim().mail;
    let index = mailbox.iter().position(|it| fits(from, &it.from) && fits(subject, &it.subject))?;
    let (mail, left) = (mailbox.remove(index)?, mailbox.len());
    let time = mail.sent.timestamp().as_second().to_string();
    call.raise(Event::EMAIL, values![time, mail.from, mail.subject, mail.body, left]);
    Some(())
}

bindings! { call;
    llEmail(to, subject, text) => send(call, to, subject, text),
    llGetNextEmail(from, subject) => next(call, from, subject),
}
