//! Ranks every frame of every track by how far the body would stray without it.
//!
//! The ranking does not depend on the tolerance. An upload lowers a bar until what is above it
//! meets the tolerance, so a looser one can never keep more keys.

use glam::{Quat, Vec3};

use super::Kept;
use crate::keys::Keyed;
use crate::motion::{SKIN, Track};
use crate::pose::angle_between;
use crate::{BONE_COUNT, Bone, Pose};

/// A longer run of frames is split in its middle half, which keeps ranking from being quadratic.
const FREELY_SPLIT: usize = 256;

/// For each frame of a track, how many metres the body would stray without it. The reference
/// frame's figure is negative, so that it is never kept.
pub(crate) struct Ranking {
    rotations: Vec<f32>,
    positions: Vec<f32>,
}

/// The thresholds to try: from 1 m down to a micrometre in steps of 5%, and then one that keeps
/// every frame.
pub(crate) fn bars() -> impl Iterator<Item = f32> {
    std::iter::successors(Some(1.0_f32), |bar| Some(bar * 0.95).filter(|&bar| bar > 1e-6))
        .chain([0.0])
}

/// Whether leaving a track out would change the pose, or what the viewer would have uploaded.
pub(crate) fn matters(track: &Track) -> bool {
    let rest = track.bone.map_or(Vec3::ZERO, |bone| Pose::default().positions[bone.index()]);
    super::moves(track)
        || track.rotations[1..]
            .iter()
            .any(|&rotation| angle_between(rotation, Quat::IDENTITY) > 1e-5)
        || track.positions.iter().skip(1).any(|position| position.distance(rest) > 1e-5)
}

impl Ranking {
    pub fn of(track: &Track) -> Self {
        let lever = SKIN + track.bone.map_or(0.0, reach);
        Self { rotations: rank(&track.rotations, lever), positions: rank(&track.positions, 1.0) }
    }

    pub fn above(&self, bar: f32) -> Kept {
        let frames =
            |ranks: &[f32]| (0..ranks.len()).filter(|&frame| ranks[frame] >= bar).collect();
        Kept { rotations: frames(&self.rotations), positions: frames(&self.positions) }
    }
}

/// The length of the longest chain of bones that hangs from this one.
fn reach(of: Bone) -> f32 {
    let mut reaches = [0.0_f32; BONE_COUNT];
    for (bone, parent) in Bone::all().rev().filter_map(|bone| Some((bone, bone.parent()?))) {
        reaches[parent.index()] =
            reaches[parent.index()].max(reaches[bone.index()] + bone.offset().length());
    }
    reaches[of.index()]
}

/// Douglas and Peucker's splitting. No frame outranks one that it was split off by.
fn rank<T: Keyed>(frames: &[T], lever: f32) -> Vec<f32> {
    let gap = |a: T, b: T| a.gap(b) * lever;
    let mut ranks = vec![-1.0; frames.len()];
    let Some(last) = frames.len().checked_sub(1) else { return ranks };
    // Without its last key a track holds its first.
    ranks[last] = frames[1..].iter().map(|&frame| gap(frames[1], frame)).fold(0.0, f32::max);
    let mut spans = vec![(1, last, ranks[last])];
    ranks[1] = f32::INFINITY;
    while let Some((first, last, ceiling)) = spans.pop() {
        let length = last - first;
        let error = |at: usize| {
            gap(
                frames[first].towards(frames[last], (at - first) as f32 / length as f32),
                frames[at],
            )
        };
        let Some((worst, at)) =
            (first + 1..last).map(|at| (error(at), at)).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            continue;
        };
        let split = if length > FREELY_SPLIT {
            at.clamp(first + length / 4, last - length / 4)
        } else {
            at
        };
        ranks[split] = worst.min(ceiling);
        spans.extend([(first, split, ranks[split]), (split, last, ranks[split])]);
    }
    ranks
}
