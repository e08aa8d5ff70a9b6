//! Starting and stopping an avatar's animations, and overriding its usual ones.

use lslvm_animation::{ActorId, Lod, Merging};

use super::prelude::*;
use crate::model::animation::{Animation, ClipSource};
use crate::model::inventory::Asset;
use crate::systems::{animations, movement, ragdolls};

/// The animation of this name in the script's prim, or else the built-in one.
pub(super) fn find_animation(call: &mut Call<'_>, name: &str) -> Attempt<Animation> {
    let held = call.prim().inventory.get(name).and_then(|item| match item.asset {
        Asset::Animation(clip) => {
            Some(Animation { name: name.into(), key: item.key, source: ClipSource::Uploaded(clip) })
        }
        _ => None,
    });
    Ok(held
        .or_else(|| Animation::built_in(name))
        .ok_or(format!("Could not find animation '{name}'"))?)
}

/// Stops an animation by its name or its key, and returns its name. It need not be playing.
pub(super) fn stop_on(call: &mut Call<'_>, actor: ActorId, name: &str) -> Attempt<String> {
    let (mut name, mut key) = (name.to_owned(), Key::parse(name));
    if key.is_null() {
        Animation { name, key, .. } = find_animation(call, &name)?;
    }
    let playing = call.region.animations.playlists[actor]
        .entries
        .iter()
        .find(|entry| entry.animation.key == key);
    let name = playing.map_or(name, |entry| entry.animation.name.clone());
    animations::stop_playing(call.region, actor, |entry| entry.animation.key == key);
    Ok(name)
}

/// The avatar that the script may animate. `verb` says, for a complaint, what it was trying to do.
fn animated_avatar(call: &Call<'_>, verb: &str) -> Attempt<AvatarId> {
    let trying = format!("Script trying to {verb} animations but");
    match call.granter(PERMISSION_TRIGGER_ANIMATION) {
        Some(avatar) if call.region[avatar].present => Ok(avatar),
        Some(_) => Err(format!("{}: {trying} agent not found", call.function.name).into()),
        None => Err(format!("{trying} PERMISSION_TRIGGER_ANIMATION permission not set").into()),
    }
}

fn start(call: &mut Call<'_>, name: &str) -> Attempt {
    let (avatar, animation) = (animated_avatar(call, "trigger")?, find_animation(call, name)?);
    let (name, motionless) =
        (animation.name.clone(), call.region.animations.is_motionless(&animation));
    call.report(HappeningKind::AnimationStart {
        avatar: call.region[avatar].label(),
        name,
        motionless,
    });
    animations::play(call.region, call.region[avatar].actor, animation, Some(call.script));
    Ok(())
}

fn stop(call: &mut Call<'_>, name: &str) -> Attempt {
    let avatar = animated_avatar(call, "stop")?;
    let name = stop_on(call, call.region[avatar].actor, name)?;
    call.report(HappeningKind::AnimationStop { avatar: call.region[avatar].label(), name });
    Ok(())
}

fn animation_list(call: &mut Call<'_>, avatar: Key) -> Option<List> {
    let entries = &call.region.animations.playlists[call.avatar(avatar)?.actor].entries;
    let mut keys: Vec<_> = entries.iter().map(|entry| entry.animation.key).collect();
    keys.sort();
    Some(keys.into_iter().map(Key::into_value).collect())
}

fn set_lod(call: &mut Call<'_>, level: i32) -> Attempt {
    let (actor, now) =
        (call.region[animated_avatar(call, "trigger")?].actor, call.region.now.seconds());
    let lod = Lod::new(level).ok_or("lslvmSetSkeletonLOD: the level must be from 0 to 4")?;
    call.region.animations.crowd.set_lod(actor, lod, now);
    Ok(())
}

fn set_ragdoll(call: &mut Call<'_>, is_limp: bool) -> Attempt {
    let avatar = animated_avatar(call, "trigger")?;
    ragdolls::set(call.region, avatar, is_limp);
    Ok(())
}

fn set_merging(
    call: &mut Call<'_>,
    max_start_time: f32,
    max_drift: f32,
    clock_fidelity: f32,
) -> Attempt {
    let (actor, now) =
        (call.region[animated_avatar(call, "trigger")?].actor, call.region.now.seconds());
    if max_start_time < 0.0 || max_drift < 0.0 || !(0.0..=1.0).contains(&clock_fidelity) {
        Err("lslvmSetAnimationMerging: no time may be negative, and the fidelity is from 0 to 1")?;
    }
    let [max_start_time, max_drift, clock_fidelity] =
        [max_start_time, max_drift, clock_fidelity].map(f64::from);
    call.region.animations.crowd.set_merging(
        actor,
        Merging { max_start_time, max_drift, clock_fidelity },
        now,
    );
    Ok(())
}

fn known_state(call: &Call<'_>, name: &str) -> Attempt<&'static str> {
    let unknown = || format!("{} error: Unknown animation state '{name}'", call.function.name);
    Ok(movement::state_named(name).ok_or_else(unknown)?.0)
}

/// The avatar whose usual animations the script may override.
fn overridden_avatar(call: &Call<'_>) -> Attempt<AvatarId> {
    let refusal = "error: PERMISSION_OVERRIDE_ANIMATIONS permission not set";
    let avatar = call.granter(PERMISSION_OVERRIDE_ANIMATIONS);
    Ok(avatar.ok_or_else(|| format!("{} {refusal}", call.function.name))?)
}

fn set_override(call: &mut Call<'_>, state: &str, name: &str) -> Attempt {
    let (avatar, state, animation) =
        (overridden_avatar(call)?, known_state(call, state)?, find_animation(call, name)?);
    movement::set_override(call.region, avatar, state, animation);
    Ok(())
}

fn reset_override(call: &mut Call<'_>, state: &str) -> Attempt {
    let avatar = overridden_avatar(call)?;
    let only = if state == "ALL" { None } else { Some(known_state(call, state)?) };
    movement::reset_overrides(call.region, avatar, only);
    Ok(())
}

fn get_override(call: &mut Call<'_>, state: &str) -> Attempt<Option<String>> {
    let avatar =
        call.granter(PERMISSION_OVERRIDE_ANIMATIONS | PERMISSION_TRIGGER_ANIMATION).ok_or(
            "llGetAnimationOverride error: neither PERMISSION_OVERRIDE_ANIMATIONS or \
         PERMISSION_TRIGGER_ANIMATION permissions are set",
        )?;
    Ok(movement::state_animation(call.region, avatar, known_state(call, state)?)
        .map(|found| found.name))
}

bindings! { call;
    llStartAnimation(name) => start(call, name),
    llStopAnimation(name) => stop(call, name),
    llGetAnimationList(avatar) => animation_list(call, avatar),
    llGetAnimation(avatar) => call.avatar(avatar).map(|avatar| avatar.movement.name()),
    llSetAnimationOverride(state, name) => set_override(call, state, name),
    llResetAnimationOverride(state) => reset_override(call, state),
    llGetAnimationOverride(state) => get_override(call, state),
    lslvmSetRagdoll(is_limp) => set_ragdoll(call, is_limp),
    lslvmSetSkeletonLOD(level) => set_lod(call, level),
    lslvmSetAnimationMerging(start, drift, fidelity) => set_merging(call, start, drift, fidelity),
}
