//! Waking bodies and avatars, and putting them to sleep. What sleeps is in no step, and costs nothing.

use glam::Vec3;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::STATUS_PHANTOM;
use lslvm_physics::Bounds;

use super::{events, movement};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::fuel::Work;
use crate::model::ids::{AvatarId, ObjectId, PrimId, ScriptId, Thing};
use crate::model::physics::drift::Drift;
use crate::model::physics::walker::{KNEE_HEIGHT, Walker};
use crate::model::physique::{AVATAR_SIZE, Movement};
use crate::model::population::avatar::Avatar;
use crate::model::region::RegionState;

/// What is this near an object may rest on it, in metres.
const NEARBY: f32 = 0.1;

/// Wakes an object, if it is physical.
pub(crate) fn wake(region: &mut RegionState, id: ObjectId) {
    if !region[id].is_physical() {
        return;
    }
    let drift = &mut region[id].body_mut().drift;
    drift.still_frames = 0;
    if !std::mem::replace(&mut drift.is_awake, true) {
        activate(region, id);
        events::raise_in_object(region, id, &RaisedEvent::bare(Event::MOVING_START));
    }
}

/// Enters an object that has woken, been loaded or crossed in the list of those that are awake.
pub(crate) fn activate(region: &mut RegionState, id: ObjectId) {
    region.physics.has_had_bodies |= region[id].is_physical();
    if region[id].is_awake() {
        region.physics.awake.insert(region[id].serial, id);
        region.population.note_moved(id);
        book_step(region);
    }
}

/// Stops an object dead, and puts it to sleep.
pub(crate) fn halt(region: &mut RegionState, id: ObjectId) {
    let was_awake = region[id].is_awake();
    region[id].body.iter_mut().for_each(|body| body.stop());
    region.population.note_moved(id);
    if was_awake {
        region.physics.awake.remove(&region.population.objects[id].serial);
        events::raise_in_object(region, id, &RaisedEvent::bare(Event::MOVING_END));
    }
}

/// Moves a prim or a sitter of an object, and wakes whatever that may concern.
pub(crate) fn move_link(
    region: &mut RegionState,
    id: ObjectId,
    link: Thing,
    change: impl FnOnce(&mut RegionState),
) {
    let bounds = |region: &mut RegionState| match link {
        Thing::Prim(prim) if prim != region[id].root() => bounds_of_prim(region, prim),
        _ => bounds_with_sitters(region, id),
    };
    wake(region, id);
    disturb_within(region, id, bounds);
    change(region);
    disturb_within(region, id, bounds);
}

/// Does the same for a change of what a prim's shape is made from.
pub(crate) fn reshape<T>(
    region: &mut RegionState,
    prim: PrimId,
    change: impl FnOnce(&mut RegionState) -> T,
) -> T {
    let id = region[prim].object;
    if region[id].is_physical() {
        region.meter.charge(Work::Making(region[id].prims.len()));
    }
    wake(region, id);
    disturb_within(region, id, |region| bounds_of_prim(region, prim));
    let result = change(region);
    region.population.note_reshaped(id);
    disturb_within(region, id, |region| bounds_of_prim(region, prim));
    result
}

/// Wakes an object and all that is next to it.
pub(crate) fn disturb(region: &mut RegionState, id: ObjectId) {
    wake(region, id);
    disturb_neighbours(region, id);
}

pub(crate) fn disturb_neighbours(region: &mut RegionState, id: ObjectId) {
    disturb_within(region, id, |region| region.population.bounds_of(id));
}

/// Wakes all that physics has, as when the ground or the water has moved.
pub(crate) fn disturb_everything(region: &mut RegionState) {
    let mut objects = Vec::from_iter(region.population.objects.keys());
    objects.sort_by_key(|&object| region[object].serial);
    objects.into_iter().for_each(|object| wake(region, object));
    Vec::from_iter(region.present_avatars()).into_iter().for_each(|avatar| rouse(region, avatar));
}

/// Wakes what is next to some of an object, since it may have lost a support or be in the way.
fn disturb_within(
    region: &mut RegionState,
    id: ObjectId,
    bounds: impl FnOnce(&mut RegionState) -> Bounds,
) {
    let on_ground = region.land.ground + AVATAR_SIZE.z / 2.0 + NEARBY;
    let has_people = region.population.lowest_avatar.is_some_and(|lowest| lowest <= on_ground);
    if !region.physics.has_had_bodies && !has_people || !region[id].is_rezzed() {
        return;
    }
    let (bounds, is_solid) = (bounds(region), !region[id].has_status(STATUS_PHANTOM));
    wake_sleepers(region, bounds, Some(id));
    let is_concerned = |&(id, avatar): &(AvatarId, &Avatar)| {
        if avatar.walker.is_some() {
            return region.bounds_of_avatar(id).widened(NEARBY).overlaps(bounds);
        }
        // One who holds her place is only lifted, and only from the ground.
        let middle = avatar.local().position;
        let feet = middle.z - AVATAR_SIZE.z / 2.0;
        is_solid
            && (feet - region.land.ground).abs() <= NEARBY
            && (feet..feet + KNEE_HEIGHT).contains(&bounds.max.z)
            && Bounds::around(middle, Vec3::Z * AVATAR_SIZE.z).overlaps(bounds)
    };
    let concerned = region.population.avatars.iter().filter(is_concerned);
    for avatar in Vec::from_iter(concerned.map(|(avatar, _)| avatar)) {
        loosen(region, avatar);
    }
}

