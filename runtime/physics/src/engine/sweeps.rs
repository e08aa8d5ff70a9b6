//! Finds what has passed through a detector within one step. Rapier looks only at the steps' ends.

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::convert::aabb;
use crate::{Body, Presence, Side, Touch};

/// Two bodies that move by less than this against each other skip nothing, in metres.
const SHORTEST_SWEEP: f32 = 0.01;

/// The detectors and the solids that may meet in a step, with where they were as it began.
pub(super) struct Sweeps(Vec<[(usize, Vec3); 2]>);

impl Sweeps {
    pub fn before_step(bodies: &[Body], chosen: &[usize]) -> Self {
        let with = |presence| {
            chosen.iter().copied().filter(move |&index| bodies[index].nature.presence == presence)
        };
        let detectors = Vec::from_iter(with(Presence::Detector));
        if detectors.is_empty() {
            return Self(Vec::new());
        }
        let leaves = Vec::from_iter(detectors.iter().map(|&index| aabb(bodies[index].reach())));
        let (tree, mut pairs) = (Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), Vec::new());
        for solid in with(Presence::Solid) {
            let reach = aabb(bodies[solid].reach());
            let near = tree.intersect_aabb(&reach).map(|leaf| [detectors[leaf as usize], solid]);
            let moving = near.filter(|pair| pair.iter().any(|&index| bodies[index].is_free()));
            pairs.extend(moving.map(|pair| pair.map(|index| (index, middle(&bodies[index])))));
        }
        Self(pairs)
    }

    /// Follows the middle of the smaller of each two, as the larger has seen it move.
    pub fn touches(self, bodies: &[Body]) -> impl Iterator<Item = Touch> {
        self.0.into_iter().filter_map(|mut pair| {
            pair.sort_by(|a, b| width(&bodies[a.0]).total_cmp(&width(&bodies[b.0])));
            let [(small, start), (large, other_start)] = pair;
            let (to, target) = (middle(&bodies[small]), &bodies[large]);
            let from = start + middle(target) - other_start;
            (from.distance(to) >= SHORTEST_SWEEP).then_some(())?;
            let hit = target.solid.hits(target.motion.pose, from, to).next()?;
            Some(Touch {
                first: Side { body: small, part: 0 },
                second: Some(Side { body: large, part: hit.part }),
                point: from.lerp(to, hit.share),
                normal: Vec3::ZERO,
            })
        })
    }
}

fn middle(body: &Body) -> Vec3 {
    let bounds = body.solid.bounds();
    body.motion.pose.place(bounds.min.midpoint(bounds.max))
}

fn width(body: &Body) -> f32 {
    body.solid.bounds().min.distance(body.solid.bounds().max)
}
