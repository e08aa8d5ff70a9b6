//! Starting and stopping an avatar's animations, and overriding its usual ones.

use lslvm_animation::{ActorId, Lod, Merging};

use super::prelude::*;
use crate::avatar::Avatar;
use crate::playlist::{Animation, Motion};
use crate::{Asset, Movement};

/// Each movement state, and the built-in animation that goes with it.
const STATES: [(&str, &str); 22] = [
    ("Crouching", "crouch"),
    ("CrouchWalking", "crouchwalk"),
    ("Falling Down", "falldown"),
    ("Flying", "fly"),
    ("FlyingSlow", "flyslow"),
    ("Hovering", "hover"),
    ("Hovering Down", "hover_down"),
    ("Hovering Up", "hover_up"),
    ("Jumping", "jump"),
    ("Landing", "land"),
    ("PreJumping", "prejump"),
    ("Running", "run"),
    ("Sitting", "sit"),
    ("Sitting on Ground", "sit_ground_constrained"),
    ("Soft Landing", "soft_land"),
    ("Standing", "stand"),
    ("Standing Up", "standup"),
    ("Striding", "stride"),
    ("Taking Off", "hover_up"),
    ("Turning Left", "turnleft"),
    ("Turning Right", "turnright"),
    ("Walking", "walk"),
];

fn state_named(name: &str) -> Option<(&'static str, &'static str)> {
    STATES.into_iter().find(|(state, _)| *state == name)
}

impl Region {
    /// Puts the avatar in a movement state, and plays that state's animation.
    pub(super) fn set_movement(&mut self, avatar: AvatarId, movement: Movement) {
        self.restate(avatar, |avatar| avatar.movement = movement);
    }

    /// Makes a change, and swaps the animation of the avatar's state if that changes with it.
    fn restate(&mut self, id: AvatarId, change: impl FnOnce(&mut Avatar)) {
        let before = self.state_animation(id, self[id].movement.name());
        change(&mut self[id]);
        let after = self.state_animation(id, self[id].movement.name());
        if let (Some(before), Some(after)) = (before, after)
            && before.key != after.key
        {
            self.stop_playing(self[id].actor, |entry| entry.animation.key == before.key);
            self.play(self[id].actor, after, None);
        }
    }

    /// What an avatar plays as it comes into the region.
    pub(super) fn stand_idle(&mut self, id: AvatarId) {
        self[id].movement = Movement::Standing;
        self[id].overrides.clear();
        self.state_animation(id, "Standing")
            .into_iter()
            .for_each(|it| self.play(self[id].actor, it, None));
    }

    fn state_animation(&self, avatar: AvatarId, state: &str) -> Option<Animation> {
        let usual = || Animation::built_in(state_named(state)?.1);
        self[avatar].overrides.get(state).cloned().or_else(usual)
    }
}

/// In the prim, or else built in.
pub(super) fn find(call: &mut Call<'_>, name: &str) -> Attempt<Animation> {
    let held = call.prim().inventory.get(name).and_then(|item| match item.asset {
        Asset::Animation(clip) => {
            Some(Animation { name: name.into(), key: item.key, motion: Motion::Uploaded(clip) })
        }
        _ => None,
    });
    Ok(held
        .or_else(|| Animation::built_in(name))
        .ok_or(format!("Could not find animation '{name}'"))?)
}

/// Stops an animation by its name or its key, and gives its name. It need not be playing.
pub(super) fn stop_on(call: &mut Call<'_>, actor: ActorId, name: &str) -> Attempt<String> {
    let (mut name, mut key) = (name.to_owned(), Key::parse(name));
    if key.is_null() {
        Animation { name, key, .. } = find(call, &name)?;
    }
    let playing =
        call.region.playlists[actor].entries.iter().find(|entry| entry.animation.key == key);
    let name = playing.map_or(name, |entry| entry.animation.name.clone());
    call.region.stop_playing(actor, |entry| entry.animation.key == key);
    Ok(name)
}

fn animated(call: &Call<'_>, verb: &str) -> Attempt<AvatarId> {
    let trying = format!("Script trying to {verb} animations but");
    match call.granter(PERMISSION_TRIGGER_ANIMATION) {
        Some(avatar) if call.region[avatar].present => Ok(avatar),
        Some(_) => Err(format!("{}: {trying} agent not found", call.function.name).into()),
        None => Err(format!("{trying} PERMISSION_TRIGGER_ANIMATION permission not set").into()),
    }
}

