//! Turns an avatar's torso, neck, head and eyes towards what it looks at.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Step;
use super::glances::Glances;
use super::turning::{Ease, limited, look, mix};
use crate::Bone;

const HEAD_EASE_SECONDS: f32 = 1.0;
const HEAD_LIMIT_DEGREES: f32 = 72.0;
const HEAD_HALF_LIFE: f32 = 0.15;
const TORSO_HALF_LIFE: f32 = 0.27;
const TORSO_SHARE: f32 = 0.35;

/// The head does not turn to a point that is nearer than this, in metres.
const NEAREST: f32 = 0.3;

/// A line of sight within this many degrees of vertical is drawn towards level, by this share.
const STEEP_DEGREES: f32 = 23.0;
const LEVELLING: f32 = 0.4;

const EYE_EASE_SECONDS: f32 = 0.5;
const EYE_LIMIT_DEGREES: f32 = 27.0;

/// Each eye points this far outwards when it looks at the horizon.
const SPLAY_DEGREES: f32 = 4.0;

/// Eyes that turn inwards by more than this, in radians, hold still on what is so near.
const STARE: f32 = 0.05;

pub(super) struct Bones {
    pub torso: Bone,
    chest: Bone,
    neck: Bone,
    pub head: Bone,
    /// The classic eye and Bento's, on the left and then on the right.
    eyes: [[Bone; 2]; 2],
    pub right_wrist: Bone,
}

pub(super) static BONES: LazyLock<Bones> = LazyLock::new(|| {
    let bone = |name| Bone::named(name).expect("the skeleton has it");
    Bones {
        torso: bone("mTorso"),
        chest: bone("mChest"),
        neck: bone("mNeck"),
        head: bone("mHead"),
        eyes: [["mEyeLeft", "mFaceEyeAltLeft"], ["mEyeRight", "mFaceEyeAltRight"]]
            .map(|side| side.map(bone)),
        right_wrist: bone("mWristRight"),
    }
});

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Gaze {
    /// Whether the avatar has something to look at, even if that is out of the region for now.
    pub is_wanted: bool,
    head_ease: Ease,
    eye_ease: Ease,
    /// Where the head faces, in model space.
    head: Quat,
    torso: Quat,
    glances: Glances,
}

/// A bone's rotation relative to its parent, and the weight with which it is blended.
pub(crate) type Turn = (Bone, Quat, f32);

impl Gaze {
    /// It is blended as the oldest clip of this priority.
    pub const PRIORITY: i32 = 1;

    pub fn new(seed: u64) -> Self {
        Self {
            is_wanted: true,
            head_ease: Ease::default(),
            eye_ease: Ease::default(),
            head: Quat::IDENTITY,
            torso: Quat::IDENTITY,
            glances: Glances::new(seed),
        }
    }

    pub(super) fn restarted(self) -> Option<Self> {
        self.is_wanted.then(|| Self { glances: self.glances, ..Self::new(0) })
    }

    pub(super) fn is_over(&self) -> bool {
        !self.is_wanted && self.head_ease.is_out()
    }

    /// Without a line of sight it eases out, which leaves the clips' pose as it is.
    pub fn step(&mut self, step: &Step<'_>) -> [Turn; 7] {
        let sight = step.line_of_sight();
        let change = if sight.is_some() { step.played } else { -step.played };
        self.head_ease.advance(change / HEAD_EASE_SECONDS);
        self.eye_ease.advance(change / EYE_EASE_SECONDS);

        let goal = sight.map_or(Quat::IDENTITY, |sight| head_goal(step, sight));
        let torso_goal = mix(Quat::IDENTITY, goal, TORSO_SHARE);
        self.torso = mix(self.torso, torso_goal, step.closing(TORSO_HALF_LIFE));
        self.head = mix(self.head, goal, step.closing(HEAD_HALF_LIFE));
        let rest = step.last.frame_of(BONES.chest).rotation.conjugate() * self.head;
        let half = mix(Quat::IDENTITY, rest, 0.5);

        let [left, right] = sight.map_or([Quat::IDENTITY; 2], |sight| self.eyes(step, sight));
        let (head_weight, eye_weight) = (self.head_ease.weight(), self.eye_ease.weight());
        let [[left_eye, left_alt], [right_eye, right_alt]] = BONES.eyes;
        [
            (BONES.torso, self.torso, head_weight),
            (BONES.neck, half, head_weight),
            (BONES.head, half, head_weight),
            (left_eye, left, eye_weight),
            (left_alt, left, eye_weight),
            (right_eye, right, eye_weight),
            (right_alt, right, eye_weight),
        ]
    }

    fn eyes(&mut self, step: &Step<'_>, sight: Vec3) -> [Quat; 2] {
        let from_head = step.last.frame_of(BONES.head).rotation.conjugate() * sight;
        let towards = limited(look(from_head, Vec3::Z), EYE_LIMIT_DEGREES);
        let [left, right] = BONES.eyes.map(|[eye, _]| step.last.local(eye).position);
        let inwards = libm::atan2f(left.distance(right) / 2.0, sight.length());
        let splay = SPLAY_DEGREES.to_radians() - inwards;
        let glance = self.glances.step(step.elapsed);
        let both = if splay > -STARE { towards * glance } else { towards };
        [splay, -splay].map(|yaw| both * Quat::from_rotation_z(yaw))
    }
}

fn head_goal(step: &Step<'_>, sight: Vec3) -> Quat {
    if sight.length() < NEAREST {
        return step.last.local(Bone::PELVIS).rotation;
    }
    let mut direction = sight.normalize();
    if direction.z.abs() > libm::cosf(STEEP_DEGREES.to_radians()) {
        let level_forward = Vec3::X.reject_from_normalized(step.skyward()).normalize_or(Vec3::X);
        direction = direction.lerp(level_forward, LEVELLING);
    }
    limited(look(direction, Vec3::Z), HEAD_LIMIT_DEGREES)
}
