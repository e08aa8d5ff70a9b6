//! Twists the torso of an avatar that aims a weapon, to bring its right hand towards its gaze.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Step;
use super::gaze::BONES;
use super::turning::{Ease, limited, look, mix};
use crate::{Bone, BuiltIn, Pose};

const EASE_IN_SECONDS: f32 = 0.3;
const EASE_OUT_SECONDS: f32 = 0.5;
const HALF_LIFE: f32 = 0.25;
const LIMIT_DEGREES: f32 = 72.0;

static KEYS: LazyLock<[u128; 4]> = LazyLock::new(|| {
    ["aim_r_rifle", "aim_r_handgun", "aim_r_bazooka", "aim_l_bow"]
        .map(|name| BuiltIn::named(name).expect("the table has it").key)
});

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Aim {
    ease: Ease,
    /// What is added to the torso's blended rotation.
    extra: Quat,
}

impl Aim {
    /// A clip at full weight that turns the torso at a higher priority than this hides the aim.
    pub const PRIORITY: i32 = 2;

    pub fn bone() -> Bone {
        BONES.torso
    }

    /// Whether the animation with this key is one that aims.
    pub fn is_started_by(key: u128) -> bool {
        KEYS.contains(&key)
    }

    pub(super) fn is_over(&self) -> bool {
        self.ease.is_out()
    }

    pub fn step(&mut self, step: &Step<'_>, is_aiming: bool) {
        self.ease
            .advance(step.played / if is_aiming { EASE_IN_SECONDS } else { -EASE_OUT_SECONDS });
        if self.is_over() {
            self.extra = Quat::IDENTITY;
        } else if let Some(sight) = step.line_of_sight() {
            let torso = step.last.frame_of(BONES.torso).rotation;
            let barrel = step.last.frame_of(BONES.right_wrist).rotation * Vec3::NEG_Y;
            let miss = look(sight, step.skyward()) * look(barrel, step.skyward()).conjugate();
            let extra = mix(self.extra, torso.conjugate() * miss * torso, step.closing(HALF_LIFE));
            let local = step.last.local(BONES.torso).rotation;
            self.extra = (local.conjugate() * limited(local * extra, LIMIT_DEGREES)).normalize();
        }
    }

    pub fn add_to(&self, pose: &mut Pose) {
        if !self.is_over() {
            let extra = mix(Quat::IDENTITY, self.extra, self.ease.weight());
            pose.rotations[BONES.torso.index()] *= extra;
        }
    }
}
