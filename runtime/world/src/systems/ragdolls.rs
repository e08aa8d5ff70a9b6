//! Avatars collapsing into ragdolls, and getting up again.

use glam::Vec3;
use lslvm_animation::{ActorId, Pose};
use lslvm_compiler::builtins::constants::RC_REJECT_AGENTS;
use lslvm_physics::GRAVITY;

use super::rays::{self, Blindness};
use super::{bodies, movement, sitting, surroundings};
use crate::model::fuel::Work;
use crate::model::ids::{AvatarId, Thing};
use crate::model::physics::anatomy::{ANATOMY, LIMB_COUNT};
use crate::model::physics::doll::{Doll, Rising};
use crate::model::physics::walker::Walker;
use crate::model::physique::{AVATAR_SIZE, Movement};
use crate::model::region::RegionState;
use crate::model::space::Placement;

/// Straight legs could stay standing, so the knees start forwards at this many metres a second.
const BUCKLING_SPEED: f32 = GRAVITY / 20.0;

/// One who gets up stands on what is within so many metres below the pelvis.
const FLOOR_DEPTH: f32 = 1.1;

pub(crate) fn set(region: &mut RegionState, id: AvatarId, is_limp: bool) {
    if is_limp { collapse(region, id) } else { get_up(region, id) }
}

/// Turns an avatar into a ragdoll, in the pose and with the speed that it has. A sitter leaves its seat.
fn collapse(region: &mut RegionState, id: AvatarId) {
    if region[id].doll().is_some() {
        return;
    }
    region.meter.charge(Work::Making(LIMB_COUNT));
    let (avatar, actor) = (Thing::Avatar(id), region[id].actor);
    surroundings::tell(region, actor);
    let pose = pose_at(region, actor, region.now.seconds()).clone();
    let ground = ground_from_position(region, id);
    let mut doll = Doll::new(&pose, ground, region.velocity_of(avatar));
    for (limb, segment) in doll.limbs.iter_mut().zip(&*ANATOMY) {
        if segment.bone.name().starts_with("mKnee") {
            limb.velocity += ground.rotation * Vec3::X * BUCKLING_SPEED;
        }
    }
    let pelvis = doll.limbs[0].place.position;
    doll.stay_behind(pelvis);
    let position = region.position_of(avatar) + pelvis;

    sitting::unseat(region, id);
    bodies::disturb_around(region, id);
    movement::set_movement(region, id, Movement::Standing);
    region.population.set_position(avatar, position);
    if let Some(walker) = bodies::loosen(region, id) {
        walker.drift.velocity = doll.limbs[0].velocity;
        *walker =
            Walker { drift: walker.drift.clone(), doll: Some(doll.into()), ..Walker::default() };
    }
}

/// Stands a ragdoll up where its pelvis is.
pub(crate) fn get_up(region: &mut RegionState, id: AvatarId) {
    if region[id].doll().is_none() {
        return;
    }
    bodies::disturb_around(region, id);
    let pelvis = region[id].local().position;
    let blindness = Blindness { rejected: RC_REJECT_AGENTS, sees_phantoms: false };
    let below = rays::cast(region, pelvis, pelvis - Vec3::Z * FLOOR_DEPTH, blindness);
    let height = below.first().map_or(pelvis.z, |floor| floor.position.z + AVATAR_SIZE.z / 2.0);
    region.population.set_position(Thing::Avatar(id), pelvis.with_z(height));
    if let Some(walker) = bodies::loosen(region, id)
        && let Some(mut doll) = walker.doll.take()
    {
        doll.stay_behind(Vec3::Z * (height - pelvis.z));
        walker.rising = Some(Rising { doll: *doll, frames: 0 }.into());
    }
}

/// A skeleton's pose: that of its clips, unless it is a ragdoll or has just been one.
pub(crate) fn pose_at(region: &mut RegionState, actor: ActorId, seconds: f64) -> &Pose {
    let avatar = region.animations.playlists[actor].avatar;
    let Some(id) = avatar.filter(|&id| region[id].walker.is_some()) else {
        return region.animations.crowd.pose(actor, seconds);
    };
    let (ground, animations) = (ground_from_position(region, id), &mut region.animations);
    let pose = match region.population.avatars[id].walker.as_deref() {
        Some(Walker { doll: Some(doll), .. }) => doll.pose(ground),
        Some(Walker { rising: Some(rising), .. }) => {
            rising.pose(ground, animations.crowd.pose(actor, seconds))
        }
        _ => return animations.crowd.pose(actor, seconds),
    };
    animations.limp_pose.insert(pose.into())
}

fn ground_from_position(region: &RegionState, id: AvatarId) -> Placement {
    let ground = region.ground_under(Thing::Avatar(id));
    Placement { position: ground.position - region.position_of(Thing::Avatar(id)), ..ground }
}