fn start(call: &mut Call<'_>, name: &str) -> Attempt {
    let (avatar, animation) = (animated(call, "trigger")?, find(call, name)?);
    let (name, motionless) = (animation.name.clone(), call.region.is_motionless(&animation));
    call.report(HappeningKind::AnimationStart {
        avatar: call.region[avatar].label(),
        name,
        motionless,
    });
    call.region.play(call.region[avatar].actor, animation, Some(call.script));
    Ok(())
}

fn stop(call: &mut Call<'_>, name: &str) -> Attempt {
    let avatar = animated(call, "stop")?;
    let name = stop_on(call, call.region[avatar].actor, name)?;
    call.report(HappeningKind::AnimationStop { avatar: call.region[avatar].label(), name });
    Ok(())
}

fn animation_list(call: &mut Call<'_>, avatar: Key) -> Option<List> {
    let entries = &call.region.playlists[call.avatar(avatar)?.actor].entries;
    let mut keys: Vec<_> = entries.iter().map(|entry| entry.animation.key).collect();
    keys.sort();
    Some(keys.into_iter().map(Key::into_value).collect())
}

fn set_lod(call: &mut Call<'_>, level: i32) -> Attempt {
    let (actor, now) = (call.region[animated(call, "trigger")?].actor, call.region.now.seconds());
    let lod = Lod::new(level).ok_or("lslvmSetSkeletonLOD: the level must be from 0 to 4")?;
    call.region.crowd.set_lod(actor, lod, now);
    Ok(())
}

fn set_merging(
    call: &mut Call<'_>,
    max_start_time: f32,
    max_drift: f32,
    clock_fidelity: f32,
) -> Attempt {
    let (actor, now) = (call.region[animated(call, "trigger")?].actor, call.region.now.seconds());
    if max_start_time < 0.0 || max_drift < 0.0 || !(0.0..=1.0).contains(&clock_fidelity) {
        Err("lslvmSetAnimationMerging: no time may be negative, and the fidelity is from 0 to 1")?;
    }
    let [max_start_time, max_drift, clock_fidelity] =
        [max_start_time, max_drift, clock_fidelity].map(f64::from);
    call.region.crowd.set_merging(
        actor,
        Merging { max_start_time, max_drift, clock_fidelity },
        now,
    );
    Ok(())
}

fn known_state(call: &Call<'_>, name: &str) -> Attempt<&'static str> {
    let unknown = || format!("{} error: Unknown animation state '{name}'", call.function.name);
    Ok(state_named(name).ok_or_else(unknown)?.0)
}

fn overridden(call: &Call<'_>) -> Attempt<AvatarId> {
    let refusal = "error: PERMISSION_OVERRIDE_ANIMATIONS permission not set";
    let avatar = call.granter(PERMISSION_OVERRIDE_ANIMATIONS);
    Ok(avatar.ok_or_else(|| format!("{} {refusal}", call.function.name))?)
}

fn set_override(call: &mut Call<'_>, state: &str, name: &str) -> Attempt {
    let (avatar, state, animation) =
        (overridden(call)?, known_state(call, state)?, find(call, name)?);
    call.region.restate(avatar, |avatar| _ = avatar.overrides.insert(state.into(), animation));
    Ok(())
}

fn reset_override(call: &mut Call<'_>, state: &str) -> Attempt {
    let avatar = overridden(call)?;
    let only = if state == "ALL" { None } else { Some(known_state(call, state)?) };
    let is_kept = |state: &String, _: &mut Animation| only.is_some_and(|only| only != *state);
    call.region.restate(avatar, |avatar| avatar.overrides.retain(is_kept));
    Ok(())
}

fn get_override(call: &mut Call<'_>, state: &str) -> Attempt<Option<String>> {
    let avatar =
        call.granter(PERMISSION_OVERRIDE_ANIMATIONS | PERMISSION_TRIGGER_ANIMATION).ok_or(
            "llGetAnimationOverride error: neither PERMISSION_OVERRIDE_ANIMATIONS or \
         PERMISSION_TRIGGER_ANIMATION permissions are set",
        )?;
    Ok(call.region.state_animation(avatar, known_state(call, state)?).map(|found| found.name))
}

bindings! { call;
    llStartAnimation(name) => start(call, name),
    llStopAnimation(name) => stop(call, name),
    llGetAnimationList(avatar) => animation_list(call, avatar),
    llGetAnimation(avatar) => call.avatar(avatar).map(|avatar| avatar.movement.name()),
    llSetAnimationOverride(state, name) => set_override(call, state, name),
    llResetAnimationOverride(state) => reset_override(call, state),
    llGetAnimationOverride(state) => get_override(call, state),
    lslvmSetSkeletonLOD(level) => set_lod(call, level),
    lslvmSetAnimationMerging(start, drift, fidelity) => set_merging(call, start, drift, fidelity),
}
