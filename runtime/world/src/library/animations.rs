//! Which animations play on each avatar, and what overrides its usual ones.

use super::prelude::*;
use crate::Movement;

const MAX_PLAYING: usize = 30;

/// Lines of a name, a tab and a key.
const BUILT_IN: &str = include_str!("../../data/animations.tsv");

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

#[derive(Clone)]
pub(crate) struct Animation {
    pub name: String,
    key: Key,
}

/// Its name ignores case.
fn built_in(name: &str) -> Option<Animation> {
    let mut rows = BUILT_IN.lines().filter_map(|line| line.split_once('\t')).skip(1);
    let (name, key) = rows.find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(Animation { name: name.into(), key: Key::parse(key) })
}

fn state_named(name: &str) -> Option<(&'static str, &'static str)> {
    STATES.into_iter().find(|(state, _)| *state == name)
}

impl Region {
    /// Puts the avatar in a movement state, and plays that state's animation.
    pub(super) fn set_movement(&mut self, avatar: AvatarId, movement: Movement) {
        self.restate(avatar, |avatar| avatar.movement = movement);
    }

    /// Makes a change, and swaps the animation of the avatar's state if that changes with it.
    fn restate(&mut self, id: AvatarId, change: impl FnOnce(&mut crate::avatar::Avatar)) {
        let before = self.state_animation(id, self[id].movement.name());
        change(&mut self[id]);
        let after = self.state_animation(id, self[id].movement.name());
        if let (Some(before), Some(after)) = (before, after)
            && before.key != after.key
        {
            self[id].animations.retain(|playing| playing.key != before.key);
            self.play(id, after);
        }
    }

    /// What an avatar plays as it comes into the region.
    pub(super) fn stand_idle(&mut self, id: AvatarId) {
        self[id].movement = Movement::Standing;
        self[id].overrides.clear();
        self[id].animations = self.state_animation(id, "Standing").into_iter().collect();
    }

    fn state_animation(&self, avatar: AvatarId, state: &str) -> Option<Animation> {
        self[avatar].overrides.get(state).cloned().or_else(|| built_in(state_named(state)?.1))
    }

    fn play(&mut self, avatar: AvatarId, animation: Animation) {
        let playing = &mut self[avatar].animations;
        if playing.iter().all(|other| other.key != animation.key) {
            playing.drain(..playing.len().saturating_sub(MAX_PLAYING - 1));
            playing.push(animation);
        }
    }
}

/// In the prim, or else built in.
fn find(call: &mut Call<'_>, name: &str) -> Attempt<Animation> {
    let held = call.prim().inventory.get(name).filter(|it| it.asset.kind() == INVENTORY_ANIMATION);
    let held = held.map(|item| Animation { name: name.into(), key: item.key });
    Ok(held.or_else(|| built_in(name)).ok_or(format!("Could not find animation '{name}'"))?)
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
    let name = animation.name.clone();
    call.region.play(avatar, animation);
    call.report(HappeningKind::AnimationStart { avatar: call.region[avatar].label(), name });
    Ok(())
}

/// It takes a key too. Stopping what is not playing is no mistake.
fn stop(call: &mut Call<'_>, name: &str) -> Attempt {
    let (avatar, key) = (animated(call, "stop")?, Key::parse(name));
    let playing = call.region[avatar].animations.iter().find(|playing| playing.key == key);
    let Animation { name, key } = match playing {
        Some(playing) => playing.clone(),
        None if key.is_null() => find(call, name)?,
        None => Animation { name: name.into(), key },
    };
    call.region[avatar].animations.retain(|playing| playing.key != key);
    call.report(HappeningKind::AnimationStop { avatar: call.region[avatar].label(), name });
    Ok(())
}

fn animation_list(call: &mut Call<'_>, avatar: Key) -> Option<List> {
    let mut keys: Vec<_> = call.avatar(avatar)?.animations.iter().map(|each| each.key).collect();
    keys.sort();
    Some(keys.into_iter().map(Key::into_value).collect())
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
    call.region.restate(avatar, |avatar| _ = avatar.overrides.insert(state, animation));
    Ok(())
}

fn reset_override(call: &mut Call<'_>, state: &str) -> Attempt {
    let avatar = overridden(call)?;
    let only = if state == "ALL" { None } else { Some(known_state(call, state)?) };
    let is_kept = |state: &&str, _: &mut Animation| only.is_some_and(|only| only != *state);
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
}
