//! Decides which bodies the solver needs, and keeps its work bounded.

use std::collections::BTreeSet;

use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::convert::aabb;
use crate::{Body, Bounds, Joint, Presence, Role};

/// A body that may touch more earlier ones than this, fixed ones included, is jammed.
const MOST_NEIGHBOURS: usize = 256;
/// So is one that would bring the pairs of parts that may touch, in the whole step, above this.
const MOST_PAIRS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It can touch nothing in this step.
    Alone,
    Near,
    Jammed,
}

/// Gives each body's standing.
pub(super) fn survey(bodies: &[Body], joints: &[Joint], ground: Bounds) -> Vec<Standing> {
    let reach = |body: &Body| body.motion.is_sound().then(|| body.reach());
    let reaches = Vec::from_iter(bodies.iter().map(reach));
    let solid_reach = |index: usize| {
        reaches[index].filter(|_| bodies[index].nature.presence != Presence::Phantom)
    };
    let (solids, leaves): (Vec<_>, Vec<_>) =
        (0..bodies.len()).filter_map(|index| Some((index, aabb(solid_reach(index)?)))).unzip();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
    let jointed = BTreeSet::from_iter(joints.iter().flat_map(|joint| joint.ends).map(|(id, _)| id));

    let mut standings = vec![Standing::Alone; bodies.len()];
    let (mut pairs, mut neighbours) = (0, Vec::new());
    for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.is_free()) {
        let Some(reach) = reaches[index] else {
            standings[index] = Standing::Jammed;
            continue;
        };
        neighbours.clear();
        if let Some(around) = solid_reach(index).map(aabb) {
            let is_settled = |&other: &usize| {
                !bodies[other].is_free() || other < index && standings[other] != Standing::Jammed
            };
            let found = tree.intersect_aabb(&around).map(|leaf| solids[leaf as usize]);
            neighbours.extend(found.filter(is_settled).take(MOST_NEIGHBOURS + 1));
        }
        let parts_near = neighbours.iter().map(|&other| parts_within(&bodies[other], reach));
        let new_pairs = parts_near.sum::<usize>() * body.solid.pieces.len();
        if neighbours.len() > MOST_NEIGHBOURS || pairs + new_pairs > MOST_PAIRS {
            standings[index] = Standing::Jammed;
            continue;
        }
        pairs += new_pairs;
        if new_pairs > 0 || reach.overlaps(ground) || jointed.contains(&body.id) {
            standings[index] = Standing::Near;
            neighbours.iter().for_each(|&other| standings[other] = Standing::Near);
        }
    }
    standings
}

/// Whether these bodies are far more work than [`survey`] lets through, in whatever order.
pub(super) fn is_overcrowded(bodies: &[Body]) -> bool {
    let leaves = bodies.iter().enumerate().map(|(index, body)| (index, aabb(body.reach())));
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    let mut pairs = 0;
    bodies.iter().filter(|body| body.is_free() && body.nature.presence != Presence::Phantom).any(
        |body| {
            let (reach, around) = (body.reach(), aabb(body.reach()));
            let near = tree.intersect_aabb(&around).map(|other| &bodies[other as usize]);
            let others = near
                .filter(|other| other.id != body.id && other.nature.presence != Presence::Phantom);
            pairs += others.map(|other| parts_within(other, reach)).sum::<usize>()
                * body.solid.pieces.len();
            // Two free bodies count each other here.
            pairs > 3 * MOST_PAIRS
        },
    )
}

/// How many of a body's parts may come into a box, which the body as a whole does.
fn parts_within(body: &Body, reach: Bounds) -> usize {
    let pieces = body.solid.pieces.iter();
    match body.nature.role {
        Role::Fixed => {
            pieces.filter(|piece| piece.bounds.at(body.motion.pose).overlaps(reach)).count()
        }
        Role::Free | Role::Carried => pieces.len(),
    }
}
