//! Tells the skeletons that have a gaze or constraints where they are, and what is around them.
//!
//! Nothing moves between two tasks, so once before the clock goes on is often enough. None of this
//! is on the agenda, and so it keeps no region from falling quiet.

use glam::Vec3;
use lslvm_animation::{ActorId, Plane, Surroundings};
use lslvm_compiler::builtins::constants::RC_REJECT_AGENTS;

use super::rays::{self, Blindness, RayHit};
use crate::model::animation::GazeTarget;
use crate::model::ids::{AvatarId, Thing};
use crate::model::region::RegionState;
use crate::model::space::Placement;

/// The ground is looked for this many metres down from a pelvis: to the feet, and a metre more.
const GROUND_DEPTH: f32 = 2.1;

/// Where `mHead` is at rest, relative to the soles.
const HEAD: Vec3 = Vec3::new(-0.025, 0.0, 1.683);

/// With no target the avatar's head goes back to its clips.
pub(crate) fn look_at(region: &mut RegionState, avatar: AvatarId, target: Option<GazeTarget>) {
    let (actor, now) = (region[avatar].actor, region.now.seconds());
    let seed = u128::from(region[avatar].key) as u64;
    region.animations.playlists[actor].gaze = target;
    match target {
        Some(_) => region.animations.crowd.start_gaze(actor, seed, now),
        None => region.animations.crowd.stop_gaze(actor, now),
    }
}

#[inline]
pub(crate) fn tell_all(region: &mut RegionState) {
    if region.animations.crowd.layered_actors().len() > 0 {
        for actor in region.animations.crowd.layered_actors().collect::<Vec<_>>() {
            tell(region, actor);
        }
    }
}

pub(crate) fn tell(region: &mut RegionState, actor: ActorId) {
    let has_layers = region.animations.crowd.has_layers(actor);
    let Some(performer) = has_layers.then(|| performer(region, actor)).flatten() else { return };
    let gaze = region.animations.playlists[actor].gaze;
    let needs_ground = region.animations.crowd.needs_ground(actor);
    let surroundings = Surroundings {
        root: region.ground_under(performer).into(),
        look_at: gaze.and_then(|target| point_of(region, target)),
        ground: needs_ground.then(|| floor_under(region, performer)).flatten(),
    };
    region.animations.crowd.set_surroundings(actor, surroundings, region.now.seconds());
}

/// The avatar or the root that a skeleton belongs to, if that is here.
fn performer(region: &RegionState, actor: ActorId) -> Option<Thing> {
    match region.animations.playlists.get(actor)?.avatar {
        Some(avatar) => region[avatar].present.then_some(Thing::Avatar(avatar)),
        None => {
            let mut objects = region.population.objects.values();
            let object = objects.find(|object| object.actor == Some(actor))?;
            (!object.is_stowed()).then(|| Thing::Prim(object.root()))
        }
    }
}

/// An avatar is looked at where its head is at rest, so that no pose depends on another's.
fn point_of(region: &RegionState, target: GazeTarget) -> Option<Vec3> {
    let thing = match target {
        GazeTarget::Point(point) => return Some(point),
        GazeTarget::Thing(key) => region.thing(key)?,
    };
    Some(match thing {
        Thing::Avatar(_) => region.ground_under(thing).compose(Placement::at(HEAD)).position,
        Thing::Prim(_) => region.position_of(thing),
    })
}

/// The land or the prim under a performer, other than itself and its seat.
fn floor_under(region: &mut RegionState, performer: Thing) -> Option<Plane> {
    let own_prim = match performer {
        Thing::Avatar(avatar) => region[avatar].seat_prim(),
        Thing::Prim(root) => Some(root),
    };
    let own = own_prim.map(|prim| region[prim].object);
    let from = region.position_of(performer);
    let blindness = Blindness { rejected: RC_REJECT_AGENTS, sees_phantoms: false };
    // This is the viewer's work, which no script pays for.
    let meter = std::mem::take(&mut region.meter);
    let hits = rays::cast(region, from, from - Vec3::Z * GROUND_DEPTH, blindness);
    region.meter = meter;
    let is_own =
        |hit: &RayHit| matches!(hit.thing, Some(Thing::Prim(it)) if Some(region[it].object) == own);
    let hit = hits.into_iter().find(|hit| !is_own(hit))?;
    Some(Plane { point: hit.position, normal: hit.normal })
}
