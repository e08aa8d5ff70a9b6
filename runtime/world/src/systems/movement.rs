//! The animation that goes with how an avatar is getting about, and scripts' overrides of it.

use super::animations;
use crate::model::animation::Animation;
use crate::model::ids::AvatarId;
use crate::model::physique::Movement;
use crate::model::population::avatar::Avatar;
use crate::model::region::RegionState;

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

/// The movement state of this name, with the name of its built-in animation.
pub(crate) fn state_named(name: &str) -> Option<(&'static str, &'static str)> {
    STATES.into_iter().find(|(state, _)| *state == name)
}

/// Puts the avatar in a movement state, and plays that state's animation.
pub(crate) fn set_movement(region: &mut RegionState, avatar: AvatarId, movement: Movement) {
    change_and_reanimate(region, avatar, |avatar| avatar.movement = movement);
}

/// Replaces the animation of one movement state.
pub(crate) fn set_override(
    region: &mut RegionState,
    avatar: AvatarId,
    state: &str,
    animation: Animation,
) {
    change_and_reanimate(region, avatar, |avatar| {
        avatar.overrides.insert(state.into(), animation);
    });
}

/// Restores the usual animation of one movement state, or with `None` of all.
pub(crate) fn reset_overrides(region: &mut RegionState, avatar: AvatarId, only: Option<&str>) {
    let is_kept = |state: &String, _: &mut Animation| only.is_some_and(|only| only != *state);
    change_and_reanimate(region, avatar, |avatar| avatar.overrides.retain(is_kept));
}

/// Has an avatar that comes into the region stand, with no overrides.
pub(crate) fn stand_idle(region: &mut RegionState, id: AvatarId) {
    region[id].movement = Movement::Standing;
    region[id].overrides.clear();
    if let Some(standing) = state_animation(region, id, "Standing") {
        animations::play(region, region[id].actor, standing, None);
    }
}

/// The animation that the avatar plays in a movement state: its override, or else the built-in one.
pub(crate) fn state_animation(
    region: &RegionState,
    avatar: AvatarId,
    state: &str,
) -> Option<Animation> {
    let usual = || Animation::built_in(state_named(state)?.1);
    region[avatar].overrides.get(state).cloned().or_else(usual)
}

/// Changes an avatar, and swaps the animation of its movement state if that has changed with it.
fn change_and_reanimate(region: &mut RegionState, id: AvatarId, change: impl FnOnce(&mut Avatar)) {
    let before = state_animation(region, id, region[id].movement.name());
    change(&mut region[id]);
    let after = state_animation(region, id, region[id].movement.name());
    if let (Some(before), Some(after)) = (before, after)
        && before.key != after.key
    {
        animations::stop_playing(region, region[id].actor, |entry| {
            entry.animation.key == before.key
        });
        animations::play(region, region[id].actor, after, None);
    }
}