/// Wakes what may rest on an avatar.
pub(crate) fn disturb_around(region: &mut RegionState, id: AvatarId) {
    let bounds = region.bounds_of_avatar(id);
    wake_sleepers(region, bounds, None);
    if region[id].doll().is_some() {
        let is_near = |&other: &AvatarId| {
            region[other].doll().is_some() && region.bounds_of_avatar(other).overlaps(bounds)
        };
        for other in Vec::from_iter(region.present_avatars().filter(is_near)) {
            loosen(region, other);
        }
    }
}

fn wake_sleepers(region: &mut RegionState, bounds: Bounds, except: Option<ObjectId>) {
    if region.physics.has_had_bodies {
        let sleepers = region.population.sleepers_within(&[bounds.widened(NEARBY)]);
        sleepers
            .into_iter()
            .filter(|&sleeper| Some(sleeper) != except)
            .for_each(|sleeper| wake(region, sleeper));
    }
}

fn bounds_with_sitters(region: &mut RegionState, id: ObjectId) -> Bounds {
    let own = region.population.bounds_of(id);
    let places = region[id].sitters.iter().map(|&sitter| region.position_of(Thing::Avatar(sitter)));
    places
        .map(|place| Bounds::around(place, Vec3::splat(AVATAR_SIZE.z / 2.0)))
        .fold(own, Bounds::union)
}

fn bounds_of_prim(region: &RegionState, prim: PrimId) -> Bounds {
    Bounds::around(Vec3::ZERO, region[prim].size / 2.0)
        .at(region.placement_of(Thing::Prim(prim)).into())
}

/// Hands a standing avatar over to physics, and wakes it.
pub(crate) fn loosen(region: &mut RegionState, id: AvatarId) -> Option<&mut Walker> {
    if !region[id].present || region[id].is_sitting() {
        return None;
    }
    let Walker { drift, doll, .. } = &mut **region[id].walker.get_or_insert_default();
    doll.iter_mut().for_each(|doll| doll.landed_frames = 0);
    drift.still_frames = 0;
    if !std::mem::replace(&mut drift.is_awake, true) {
        activate_avatar(region, id);
        tell_attachments(region, id, Event::MOVING_START);
    }
    region[id].walker.as_deref_mut()
}

/// Wakes an avatar that physics has been handed before.
pub(crate) fn rouse(region: &mut RegionState, id: AvatarId) {
    if region[id].walker.is_some() {
        loosen(region, id);
    }
}

pub(crate) fn activate_avatar(region: &mut RegionState, id: AvatarId) {
    region.population.note_height(id);
    region.physics.has_had_bodies |= region[id].walker.is_some();
    if region[id].is_awake() {
        book_step(region);
    }
}

pub(crate) fn halt_avatar(region: &mut RegionState, id: AvatarId) {
    let drift = region[id].walker.as_mut().map(|walker| std::mem::take(&mut walker.drift));
    if let Some(Drift { is_awake: true, .. }) = drift {
        tell_attachments(region, id, Event::MOVING_END);
    }
}

/// Has an avatar hold its place again, as one does that has sat down or been put somewhere.
pub(crate) fn hold(region: &mut RegionState, id: AvatarId) {
    disturb_around(region, id);
    halt_avatar(region, id);
    if region[id].walker.take().is_some_and(|walker| walker.is_striding) {
        movement::set_movement(region, id, Movement::Standing);
    }
}

/// Ends the hover that a script has set, and if it is `leaving` its buoyancy too.
pub(crate) fn release_lift(region: &mut RegionState, script: ScriptId, is_leaving: bool) {
    let (name, object) = (region[script].name.clone(), region[region[script].prim].object);
    let Some(body) = &mut region[object].body else { return };
    let hover = body.hover.take_if(|hover| hover.script == *name);
    let buoyancy = body.buoyancy.take_if(|buoyancy| is_leaving && buoyancy.script == *name);
    if hover.is_some() || buoyancy.is_some() {
        stir(region, object);
    }
}

/// Wakes what an object's forces act on: itself, or its wearer if physics has that.
pub(crate) fn stir(region: &mut RegionState, id: ObjectId) {
    match region[id].wearer() {
        Some(wearer) => rouse(region, wearer),
        None => wake(region, id),
    }
}

pub(crate) fn book_step(region: &mut RegionState) {
    if !std::mem::replace(&mut region.physics.is_booked, true) {
        region.agenda.book(region.next_frame(), Task::Physics);
    }
}

fn tell_attachments(region: &mut RegionState, id: AvatarId, event: Event) {
    region.meter.charge(Work::Visits(region[id].attachments.len()));
    for worn in region[id].attachments.clone() {
        events::raise_in_object(region, worn, &RaisedEvent::bare(event));
    }
}
