//! What the viewer works out frame by frame on top of the keys: constraints, gaze and aiming.
//!
//! Unlike a clip, each of these depends on the frame before, so an actor that uses any of them
//! keeps a [`Layers`]. All their work is in model space.

mod aim;
mod constraint;
mod gaze;
mod glances;
mod hold;
mod relaxation;
mod turning;

pub(crate) use aim::Aim;
pub(crate) use constraint::Constraint;
pub(crate) use gaze::Gaze;
use glam::Vec3;
pub(crate) use hold::Hold;
use serde::{Deserialize, Serialize};

use crate::{Frame, Pose};

/// What an actor's layers need to know of the world, in the world's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    /// The origin of model space: the point under the pelvis, where the feet are at rest.
    pub root: Frame,
    pub look_at: Option<Vec3>,
    /// What is under the actor, if anything is near.
    pub ground: Option<Plane>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Layers {
    /// The moment of the last frame.
    pub stepped: f64,
    /// The pose that the last frame ended with.
    #[serde(with = "as_lists")]
    pub pose: Pose,
    pub surroundings: Surroundings,
    /// Whether `surroundings` and the pins are still those of a region that the actor has left.
    pub has_crossed: bool,
    pub gaze: Option<Gaze>,
    pub aim: Aim,
    /// The constraints that are in force.
    pub holds: Vec<(HoldId, Hold)>,
}

/// One constraint of one playing of a clip.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct HoldId {
    pub key: u128,
    pub started: f64,
    pub constraint: usize,
}

/// What every layer is told of the frame that it works on.
pub(crate) struct Step<'a> {
    /// Seconds since the last frame.
    pub elapsed: f32,
    /// The same on the actor's clock, by which eases run.
    pub played: f32,
    pub last: &'a Pose,
    pub surroundings: &'a Surroundings,
}

impl Step<'_> {
    /// The share of a gap that closes in this frame, if half of it does in `half_life` seconds.
    fn closing(&self, half_life: f32) -> f32 {
        1.0 - libm::exp2f(-self.elapsed / half_life)
    }

    /// The world's up, in model space.
    fn skyward(&self) -> Vec3 {
        self.surroundings.root.rotation.conjugate() * Vec3::Z
    }

    /// From the head to what is looked at.
    fn line_of_sight(&self) -> Option<Vec3> {
        let point = self.surroundings.root.localise(self.surroundings.look_at?);
        let sight = point - self.last.frame_of(gaze::BONES.head).position;
        sight.length().is_finite().then_some(sight)
    }
}

impl Layers {
    pub fn new(pose: Pose, now: f64) -> Self {
        Self {
            stepped: now,
            pose,
            surroundings: Surroundings::default(),
            has_crossed: false,
            gaze: None,
            aim: Aim::default(),
            holds: Vec::new(),
        }
    }

    /// Forgets all that earlier frames have built up.
    pub fn restart(&mut self, pose: Pose, now: f64) {
        (self.stepped, self.pose, self.aim) = (now, pose, Aim::default());
        self.gaze = self.gaze.take().and_then(Gaze::restarted);
        self.holds.clear();
    }

    /// Whether nothing but a clip's constraints could make the layers change the pose.
    pub fn is_idle(&self) -> bool {
        self.gaze.as_ref().is_none_or(Gaze::is_over) && self.aim.is_over()
    }

    /// Goes to a region whose clock is so many seconds ahead.
    pub fn cross(&mut self, ahead: f64) {
        (self.stepped, self.has_crossed) = (self.stepped + ahead, true);
        self.holds.iter_mut().for_each(|(id, _)| id.started += ahead);
    }

    pub fn move_to(&mut self, surroundings: Surroundings) {
        if std::mem::take(&mut self.has_crossed) {
            let (old, new) = (self.surroundings.root, surroundings.root);
            self.holds.iter_mut().for_each(|(_, hold)| hold.carry_pin(old, new));
        }
        self.surroundings = surroundings;
    }
}

/// Stores a pose as two lists. A bone that they leave out is at rest.
mod as_lists {
    use glam::{Quat, Vec3};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Pose;

    pub fn serialize<S: Serializer>(pose: &Pose, serializer: S) -> Result<S::Ok, S::Error> {
        (&pose.rotations[..], &pose.positions[..]).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pose, D::Error> {
        let (rotations, positions): (Vec<Quat>, Vec<Vec3>) =
            Deserialize::deserialize(deserializer)?;
        let mut pose = Pose::default();
        pose.rotations.iter_mut().zip(rotations).for_each(|(slot, stored)| *slot = stored);
        pose.positions.iter_mut().zip(positions).for_each(|(slot, stored)| *slot = stored);
        Ok(pose)
    }
}
