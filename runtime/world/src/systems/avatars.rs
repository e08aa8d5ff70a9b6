//! Avatars coming, going and moving about.

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::CHANGED_TELEPORT;

use super::{animations, attachments, bodies, events, movement, ragdolls, sitting};
use crate::model::event::RaisedEvent;
use crate::model::happening::HappeningKind;
use crate::model::ids::{AvatarId, ScriptId, Thing};
use crate::model::key::Key;
use crate::model::physique::Movement;
use crate::model::population::avatar::{Avatar, Visitor};
use crate::model::population::roster::Handle;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::space::REGION_CENTRE;
use crate::model::values::values;

/// Avatars that are not placed stand in a row, in front of the region's centre.
const ROW_LENGTH: usize = 8;
const ROW_SPACING: f32 = 0.5;

/// Brings a new avatar into the region. The first one owns the land.
pub(crate) fn add_avatar(
    region: &mut RegionState,
    visitor: Visitor,
    chosen: Option<Key>,
) -> AvatarId {
    let beside = (region.population.avatars.len() % ROW_LENGTH) as f32 * ROW_SPACING;
    let position = visitor.position.unwrap_or(REGION_CENTRE + Vec3::new(1.0, beside, 0.0));
    let group = visitor.group.clone().map_or(Key::NULL, |name| {
        let fellow = region.population.roster.find(&Handle::Group(name)).next();
        match fellow {
            Some(fellow) => region[fellow].group,
            None => region.keys.fresh(),
        }
    });
    // A key is drawn in any case, so that choosing one changes no other.
    let key = chosen.unwrap_or(region.keys.fresh());
    let id = region.population.add_avatar(Avatar::new(key, visitor, group, position));
    region.population.by_key.insert(key, Thing::Avatar(id));
    region[id].actor = region.animations.add_actor(Some(id));
    region.land.owner.get_or_insert(id);
    movement::stand_idle(region, id);
    id
}

/// The region's record of an avatar from another region, which is made if there is none.
pub(crate) fn introduce(region: &mut RegionState, avatar: &Avatar) -> AvatarId {
    region.resident_with(avatar.key).unwrap_or_else(|| {
        let mut record =
            Avatar::new(avatar.key, avatar.visitor.clone(), avatar.group, avatar.local().position);
        record.present = false;
        record.abroad = Some(avatar.balance());
        let id = region.population.add_avatar(record);
        region[id].actor = region.animations.add_actor(Some(id));
        id
    })
}

/// Puts an avatar at a position, after standing it up if it sits.
pub(crate) fn move_avatar(region: &mut RegionState, avatar: AvatarId, position: Vec3) {
    sitting::unseat(region, avatar);
    bodies::hold(region, avatar);
    region.population.set_position(Thing::Avatar(avatar), position);
}

/// Turns an avatar that is not sitting. Only the heading of the rotation counts.
pub(crate) fn turn(region: &mut RegionState, avatar: AvatarId, rotation: Quat) {
    if !region[avatar].is_sitting() {
        let heading = Quat::from_rotation_z((rotation * Vec3::X).truncate().to_angle());
        region.population.set_rotation(Thing::Avatar(avatar), heading);
    }
}

/// Changes how the avatar moves, though not where it is. A sitter or a ragdoll stands up first.
pub(crate) fn set_gait(region: &mut RegionState, avatar: AvatarId, movement: Movement) {
    sitting::unseat(region, avatar);
    ragdolls::get_up(region, avatar);
    region[avatar].walker.iter_mut().for_each(|walker| walker.is_striding = false);
    bodies::rouse(region, avatar);
    let was_moving = region[avatar].movement != Movement::Standing;
    movement::set_movement(region, avatar, movement);
    if was_moving != (movement != Movement::Standing) {
        let event =
            RaisedEvent::bare(if was_moving { Event::MOVING_END } else { Event::MOVING_START });
        for worn in region[avatar].attachments.clone() {
            events::raise_in_object(region, worn, &event);
        }
    }
}

/// Logs an avatar out, and its attachments go with it.
pub(crate) fn leave(region: &mut RegionState, id: AvatarId) {
    sitting::unseat(region, id);
    bodies::hold(region, id);
    attachments::take_off_outfit(region, id);
    animations::stop_playing(region, region[id].actor, |_| true);
    let avatar = &mut region.population.avatars[id];
    avatar.present = false;
    avatar.dialogs.clear();
    avatar.questions.clear();
    region.population.by_key.remove(&avatar.key);
}

/// Logs an avatar in again, where it was and wearing what it wore.
pub(crate) fn come_back(region: &mut RegionState, id: AvatarId) -> Result<(), Refusal> {
    let (label, key) = (region[id].label(), region[id].key);
    if region[id].present {
        return Err(Refusal(format!("{label} has not left")));
    }
    if region[id].abroad.is_some() {
        return Err(Refusal(format!("{label} is in another region")));
    }
    if region.land.keeps_out(key, region.now) {
        return Err(Refusal(format!("{label} is banned from the land")));
    }
    region[id].present = true;
    region.population.by_key.insert(key, Thing::Avatar(id));
    movement::stand_idle(region, id);
    attachments::put_on_outfit(region, id)
}

/// Has `script` teleport an avatar within the region.
pub(crate) fn teleport(region: &mut RegionState, script: ScriptId, avatar: AvatarId, to: Vec3) {
    let to = to.with_z(to.z.max(region.land.ground));
    move_avatar(region, avatar, to);
    for worn in region[avatar].attachments.clone() {
        events::object_changed(region, worn, CHANGED_TELEPORT);
    }
    let (avatar, text) = (region[avatar].label(), lslvm_vm::csv(&values![to]));
    region.report(script, HappeningKind::Teleport { avatar, text });
}

/// Has `script` teleport an avatar out of the region, to a place that is only named.
pub(crate) fn teleport_away(
    region: &mut RegionState,
    script: ScriptId,
    avatar: AvatarId,
    place: &str,
) {
    leave(region, avatar);
    let (avatar, text) = (region[avatar].label(), place.into());
    region.report(script, HappeningKind::Teleport { avatar, text });
}
