//! Speaking and listening.

use super::prelude::*;
use crate::ChatRange;
use crate::throttle::{Passage, Rate};

pub(super) const WHISPER_RANGE: f32 = 10.0;
pub(super) const SAY_RANGE: f32 = 20.0;
pub(super) const SHOUT_RANGE: f32 = 100.0;

pub(super) const CHAT_BYTES: usize = 1024;
const TYPED_BYTES: usize = 1023;
/// What a viewer sends on a negative channel travels as a dialog's reply.
pub(super) const REPLY_BYTES: usize = 254;

const FEW_LISTENERS: usize = 16;
const MAX_LISTENS: usize = 65;

/// For the two channels that viewers show. Second Life counts by owner; counting by object keeps
/// one flood from silencing a whole scene.
const PUBLIC_RATE: Rate = Rate { times: 200, seconds: 10.0 };

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listen {
    handle: i32,
    filter: Filter,
    active: bool,
}

/// What is empty or null matches anything.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Filter {
    channel: i32,
    name: Box<str>,
    key: Key,
    text: Box<str>,
}

#[derive(Clone, Copy)]
pub(super) enum Audience {
    /// So many metres from a place.
    Within(f32, Vec3),
    Everyone,
    /// A prim, or an avatar's attachments.
    Only(Thing),
}

impl ChatRange {
    fn audience(self, from: Vec3) -> Audience {
        match self {
            ChatRange::Whisper => Audience::Within(WHISPER_RANGE, from),
            ChatRange::Say => Audience::Within(SAY_RANGE, from),
            ChatRange::Shout => Audience::Within(SHOUT_RANGE, from),
            ChatRange::Region | ChatRange::Direct => Audience::Everyone,
        }
    }
}

impl Region {
    pub fn say(&mut self, avatar: AvatarId, range: ChatRange, channel: i32, text: &str) {
        let speaker = Thing::Avatar(avatar);
        let text = cut(text, if channel < 0 { REPLY_BYTES } else { TYPED_BYTES });
        self.speak(speaker, range.audience(self.position_of(speaker)), channel, text);
    }

    /// Raises `listen` once in each script that hears.
    pub(super) fn speak(&mut self, speaker: Thing, audience: Audience, channel: i32, text: &str) {
        let Some(listeners) = self.listeners.get(&channel) else { return };
        let (name, key) = (self.name_of(speaker), self.key_of(speaker));
        let passes = |Listen { filter, active, .. }: &Listen| {
            *active
                && filter.channel == channel
                && (filter.name.is_empty() || *filter.name == *name)
                && (filter.key.is_null() || filter.key == key)
                && (filter.text.is_empty() || *filter.text == *text)
        };
        let hears = |&script: &ScriptId| {
            let prim = self[script].prim;
            speaker != Thing::Prim(prim)
                && !self[script].frozen
                && self.is_in(audience, prim, channel)
                && self[script].life.listens.iter().any(passes)
        };
        let hearers: Vec<_> = match self.objects_for(audience, listeners.len()) {
            Some(objects) => {
                objects.into_iter().flat_map(|it| self.scripts_in(it)).filter(hears).collect()
            }
            None => listeners.iter().copied().filter(hears).collect(),
        };
        if hearers.is_empty() {
            return;
        }
        let raised = Raised::new(Event::LISTEN, values![channel, name, key, text]);
        hearers.into_iter().for_each(|script| self.raise(script, &raised));
    }

    /// For a script that has come with its listens open.
    pub(crate) fn register_listens(&mut self, script: ScriptId) {
        for listen in &self.scripts[script].life.listens {
            self.listeners.entry(listen.filter.channel).or_default().insert(script);
        }
    }

    pub(super) fn close_listens(&mut self, script: ScriptId, closing: impl Fn(i32) -> bool) {
        let listens = &mut self.scripts[script].life.listens;
        let closed: Vec<_> = listens.extract_if(.., |listen| closing(listen.handle)).collect();
        for channel in closed.into_iter().map(|listen| listen.filter.channel) {
            if listens.iter().all(|listen| listen.filter.channel != channel)
                && let Some(listeners) = self.listeners.get_mut(&channel)
                && listeners.remove(&script)
                && listeners.is_empty()
            {
                self.listeners.remove(&channel);
            }
        }
    }

    /// The objects that an audience is in, unless asking so many listeners is quicker.
    fn objects_for(&self, audience: Audience, listeners: usize) -> Option<Vec<ObjectId>> {
        match audience {
            _ if listeners <= FEW_LISTENERS => None,
            Audience::Everyone => None,
            Audience::Only(Thing::Prim(prim)) => Some(vec![self[prim].object]),
            Audience::Only(Thing::Avatar(avatar)) => Some(self[avatar].attachments.clone()),
            Audience::Within(range, from) => (self.crowding(from, range) < listeners).then(|| {
                let near = self
                    .avatars
                    .keys()
                    .filter(|&it| self.avatar_position(it).distance(from) <= range);
                let worn = near.flat_map(|avatar| &self[avatar].attachments).copied();
                self.objects_within(from, range).chain(worn).collect()
            }),
        }
    }

