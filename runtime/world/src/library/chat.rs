//! What scripts say.

use super::{Call, bindings};
use crate::{ChatRange, HappeningKind};

const CHAT_BYTES: usize = 1024;
const INSTANT_MESSAGE_BYTES: usize = 1023;

/// The start of `text`, cut between characters.
fn cut(text: &str, bytes: usize) -> String {
    text[..text.floor_char_boundary(bytes)].to_owned()
}

fn chat(call: &mut Call<'_>, range: ChatRange, channel: i32, text: &str) {
    call.report(HappeningKind::Chat { channel, range, text: cut(text, CHAT_BYTES) });
}

fn whisper(call: &mut Call<'_>, channel: i32, text: &str) {
    chat(call, ChatRange::Whisper, channel, text);
}

fn say(call: &mut Call<'_>, channel: i32, text: &str) {
    chat(call, ChatRange::Say, channel, text);
}

fn shout(call: &mut Call<'_>, channel: i32, text: &str) {
    chat(call, ChatRange::Shout, channel, text);
}

/// Speaks to the whole region, on any channel but the public one.
fn region_say(call: &mut Call<'_>, channel: i32, text: &str) {
    match channel {
        0 => {
            call.report(HappeningKind::ScriptError("Cannot use llRegionSay() on channel 0.".into()))
        }
        _ => chat(call, ChatRange::Region, channel, text),
    }
}

/// Nobody listens yet, so the target does not matter.
fn region_say_to(call: &mut Call<'_>, _target: &str, channel: i32, text: &str) {
    chat(call, ChatRange::Direct, channel, text);
}

fn owner_say(call: &mut Call<'_>, text: &str) {
    call.report(HappeningKind::OwnerSay(cut(text, CHAT_BYTES)));
}

fn instant_message(call: &mut Call<'_>, avatar: &str, text: &str) {
    let (avatar, text) = (avatar.to_owned(), cut(text, INSTANT_MESSAGE_BYTES));
    call.report(HappeningKind::InstantMessage { avatar, text });
}

bindings! {
    llWhisper => whisper(Integer, Text),
    llSay => say(Integer, Text),
    llShout => shout(Integer, Text),
    llRegionSay => region_say(Integer, Text),
    llRegionSayTo => region_say_to(Text, Integer, Text),
    llOwnerSay => owner_say(Text),
    llInstantMessage => instant_message(Text, Text),
}
