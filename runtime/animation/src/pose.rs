//! Where every bone is at one moment.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{BONE_COUNT, Bone};

/// Each bone relative to its parent. The pelvis's position is its move from where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub rotations: [Quat; BONE_COUNT],
    pub positions: [Vec3; BONE_COUNT],
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Frame {
    /// Where something is that is placed at `local` relative to this.
    pub fn compose(self, local: Self) -> Self {
        Self {
            position: self.position + self.rotation * local.position,
            rotation: self.rotation * local.rotation,
        }
    }

    /// Where a point is that is at `local` relative to this.
    pub(crate) fn place(self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// Makes a point relative to this. It undoes [`Frame::place`].
    pub(crate) fn localise(self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }
}

impl Default for Pose {
    /// The skeleton at rest.
    fn default() -> Self {
        let mut positions = [Vec3::ZERO; BONE_COUNT];
        Bone::all().skip(1).for_each(|bone| positions[bone.index()] = bone.offset());
        Self { rotations: [Quat::IDENTITY; BONE_COUNT], positions }
    }
}

impl Pose {
    /// A bone relative to its parent, or the pelvis to the ground under where it stands.
    pub fn local(&self, bone: Bone) -> Frame {
        let standing = if bone == Bone::PELVIS { bone.offset() } else { Vec3::ZERO };
        Frame {
            position: standing + self.positions[bone.index()],
            rotation: self.rotations[bone.index()],
        }
    }

    /// One bone relative to that ground.
    pub(crate) fn frame_of(&self, bone: Bone) -> Frame {
        let ancestors = std::iter::successors(bone.parent(), |bone| bone.parent());
        ancestors.fold(self.local(bone), |frame, ancestor| self.local(ancestor).compose(frame))
    }

    /// Every bone relative to that ground.
    pub fn in_model_space(&self) -> [Frame; BONE_COUNT] {
        let mut frames = [Frame::default(); BONE_COUNT];
        for bone in Bone::all() {
            let parent = bone.parent().map_or(Frame::default(), |parent| frames[parent.index()]);
            frames[bone.index()] = parent.compose(self.local(bone));
        }
        frames
    }
}

/// Radians. Unlike an arc cosine, this is precise for small angles.
pub fn angle_between(a: Quat, b: Quat) -> f32 {
    let turn = a.conjugate() * b;
    2.0 * libm::atan2f(turn.xyz().length(), turn.w.abs())
}