    /// A whole object hears from where its root is.
    fn is_in(&self, audience: Audience, prim: PrimId, channel: i32) -> bool {
        match audience {
            Audience::Within(range, from) => {
                self.root_placement(self[prim].object).position.distance(from) <= range
            }
            Audience::Everyone => true,
            Audience::Only(Thing::Prim(target)) => target == prim,
            Audience::Only(Thing::Avatar(avatar)) => {
                channel != 0 && self.object_of(prim).wearer() == Some(avatar)
            }
        }
    }
}

fn chat(call: &mut Call<'_>, range: ChatRange, channel: i32, text: &str) {
    if (channel == 0 || channel == DEBUG_CHANNEL) && !may_speak_in_public(call) {
        return;
    }
    let text = cut(text, CHAT_BYTES);
    call.report(HappeningKind::Chat { channel, range, text: text.into(), avatar: None });
    let audience = range.audience(call.placement().position);
    call.region.speak(Thing::Prim(call.prim), audience, channel, text);
}

fn may_speak_in_public(call: &mut Call<'_>) -> bool {
    let now = call.region.now;
    let passage = call.object().throttles.get_or_insert_default().chat.attempt(PUBLIC_RATE, now);
    if passage == Passage::JustShut {
        let Rate { times, seconds } = PUBLIC_RATE;
        let text = format!("public chat is dropped while it exceeds {times} lines in {seconds} s");
        call.report(HappeningKind::Throttled { text });
    }
    passage == Passage::Allowed
}

fn region_say(call: &mut Call<'_>, channel: i32, text: &str) -> Attempt {
    if channel == 0 {
        return Err("Cannot use llRegionSay() on channel 0.".into());
    }
    chat(call, ChatRange::Region, channel, text);
    Ok(())
}

fn region_say_to(call: &mut Call<'_>, target: Key, channel: i32, text: &str) {
    let (text, avatar) = (cut(text, CHAT_BYTES), call.avatar(target).map(|avatar| avatar.label()));
    call.report(HappeningKind::Chat {
        channel,
        range: ChatRange::Direct,
        text: text.into(),
        avatar,
    });
    if let Some(target) = call.region.thing(target) {
        call.region.speak(Thing::Prim(call.prim), Audience::Only(target), channel, text);
    }
}

/// It is lost if the owner is in another region.
fn owner_say(call: &mut Call<'_>, text: &str) {
    if call.region[call.owner()].present {
        call.report(HappeningKind::OwnerSay { text: cut(text, CHAT_BYTES).into() });
    }
}

fn instant_message(call: &mut Call<'_>, to: Key, text: &str) -> Attempt {
    if to.is_null() {
        return Err("Invalid Key passed to instant message.".into());
    }
    let (avatar, text) = (call.region.resident_label(to), cut(text, TYPED_BYTES).into());
    call.report(HappeningKind::InstantMessage { avatar, text });
    Ok(())
}

/// A filter that is open already keeps its handle.
fn listen(call: &mut Call<'_>, channel: i32, name: &str, key: Key, text: &str) -> Reply {
    let filter = Filter { channel, name: name.into(), key, text: text.into() };
    let life = call.life();
    if let Some(same) = life.listens.iter_mut().find(|listen| listen.filter == filter) {
        same.active = true;
        return Reply::Value(same.handle.into_value());
    }
    if life.listens.len() >= MAX_LISTENS {
        return Reply::Fault("Too Many Listens".into());
    }
    life.last_listen_handle = life.last_listen_handle % i32::MAX + 1;
    let handle = life.last_listen_handle;
    life.listens.reserve_exact(1);
    life.listens.push(Listen { handle, filter, active: true });
    call.region.listeners.entry(channel).or_default().insert(call.script);
    Reply::Value(handle.into_value())
}

fn listen_control(call: &mut Call<'_>, handle: i32, active: bool) -> Option<()> {
    call.life().listens.iter_mut().find(|listen| listen.handle == handle)?.active = active;
    Some(())
}

bindings! { call;
    llWhisper(channel, text) => chat(call, ChatRange::Whisper, channel, text),
    llSay(channel, text) => chat(call, ChatRange::Say, channel, text),
    llShout(channel, text) => chat(call, ChatRange::Shout, channel, text),
    llRegionSay(channel, text) => region_say(call, channel, text),
    llRegionSayTo(target, channel, text) => region_say_to(call, target, channel, text),
    llOwnerSay(text) => owner_say(call, text),
    llInstantMessage(avatar, text) => instant_message(call, avatar, text),
    llListen(channel, name, key, text) => listen(call, channel, name, key, text),
    llListenControl(handle, active) => listen_control(call, handle, active),
    llListenRemove(handle: i32) => call.region.close_listens(call.script, |each| each == handle),
}
