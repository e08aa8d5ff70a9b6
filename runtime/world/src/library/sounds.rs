//! Sounds. Nothing is heard: a prim keeps the one that it plays, and each change is reported.

use super::effects::set_effect;
use super::parameters::writing::set_rules;
use super::prelude::*;
use crate::model::happening::SoundAction;
use crate::model::population::prim::PlayingSound;

fn report(call: &mut Call<'_>, action: SoundAction, name: String, volume: f32) {
    call.report(HappeningKind::Sound { action, name, volume });
}

/// A sound that is triggered or preloaded does not take the place of the prim's own.
pub(super) fn sound(
    call: &mut Call<'_>,
    link: i32,
    action: SoundAction,
    name: &str,
    volume: f32,
) -> Attempt {
    if !call.has_asset(INVENTORY_SOUND, name) {
        return Err(Complaint::missing("sound", name));
    }
    let volume = volume.clamp(0.0, 1.0);
    call.each_prim(link, |call, prim| {
        if matches!(action, SoundAction::Play | SoundAction::Loop) {
            call.region[prim].sound = Some(PlayingSound { name: name.into(), volume }.into());
        }
        report(call, action, name.into(), volume);
    });
    Ok(())
}

/// The action that `SOUND_*` flags ask for.
fn action_of(flags: i32) -> SoundAction {
    match (flags & SOUND_TRIGGER != 0, flags & SOUND_LOOP != 0) {
        (true, _) => SoundAction::Trigger,
        (false, true) => SoundAction::Loop,
        (false, false) => SoundAction::Play,
    }
}

fn stop(call: &mut Call<'_>, link: i32) {
    call.each_prim(link, |call, prim| {
        if let Some(sound) = call.region[prim].sound.take() {
            report(call, SoundAction::Stop, sound.name, sound.volume);
        }
    });
}

fn adjust(call: &mut Call<'_>, link: i32, volume: f32) {
    call.each_prim(link, |call, prim| {
        if let Some(sound) = &mut call.region[prim].sound {
            sound.volume = volume.clamp(0.0, 1.0);
            let (name, volume) = (sound.name.clone(), sound.volume);
            report(call, SoundAction::Adjust, name, volume);
        }
    });
}

bindings! { call;
    llPlaySound(name, volume) => sound(call, LINK_THIS, SoundAction::Play, name, volume),
    llPlaySoundSlave(name, volume) => sound(call, LINK_THIS, SoundAction::Play, name, volume),
    llLoopSound(name, volume) => sound(call, LINK_THIS, SoundAction::Loop, name, volume),
    llLoopSoundMaster(name, volume) => sound(call, LINK_THIS, SoundAction::Loop, name, volume),
    llLoopSoundSlave(name, volume) => sound(call, LINK_THIS, SoundAction::Loop, name, volume),
    llTriggerSound(name, volume) => sound(call, LINK_THIS, SoundAction::Trigger, name, volume),
    llTriggerSoundLimited(name, volume) =>
        sound(call, LINK_THIS, SoundAction::Trigger, name, volume),
    llPreloadSound(name) => sound(call, LINK_THIS, SoundAction::Preload, name, 0.0),
    llLinkPlaySound(link, name, volume, flags) => sound(call, link, action_of(flags), name, volume),
    llStopSound() => stop(call, LINK_THIS),
    llLinkStopSound(link) => stop(call, link),
    llAdjustSoundVolume(volume) => adjust(call, LINK_THIS, volume),
    llLinkAdjustSoundVolume(link, volume) => adjust(call, link, volume),
    llSetSoundQueueing(queues: bool) =>
        set_effect(call, LINK_THIS, "sound_queueing", values![queues]),
    llLinkSetSoundQueueing(link, queues: bool) =>
        set_effect(call, link, "sound_queueing", values![queues]),
    llSetSoundRadius(radius: f32) => set_effect(call, LINK_THIS, "sound_radius", values![radius]),
    llLinkSetSoundRadius(link, radius: f32) =>
        set_effect(call, link, "sound_radius", values![radius]),
    llCollisionSound(name: &str, volume: f32) =>
        set_rules(call, LINK_THIS, &borrowed(&values![PRIM_COLLISION_SOUND, name, volume])),
}
