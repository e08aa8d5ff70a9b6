//! Speaking and listening.

use glam::Vec3;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::DEBUG_CHANNEL;

use super::events;
use crate::model::chat::{Listen, ListenFilter};
use crate::model::event::RaisedEvent;
use crate::model::fuel::Work;
use crate::model::happening::{ChatRange, HappeningKind};
use crate::model::ids::{AvatarId, ObjectId, PrimId, ScriptId, Thing};
use crate::model::region::RegionState;
use crate::model::throttle::{Admission, Rate};
use crate::model::values::{cut, values};

/// Ranges are in metres.
pub(crate) const WHISPER_RANGE: f32 = 10.0;
pub(crate) const SAY_RANGE: f32 = 20.0;
pub(crate) const SHOUT_RANGE: f32 = 100.0;

/// The longest line that a script can say.
pub(crate) const CHAT_BYTES: usize = 1024;
/// The longest line that an avatar can type.
pub(crate) const TYPED_BYTES: usize = 1023;
/// The longest reply to a dialog. What a viewer sends on a negative channel travels as one.
pub(crate) const REPLY_BYTES: usize = 254;

/// Asking each of this many listeners is quicker than finding out who is near.
const FEW_LISTENERS: usize = 16;
const MAX_LISTENS: usize = 65;

/// The limit on the two channels that viewers show. Second Life counts by owner; counting by object
/// keeps one flood from silencing a whole scene.
const PUBLIC_RATE: Rate = Rate { times: 200, seconds: 10.0 };

/// Who can hear something that is said.
#[derive(Clone, Copy)]
pub(crate) enum Audience {
    /// Whatever is within this many metres of a position.
    Within(f32, Vec3),
    Everyone,
    /// A prim, or an avatar's attachments.
    Only(Thing),
}

impl Audience {
    fn of(range: ChatRange, from: Vec3) -> Self {
        match range {
            ChatRange::Whisper => Audience::Within(WHISPER_RANGE, from),
            ChatRange::Say => Audience::Within(SAY_RANGE, from),
            ChatRange::Shout => Audience::Within(SHOUT_RANGE, from),
            ChatRange::Region | ChatRange::Direct => Audience::Everyone,
        }
    }
}

/// Has an avatar type a line.
pub(crate) fn avatar_says(
    region: &mut RegionState,
    avatar: AvatarId,
    range: ChatRange,
    channel: i32,
    text: &str,
) {
    let speaker = Thing::Avatar(avatar);
    let text = cut(text, if channel < 0 { REPLY_BYTES } else { TYPED_BYTES });
    speak(region, speaker, Audience::of(range, region.position_of(speaker)), channel, text);
}

/// Has a script say a line, unless it is flooding a public channel.
pub(crate) fn script_says(
    region: &mut RegionState,
    script: ScriptId,
    range: ChatRange,
    channel: i32,
    text: &str,
) {
    if (channel == 0 || channel == DEBUG_CHANNEL) && !may_speak_in_public(region, script) {
        return;
    }
    let text = cut(text, CHAT_BYTES);
    region.report(script, HappeningKind::Chat { channel, range, text: text.into(), avatar: None });
    let speaker = Thing::Prim(region[script].prim);
    speak(region, speaker, Audience::of(range, region.position_of(speaker)), channel, text);
}

/// Raises `listen` once in each script that hears.
pub(crate) fn speak(
    region: &mut RegionState,
    speaker: Thing,
    audience: Audience,
    channel: i32,
    text: &str,
) {
    let Some(listeners) = region.listeners.on(channel) else { return };
    let (name, key) = (region.name_of(speaker), region.key_of(speaker));
    let passes = |listen: &Listen| {
        if listen.filter.text.len() == text.len() {
            region.meter.charge(Work::Text(text.len()));
        }
        listen.hears(channel, &name, key, text)
    };
    let hears = |&script: &ScriptId| {
        // Finding where a script is takes a look at its prim, its object and that one's root.
        region.meter.charge(Work::Visits(3));
        let prim = region[script].prim;
        speaker != Thing::Prim(prim)
            && !region[script].frozen
            && is_in_audience(region, audience, prim, channel)
            && region.walk(&region[script].run_state.listens).any(passes)
    };
    let hearers: Vec<_> = match objects_for(region, audience, listeners.len()) {
        Some(objects) => {
            objects.into_iter().flat_map(|object| region.scripts_in(object)).filter(hears).collect()
        }
        None => region.walk(listeners).copied().filter(hears).collect(),
    };
    if hearers.is_empty() {
        return;
    }
    let raised = RaisedEvent::new(Event::LISTEN, values![channel, name, key, text]);
    // A script's line is heard at once, by those who have not had their turn in this frame.
    let due = if matches!(speaker, Thing::Prim(_)) { region.now } else { region.next_frame() };
    for script in hearers {
        events::queue(region, script, &raised, due);
    }
}

