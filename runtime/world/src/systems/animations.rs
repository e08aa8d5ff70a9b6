//! Starting, ending and dropping the animations on a skeleton's playlist.

use lslvm_animation::{ActorId, Notice};

use crate::model::agenda::Task;
use crate::model::animation::{Animation, ClipSource, Playlist, PlaylistEntry};
use crate::model::happening::{Happening, HappeningKind};
use crate::model::ids::{AvatarId, ObjectId, PrimId, ScriptId};
use crate::model::key::Key;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::time::WorldTime;

/// Past this many on one skeleton, the oldest animation is dropped.
const MAX_PLAYING: usize = 30;

/// At most this many clips become usable at a time, which bounds what a frame spends on them.
const PUBLISHED_AT_ONCE: usize = 16;

/// Takes in some of the clips that have loaded, without waiting, and returns the files that could
/// not be. An animation that was started before its clip had loaded plays from now.
pub(crate) fn publish_clips(region: &mut RegionState) -> Vec<(String, lslvm_animation::Error)> {
    let notices = region.animations.clips.publish(PUBLISHED_AT_ONCE);
    if !notices.is_empty() {
        begin_waiting_entries(region);
    }
    let failure = |notice| match notice {
        Notice::Failed(clip, error) => {
            Some((region.animations.clips.source(clip).name.clone(), error))
        }
        Notice::Loaded(_) | Notice::Cancelled(_) => None,
    };
    notices.into_iter().filter_map(failure).collect()
}

/// The skeleton of the object that `prim` is in, which is made if it has none.
pub(crate) fn actor_of(region: &mut RegionState, prim: PrimId) -> Result<ActorId, Refusal> {
    let object = region.present_object(prim)?;
    let actor = region[object].actor.unwrap_or_else(|| region.animations.add_actor(None));
    Ok(*region[object].actor.insert(actor))
}

pub(crate) fn remove_actor(region: &mut RegionState, actor: ActorId) {
    stop_playing(region, actor, |_| true);
    region.animations.playlists.remove(actor);
    region.animations.crowd.remove_actor(actor);
}

/// Starts an animation. One that is playing already starts again only if it is still easing in.
/// So does one that has finished.
pub(crate) fn play(
    region: &mut RegionState,
    actor: ActorId,
    animation: Animation,
    script: Option<ScriptId>,
) {
    let entries = &region.animations.playlists[actor].entries;
    if let Some(index) = entries.iter().position(|entry| entry.animation.key == animation.key) {
        let PlaylistEntry { eased_in, is_finished, .. } = entries[index];
        if is_finished || eased_in.is_some_and(|time| region.now < time) {
            begin_entry(region, actor, index);
        }
        return;
    }
    if matches!(animation.source, ClipSource::BuiltIn(built_in) if built_in.is_emote) {
        return;
    }
    if entries.len() >= MAX_PLAYING {
        let Animation { name, key, .. } = entries[0].animation.clone();
        stop_playing(region, actor, |entry| entry.animation.key == key);
        let text = format!("{MAX_PLAYING} animations play at most, so `{name}` has been dropped");
        if let Some(script) = script {
            region.report(script, HappeningKind::Throttled { text });
        }
    }
    let cause = script.map(|script| (region.origin(script), region[script].prim));
    let entries = &mut region.animations.playlists[actor].entries;
    let index = entries.len();
    entries.push(PlaylistEntry { animation, cause, eased_in: None, end: None, is_finished: false });
    begin_entry(region, actor, index);
}

/// Stops the animations that `stops` picks.
pub(crate) fn stop_playing(
    region: &mut RegionState,
    actor: ActorId,
    stops: impl Fn(&PlaylistEntry) -> bool,
) {
    for entry in region.animations.playlists[actor].entries.extract_if(.., |entry| stops(entry)) {
        region.agenda.cancel(entry.end);
        region.animations.crowd.stop(actor, entry.animation.key.into(), region.now.seconds());
    }
}

/// Stops what an object has started on an avatar, as the viewer does when the two part.
pub(crate) fn stop_started_by(region: &mut RegionState, avatar: AvatarId, object: ObjectId) {
    let (actor, prims) = (region[avatar].actor, region[object].prims.clone());
    let is_from_object =
        |entry: &PlaylistEntry| entry.cause.as_ref().is_some_and(|(_, prim)| prims.contains(prim));
    let entries = &region.animations.playlists[actor].entries;
    for entry in entries.iter().filter(|entry| is_from_object(entry)) {
        let (avatar, name) = (region[avatar].label(), entry.animation.name.clone());
        region.happenings.extend(entry.cause.clone().map(|(origin, _)| Happening {
            time: region.now,
            origin,
            kind: HappeningKind::AnimationStop { avatar, name },
        }));
    }
    stop_playing(region, actor, is_from_object);
}

/// Ends an animation that does not loop. Its clip has stopped by itself, or in slow motion soon
/// will. An avatar's leaves the list, and an object's stays there until a script stops it.
pub(crate) fn end_animation(region: &mut RegionState, actor: ActorId, key: Key) {
    let Playlist { avatar, entries, .. } = &mut region.animations.playlists[actor];
    let Some(index) = entries.iter().position(|entry| entry.animation.key == key) else { return };
    let entry = &mut entries[index];
    (entry.is_finished, entry.end) = (true, None);
    let (name, cause) = (entry.animation.name.clone(), entry.cause.clone());
    if avatar.is_some() {
        entries.remove(index);
    }
    let Some((origin, _)) = cause else { return };
    let kind = match *avatar {
        Some(avatar) => {
            HappeningKind::AnimationStop { avatar: region.population.avatars[avatar].label(), name }
        }
        None => HappeningKind::ObjectAnimationStop { name },
    };
    region.happenings.push(Happening { time: region.now, origin, kind });
}

/// Plays whatever was started before its clip had loaded.
pub(crate) fn begin_waiting_entries(region: &mut RegionState) {
    for actor in region.animations.playlists.keys().collect::<Vec<_>>() {
        for index in 0..region.animations.playlists[actor].entries.len() {
            if region.animations.playlists[actor].entries[index].eased_in.is_none() {
                begin_entry(region, actor, index);
            }
        }
    }
}

/// Plays an entry from its start, unless its clip has yet to load.
fn begin_entry(region: &mut RegionState, actor: ActorId, index: usize) {
    let animation = &region.animations.playlists[actor].entries[index].animation;
    let Some(clip) = region.animations.clip(animation).cloned() else { return };
    let after = |seconds| region.now.after(WorldTime::from_seconds(seconds));
    let entry = &mut region.animations.playlists[actor].entries[index];
    let key = entry.animation.key;
    region.agenda.cancel(entry.end);
    entry.is_finished = false;
    entry.eased_in = Some(after(clip.timing.ease_in));
    entry.end = clip
        .timing
        .natural_stop()
        .map(|stop| region.agenda.book(after(stop), Task::EndAnimation(actor, key)));
    region.animations.crowd.start(actor, key.into(), clip, region.now.seconds());
}
