//! The jump that a looping clip makes when it starts over. The viewer does not smooth it.

use crate::motion::farthest_apart;
use crate::{Bone, Clip, Pose, angle_between};

#[derive(Clone, Copy, Debug)]
pub struct Seam {
    /// The largest jump in a joint's rotation relative to its parent, and that joint.
    pub degrees: f32,
    pub joint: Bone,
    /// The largest jump of a point 3 cm from a joint, in model space.
    pub millimetres: f32,
}

impl Seam {
    /// `None` if the clip does not loop.
    pub fn of(clip: &Clip) -> Option<Self> {
        let timing = clip.timing;
        if !timing.loops {
            return None;
        }
        // A loop of no length holds the pose at its end.
        let [start, end] = [timing.loop_in.min(timing.loop_out), timing.loop_out].map(|seconds| {
            let mut pose = Pose::default();
            clip.sample(seconds, &mut pose);
            pose
        });
        let turn = |bone: Bone| angle_between(start.local(bone).rotation, end.local(bone).rotation);
        // The last of equals wins, so from the leaves up it is the one nearest the pelvis.
        let joint = Bone::all().rev().max_by(|&a, &b| turn(a).total_cmp(&turn(b)))?;
        let millimetres = farthest_apart(&start, &end) * 1000.0;
        Some(Self { degrees: turn(joint).to_degrees(), joint, millimetres })
    }
}