/// Opens a listen and returns its handle, or `None` if the script has too many. A filter that is
/// open already keeps its handle.
pub(crate) fn open_listen(
    region: &mut RegionState,
    script: ScriptId,
    filter: ListenFilter,
) -> Option<i32> {
    let run_state = &mut region.population.scripts[script].run_state;
    if let Some(same) = run_state.listens.iter_mut().find(|listen| listen.filter == filter) {
        same.active = true;
        return Some(same.handle);
    }
    if run_state.listens.len() >= MAX_LISTENS {
        return None;
    }
    run_state.last_listen_handle = run_state.last_listen_handle % i32::MAX + 1;
    let handle = run_state.last_listen_handle;
    region.listeners.add(filter.channel, script);
    run_state.listens.reserve_exact(1);
    run_state.listens.push(Listen { handle, filter, active: true });
    Some(handle)
}

/// Closes the script's listens whose handles `closing` picks.
pub(crate) fn close_listens(
    region: &mut RegionState,
    script: ScriptId,
    closing: impl Fn(i32) -> bool,
) {
    let listens = &mut region.population.scripts[script].run_state.listens;
    let closed: Vec<_> = listens.extract_if(.., |listen| closing(listen.handle)).collect();
    for channel in closed.into_iter().map(|listen| listen.filter.channel) {
        if listens.iter().all(|listen| listen.filter.channel != channel) {
            region.listeners.remove(channel, script);
        }
    }
}

/// Enters a script that has been loaded, or has crossed, in the index of listeners.
pub(crate) fn register_listens(region: &mut RegionState, script: ScriptId) {
    for listen in &region.population.scripts[script].run_state.listens {
        region.listeners.add(listen.filter.channel, script);
    }
}

fn may_speak_in_public(region: &mut RegionState, script: ScriptId) -> bool {
    let (object, now) = (region[region[script].prim].object, region.now);
    let admission = region[object].throttles.get_or_insert_default().chat.attempt(PUBLIC_RATE, now);
    if admission == Admission::FirstRefusal {
        let Rate { times, seconds } = PUBLIC_RATE;
        let text = format!("public chat is dropped while it exceeds {times} lines in {seconds} s");
        region.report(script, HappeningKind::Throttled { text });
    }
    admission == Admission::Allowed
}

/// The objects that an audience is in, or `None` if asking each of the channel's listeners is
/// quicker.
fn objects_for(
    region: &RegionState,
    audience: Audience,
    listeners: usize,
) -> Option<Vec<ObjectId>> {
    match audience {
        _ if listeners <= FEW_LISTENERS => None,
        Audience::Everyone => None,
        Audience::Only(Thing::Prim(prim)) => Some(vec![region[prim].object]),
        Audience::Only(Thing::Avatar(avatar)) => Some(region[avatar].attachments.clone()),
        Audience::Within(range, from) => {
            let looked_at = region.population.grid.count_near(from, range);
            (looked_at < listeners).then(|| {
                region.meter.charge(Work::Visits(looked_at));
                let near = region.walk(region.population.avatars.keys()).filter(|&avatar| {
                    region.position_of(Thing::Avatar(avatar)).distance(from) <= range
                });
                let worn = near.flat_map(|avatar| &region[avatar].attachments).copied();
                region.population.grid.objects_within(from, range).chain(worn).collect()
            })
        }
    }
}

/// Whether a prim is in the audience. A whole object hears from where its root is.
fn is_in_audience(region: &RegionState, audience: Audience, prim: PrimId, channel: i32) -> bool {
    match audience {
        Audience::Within(range, from) => {
            region.root_placement(region[prim].object).position.distance(from) <= range
        }
        Audience::Everyone => true,
        Audience::Only(Thing::Prim(target)) => target == prim,
        Audience::Only(Thing::Avatar(avatar)) => {
            channel != 0 && region.object_of(prim).wearer() == Some(avatar)
        }
    }
}
