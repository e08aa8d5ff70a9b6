//! The eleven capsules of a ragdoll, and the joints between them.

use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec3};
use lslvm_animation::Bone;
use lslvm_physics::{Form, Part, Pose, Solid};

use super::material::FLESH;
use crate::model::physique::AVATAR_MASS;

pub(crate) const LIMB_COUNT: usize = 11;

pub(crate) struct Segment {
    pub bone: Bone,
    /// The index of the segment that it hangs from. The pelvis has none.
    pub parent: Option<usize>,
    /// In the bone's frame.
    pub solid: Arc<Solid>,
    /// The least and the greatest turn about each of the bone's axes, in radians.
    pub limits: [[f32; 2]; 3],
}

struct Plan {
    bone: &'static str,
    share_of_mass: f32,
    ends: [[f32; 3]; 2],
    radius: f32,
    /// In degrees.
    limits: [[f32; 2]; 3],
}

const LOCKED: [f32; 2] = [0.0; 2];

#[rustfmt::skip]
const TRUNK: [Plan; 3] = [
    Plan { bone: "mPelvis", share_of_mass: 0.15, ends: [[0.0, -0.075, -0.02], [0.0, 0.075, -0.02]], radius: 0.1, limits: [LOCKED; 3] },
    Plan { bone: "mTorso", share_of_mass: 0.34, ends: [[0.0, 0.0, 0.08], [-0.02, 0.0, 0.31]], radius: 0.11, limits: [[-25.0, 25.0], [-25.0, 60.0], [-30.0, 30.0]] },
    Plan { bone: "mNeck", share_of_mass: 0.08, ends: [[0.015, 0.0, 0.11], [0.015, 0.0, 0.16]], radius: 0.09, limits: [[-35.0, 35.0], [-45.0, 45.0], [-60.0, 60.0]] },
];

/// The left side. The right one is its mirror image. A forearm has its hand, and a shin its heel.
#[rustfmt::skip]
const LIMBS: [Plan; 4] = [
    Plan { bone: "mShoulder", share_of_mass: 0.03, ends: [[0.0; 3], [0.0, 0.248, 0.0]], radius: 0.05, limits: [[-85.0, 85.0], [-60.0, 60.0], [-85.0, 85.0]] },
    Plan { bone: "mElbow", share_of_mass: 0.025, ends: [[0.0; 3], [0.0, 0.33, 0.0]], radius: 0.04, limits: [LOCKED, LOCKED, [-140.0, 0.0]] },
    Plan { bone: "mHip", share_of_mass: 0.1, ends: [[0.0, -0.025, 0.0], [0.0, -0.046, -0.491]], radius: 0.07, limits: [[-15.0, 45.0], [-110.0, 20.0], [-30.0, 30.0]] },
    Plan { bone: "mKnee", share_of_mass: 0.06, ends: [[0.0; 3], [-0.029, 0.0, -0.475]], radius: 0.055, limits: [LOCKED, [0.0, 140.0], LOCKED] },
];

/// Parents come first.
pub(crate) static ANATOMY: LazyLock<[Segment; LIMB_COUNT]> = LazyLock::new(|| {
    let sided =
        ["Left", "Right"].into_iter().flat_map(|side| LIMBS.iter().map(move |it| (it, side)));
    let plans = Vec::from_iter(TRUNK.iter().map(|plan| (plan, "")).chain(sided));
    let named = |(plan, side): &(&Plan, &str)| Bone::named(&format!("{}{side}", plan.bone));
    let bones = Vec::from_iter(plans.iter().map(|it| named(it).expect("the plans name bones")));
    std::array::from_fn(|index| {
        let ((plan, side), bone) = (plans[index], bones[index]);
        let mut ancestors = std::iter::successors(bone.parent(), |bone| bone.parent());
        let parent = ancestors.find_map(|ancestor| bones.iter().position(|&it| it == ancestor));
        let is_mirrored = side == "Right";
        Segment { bone, parent, solid: plan.solid(is_mirrored), limits: plan.limits(is_mirrored) }
    })
});

impl Plan {
    fn solid(&self, is_mirrored: bool) -> Arc<Solid> {
        let mirror = Vec3::new(1.0, if is_mirrored { -1.0 } else { 1.0 }, 1.0);
        let [from, to] = self.ends.map(|end| Vec3::from(end) * mirror);
        let size = Vec3::splat(2.0 * self.radius) + Vec3::Z * from.distance(to);
        let rotation = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize());
        let pose = Pose { position: from.midpoint(to), rotation };
        let part = Part { pose, ..Part::new(Form::Capsule, size, FLESH) };
        Solid::new(vec![part], AVATAR_MASS * self.share_of_mass).into()
    }

    /// A mirror reverses the turns about the two axes that lie in it.
    fn limits(&self, is_mirrored: bool) -> [[f32; 2]; 3] {
        let [x, y, z] = self.limits.map(|range| range.map(f32::to_radians));
        let reversed = |[least, most]: [f32; 2]| [-most, -least];
        if is_mirrored { [reversed(x), y, reversed(z)] } else { [x, y, z] }
    }
}
