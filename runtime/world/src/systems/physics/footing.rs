//! What each walker stands on, which a ray finds after the step.

use glam::Quat;
use lslvm_compiler::builtins::constants::{RC_REJECT_AGENTS, RC_REJECT_LAND};
use lslvm_physics::{Motion, Pose, STEP, Touch};

use super::cast::{Cast, Player};
use super::collisions::Meeting;
use crate::model::ids::{AvatarId, ObjectId, Thing};
use crate::model::physics::walker::KNEE_HEIGHT;
use crate::model::physique::{AVATAR_SIZE, Movement};
use crate::model::region::RegionState;
use crate::systems::rays::{self, Blindness};

const HALF_HEIGHT: f32 = AVATAR_SIZE.z / 2.0;

/// A slope whose normal is less upright than this cannot be stood on.
const STEEPEST: f32 = 0.4;

/// Puts each walker on what is under its feet, and adds that to what it meets.
pub(super) fn find_footing(
    region: &mut RegionState,
    cast: &mut Cast,
    touches: &[Touch],
    meetings: &mut Vec<Meeting>,
) {
    for (index, (player, body)) in cast.players.iter().zip(&mut cast.bodies).enumerate() {
        let Player::Walker(id, _) = *player else { continue };
        let motion = &mut body.motion;
        let support = support_of(region, id, motion);
        if let Some((thing, height)) = support {
            (motion.pose.position.z, motion.velocity.z) =
                (height + HALF_HEIGHT, motion.velocity.z.max(0.0));
            if let Some(Thing::Prim(prim)) = thing {
                ride(region, region[prim].object, &mut motion.pose);
            }
            let (own, place) = (Thing::Avatar(id), motion.pose.position.with_z(height));
            if thing.is_some() || height == region.land.ground {
                meetings.push(Meeting { own, other: thing, place });
            }
            meetings.extend(thing.map(|thing| Meeting { own: thing, other: Some(own), place }));
        }
        let holds_it_up = |touch: &Touch| {
            touch.first.body == index && touch.normal.z > STEEPEST
                || touch.second.is_some_and(|side| side.body == index) && -touch.normal.z > STEEPEST
        };
        region[id].walker.get_or_insert_default().is_on_foot =
            support.is_some() || touches.iter().any(holds_it_up);
    }
}

/// Takes a walker along with the object that it stands on.
fn ride(region: &RegionState, support: ObjectId, pose: &mut Pose) {
    let (root, spin) = (Thing::Prim(region[support].root()), region.spin_of(support).z);
    let arm = pose.position - region.position_of(root);
    let turn = Quat::from_rotation_z(spin * STEP);
    pose.position += (region.velocity_of(root) * STEP + turn * arm - arm).with_z(0.0);
    if spin != 0.0 {
        pose.rotation = (turn * pose.rotation).normalize();
    }
}

/// The prim that it has come down on, if not the ground or its level, and the height of that.
fn support_of(
    region: &mut RegionState,
    id: AvatarId,
    motion: &Motion,
) -> Option<(Option<Thing>, f32)> {
    let (walker, was) = (region[id].walker.as_deref()?, region[id].local().position.z);
    let (level, middle) = (walker.level, motion.pose.position);
    // On foot it follows a step down, too.
    let is_sticking =
        walker.is_on_foot && motion.velocity.z < 0.0 && region[id].movement != Movement::Flying;
    let knee = was.max(middle.z) - HALF_HEIGHT + KNEE_HEIGHT;
    let sole = middle.z - HALF_HEIGHT - if is_sticking { KNEE_HEIGHT } else { 0.0 };
    let blindness = Blindness { rejected: RC_REJECT_AGENTS | RC_REJECT_LAND, sees_phantoms: false };
    let hits = rays::cast(region, middle.with_z(knee), middle.with_z(sole), blindness);
    let prim =
        hits.first().filter(|hit| hit.normal.z > STEEPEST).map(|hit| (hit.thing, hit.position.z));
    let floor = level.map_or(region.land.ground, |level| level.max(region.land.ground));
    prim.filter(|&(_, height)| height >= floor).or((sole <= floor).then_some((None, floor)))
}
