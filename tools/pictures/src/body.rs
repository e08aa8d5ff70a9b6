//! The mannequin that shows a skeleton: rounded parts, each fixed to one bone.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{FloatExt, Quat, Vec2, Vec3};
use lslvm_animation::{Bone, Frame, Lod};

use crate::colours;
use crate::mesh::{Mesh, steps};

/// The left limbs are darker, to tell them from the right ones.
const LEFT_SHADE: f32 = 0.74;
const EYE_SHADE: f32 = 0.15;
const FINGER_RADIUS: f32 = 0.009;
/// Of wings, a tail and hind limbs.
const EXTRA_RADIUS: f32 = 0.018;

/// A bone, the two ends in its frame, the radius at each end, and how the part is squeezed.
type Plan = (&'static str, [[f32; 3]; 2], [f32; 2], [f32; 3]);

const ROUND: [f32; 3] = [1.0; 3];
const TRUNK: [Plan; 7] = [
    ("mPelvis", [[0.0, -0.075, -0.02], [0.0, 0.075, -0.02]], [0.1, 0.1], ROUND),
    ("mTorso", [[0.0, 0.0, 0.0], [-0.015, 0.0, 0.19]], [0.125, 0.135], [0.7, 1.0, 1.0]),
    ("mChest", [[0.0, 0.0, 0.02], [-0.01, 0.0, 0.11]], [0.14, 0.15], [0.66, 1.0, 0.8]),
    ("mNeck", [[0.0, 0.0, -0.03], [0.0, 0.0, 0.07]], [0.043, 0.04], ROUND),
    ("mHead", [[0.025, 0.0, 0.03], [0.012, 0.0, 0.085]], [0.072, 0.093], [1.0, 0.88, 1.0]),
    ("mHead", [[0.095, 0.0, 0.06], [0.108, 0.0, 0.042]], [0.01, 0.014], ROUND),
    ("mChest", [[-0.02, -0.1, 0.16], [-0.02, 0.1, 0.16]], [0.055, 0.055], ROUND),
];
/// The left side, without `Left` in the names. The right side is its mirror image.
const LIMBS: [Plan; 8] = [
    ("mEye", [[-0.005, 0.0, 0.0], [-0.002, 0.0, 0.0]], [0.012, 0.012], ROUND),
    ("mCollar", [[0.0, 0.0, 0.0], [0.0, 0.079, 0.0]], [0.052, 0.05], ROUND),
    ("mShoulder", [[0.0, 0.0, 0.0], [0.0, 0.248, 0.0]], [0.049, 0.038], ROUND),
    ("mElbow", [[0.0, 0.0, 0.0], [0.0, 0.205, 0.0]], [0.038, 0.024], ROUND),
    ("mWrist", [[0.002, 0.025, 0.004], [0.004, 0.066, 0.016]], [0.031, 0.044], [1.0, 1.0, 0.4]),
    ("mHip", [[0.0, -0.025, 0.0], [0.0, -0.046, -0.491]], [0.08, 0.054], ROUND),
    ("mKnee", [[0.0, 0.0, 0.0], [-0.029, 0.0, -0.468]], [0.054, 0.035], ROUND),
    ("mAnkle", [[-0.01, 0.0, -0.026], [0.16, 0.0, -0.038]], [0.04, 0.028], [1.0, 1.2, 1.0]),
];

pub struct BodyPart {
    pub bone: Bone,
    /// In the bone's frame.
    pub mesh: Mesh,
    /// How much of the skeleton's colour it has.
    pub(crate) shade: f32,
    /// The middles of its ends, and its largest radius.
    ends: [Vec3; 2],
    radius: f32,
}

impl BodyPart {
    pub fn colour(&self, skeleton_colour: [u8; 3]) -> [u8; 3] {
        colours::dimmed(skeleton_colour, self.shade)
    }

    /// Points in the region that are as far out as it reaches along each axis.
    pub(crate) fn extremes(&self, bones: &[Frame]) -> impl Iterator<Item = Vec3> + use<> {
        let (Frame { position, rotation }, radius) = (bones[self.bone.index()], self.radius);
        self.ends.map(|end| position + rotation * end).into_iter().flat_map(move |end| {
            Vec3::AXES.into_iter().flat_map(move |axis| [end - axis * radius, end + axis * radius])
        })
    }

    /// A cone with a ball at each end.
    fn new(bone: Bone, ends: [Vec3; 2], radii: [f32; 2], squeeze: Vec3) -> Self {
        let radius = radii[0].max(radii[1]);
        let turn = Quat::from_rotation_arc(Vec3::Z, (ends[1] - ends[0]).normalize_or(Vec3::Z));
        // From -1 to 0 is the first ball, from there to 1 the cone, and from there to 2 the second.
        let surface = |round: f32, along: f32| {
            let share = along.clamp(0.0, 1.0);
            let latitude = Vec2::from_angle((along - share) * FRAC_PI_2);
            let outwards = (Vec2::from_angle(round * TAU) * latitude.x).extend(latitude.y);
            (ends[0].lerp(ends[1], share) + turn * outwards * radii[0].lerp(radii[1], share))
                * squeeze
        };
        let (sides, rings) = if radius < 0.02 { (8, 2) } else { (12, 3) };
        let rows = [steps(-1.0, 0.0, rings), steps(1.0, 2.0, rings)].concat();
        let mut mesh = Mesh::default();
        mesh.add_patch(0, &steps(0.0, 1.0, sides), &rows, surface);
        let shade = match bone.name() {
            name if name.starts_with("mEye") => EYE_SHADE,
            name if name.ends_with("Left") && !name.starts_with("mCollar") => LEFT_SHADE,
            _ => 1.0,
        };
        Self { bone, mesh, shade, ends: ends.map(|end| end * squeeze), radius }
    }
}

/// The classic body with its fingers, and those other bones, but for the face's, that move.
pub fn parts(moves: impl Fn(Bone) -> bool) -> Vec<BodyPart> {
    let planned = |&(name, ends, radii, squeeze): &Plan, side: &str| {
        let mirror = Vec3::new(1.0, if side == "Right" { -1.0 } else { 1.0 }, 1.0);
        let bone = Bone::named(&format!("{name}{side}")).expect("the plans name bones");
        BodyPart::new(bone, ends.map(|end| Vec3::from(end) * mirror), radii, squeeze.into())
    };
    let mut parts = Vec::from_iter(TRUNK.iter().map(|plan| planned(plan, "")));
    parts.extend(LIMBS.iter().flat_map(|plan| ["Left", "Right"].map(|side| planned(plan, side))));

    let rod = |bone, end, radius| BodyPart::new(bone, [Vec3::ZERO, end], [radius; 2], Vec3::ONE);
    let mut is_shown = Vec::new();
    for bone in Bone::all() {
        let is_extra = Lod::BODY < bone.level() && bone.level() < Lod::FULL;
        let follows = bone.parent().is_some_and(|parent| is_shown[parent.index()]);
        is_shown.push(is_extra && (follows || moves(bone)));
        let child = Bone::all().find(|child| child.parent() == Some(bone));
        if bone.name().starts_with("mHand") {
            // No bone marks a fingertip.
            parts.push(rod(bone, child.map_or(bone.offset() * 0.6, Bone::offset), FINGER_RADIUS));
        } else if let Some(parent) = bone.parent().filter(|_| is_shown[bone.index()]) {
            parts.push(rod(parent, bone.offset(), EXTRA_RADIUS));
        }
    }
    parts
}
