//! E-mail. What is addressed to a prim reaches it; the rest is only reported.

use super::prelude::*;
use crate::model::mail::Mail;
use crate::systems::mail;

/// A prim's address is its key, followed by this.
const DOMAIN: &str = "@lsl.secondlife.com";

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
    mail::dispatch(call.region, addressee, mail);
}

/// Only the owner can be reached. Linden Lab has withdrawn mail to the creator.
fn send_to_target(call: &mut Call<'_>, target: i32, subject: &str, text: &str) {
    if target == TARGETED_EMAIL_OBJECT_OWNER {
        let to = call.region[call.owner()].label();
        call.report(HappeningKind::Email { to, subject: subject.into(), text: text.into() });
    }
}

bindings! { call;
    llEmail(to, subject, text) => send(call, to, subject, text),
    llTargetedEmail(target, subject, text) => send_to_target(call, target, subject, text),
    llGetNextEmail(from, subject) => mail::fetch_next(call.region, call.script, from, subject),
}
