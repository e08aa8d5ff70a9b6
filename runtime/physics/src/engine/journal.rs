//! All that has been done to rapier's world since it was made, in our own terms.

use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::crowding::is_overcrowded;
use super::live::LiveWorld;
use crate::{Bounds, Form, Joint, Motion, Nature, Part, Solid};

/// A world lasts for three seconds.
const MOST_STEPS: usize = 135;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal {
    ground: Bounds,
    /// What was changed before each step.
    pub steps: Vec<Vec<Edit>>,
}

/// Bodies are named by their ids.
#[derive(Serialize, Deserialize)]
pub(super) enum Edit {
    /// Adds a body, or replaces one.
    Put(
        u64,
        #[serde(serialize_with = "write_solid", deserialize_with = "read_solid")] Arc<Solid>,
        Nature,
        Motion,
    ),
    Move(u64, Motion),
    Remove(u64),
    /// Replaces every joint.
    Join(Vec<Joint>),
}

impl Journal {
    pub fn over(ground: Bounds) -> Self {
        Self { ground, steps: Vec::new() }
    }

    pub fn has_room_over(&self, ground: Bounds) -> bool {
        self.ground == ground && self.steps.len() < MOST_STEPS
    }

    /// A journal that crowds the solver is none that a run has written, and is dropped.
    pub fn replay(&mut self) -> LiveWorld {
        let mut world = LiveWorld::over(self.ground);
        for edits in &self.steps {
            world.apply(edits);
            if is_overcrowded(&world.bodies()) {
                self.steps.clear();
                return LiveWorld::over(self.ground);
            }
            world.step();
        }
        world
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        if self.steps.is_empty() {
            return Vec::new();
        }
        postcard::to_stdvec(self).expect("writing to a vector cannot fail")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let journal: Self = postcard::from_bytes(bytes).ok()?;
        journal.steps.iter().flatten().all(Edit::is_sound).then_some(journal)
    }
}

impl Edit {
    fn is_sound(&self) -> bool {
        let is_sound_joint = |Joint { ends, limits, friction }: &Joint| {
            ends.iter().all(|(_, frame)| frame.is_sound())
                && (0.0..1e6).contains(friction)
                && limits.iter().all(|&[least, most]| -4.0 < least && least <= most && most < 4.0)
        };
        match self {
            Edit::Put(_, _, nature, motion) => {
                (0.0..1e3).contains(&nature.spin_damping) && motion.is_sound()
            }
            Edit::Move(_, motion) => motion.is_sound(),
            Edit::Remove(_) => true,
            Edit::Join(joints) => joints.iter().all(is_sound_joint),
        }
    }
}

fn write_solid<S: Serializer>(solid: &Arc<Solid>, serializer: S) -> Result<S::Ok, S::Error> {
    (Vec::from_iter(solid.parts()), solid.mass).serialize(serializer)
}

fn read_solid<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Solid>, D::Error> {
    let (parts, mass) = <(Vec<Part>, f32)>::deserialize(deserializer)?;
    let is_sound =
        parts.iter().any(|part| part.has_weight) && parts.iter().all(is_sound_part) && mass > 0.0;
    is_sound
        .then(|| Solid::new(parts, mass).into())
        .ok_or_else(|| D::Error::custom("no such solid"))
}

fn is_sound_part(Part { form, size, pose, surface, .. }: &Part) -> bool {
    let has_sound_form = match *form {
        Form::Column { sides, bottom, top, shift } => {
            sides.is_none_or(|sides| sides >= 3)
                && [bottom, top, shift].iter().all(|it| it.length() < 2.0)
        }
        Form::Ellipsoid | Form::Capsule => true,
    };
    has_sound_form
        && size.to_array().iter().all(|length| (1e-3..1e3).contains(length))
        && pose.is_sound()
        && (0.0..1e3).contains(&surface.friction)
        && (0.0..=1.0).contains(&surface.restitution)
}
