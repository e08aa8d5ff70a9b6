//! Speaking and listening.

use super::prelude::*;
use crate::model::chat::ListenFilter;
use crate::model::happening::ChatRange;
use crate::systems::chat;
use crate::systems::chat::{Audience, CHAT_BYTES, TYPED_BYTES};

fn say(call: &mut Call<'_>, range: ChatRange, channel: i32, text: &str) {
    chat::script_says(call.region, call.script, range, channel, text);
}

fn region_say(call: &mut Call<'_>, channel: i32, text: &str) -> Attempt {
    if channel == 0 {
        return Err("Cannot use llRegionSay() on channel 0.".into());
    }
    say(call, ChatRange::Region, channel, text);
    Ok(())
}

/// It carries nothing on the debug channel.
fn region_say_to(call: &mut Call<'_>, target: Key, channel: i32, text: &str) {
    if channel == DEBUG_CHANNEL {
        return;
    }
    let (text, avatar) = (cut(text, CHAT_BYTES), call.avatar(target).map(|avatar| avatar.label()));
    call.report(HappeningKind::Chat {
        channel,
        range: ChatRange::Direct,
        text: text.into(),
        avatar,
    });
    if let Some(target) = call.region.thing(target) {
        chat::speak(call.region, Thing::Prim(call.prim), Audience::Only(target), channel, text);
    }
}

/// The line is lost unless the owner is in the region.
fn owner_say(call: &mut Call<'_>, text: &str) {
    if call.region[call.owner()].present {
        call.report(HappeningKind::OwnerSay { text: cut(text, CHAT_BYTES).into() });
    }
}

fn instant_message(call: &mut Call<'_>, to: Key, text: &str) -> Attempt {
    if to.is_null() {
        return Err("Invalid Key passed to instant message.".into());
    }
    let (avatar, text) = (call.region.label_for_key(to), cut(text, TYPED_BYTES).into());
    call.report(HappeningKind::InstantMessage { avatar, text });
    Ok(())
}

fn listen(call: &mut Call<'_>, channel: i32, name: &str, key: Key, text: &str) -> Reply {
    let filter = ListenFilter { channel, name: name.into(), key, text: text.into() };
    match chat::open_listen(call.region, call.script, filter) {
        Some(handle) => Reply::Value(handle.into_value()),
        None => Reply::Fault("Too Many Listens".into()),
    }
}

fn listen_control(call: &mut Call<'_>, handle: i32, active: bool) -> Option<()> {
    call.run_state().listens.iter_mut().find(|listen| listen.handle == handle)?.active = active;
    Some(())
}

bindings! { call;
    llWhisper(channel, text) => say(call, ChatRange::Whisper, channel, text),
    llSay(channel, text) => say(call, ChatRange::Say, channel, text),
    llShout(channel, text) => say(call, ChatRange::Shout, channel, text),
    llRegionSay(channel, text) => region_say(call, channel, text),
    llRegionSayTo(target, channel, text) => region_say_to(call, target, channel, text),
    llOwnerSay(text) => owner_say(call, text),
    llInstantMessage(avatar, text) => instant_message(call, avatar, text),
    llListen(channel, name, key, text) => listen(call, channel, name, key, text),
    llListenControl(handle, active) => listen_control(call, handle, active),
    llListenRemove(handle: i32) =>
        chat::close_listens(call.region, call.script, |each| each == handle),
}
