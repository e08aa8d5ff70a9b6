//! What goes into a step, and what comes out.

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{BVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, Pose, Solid};

/// The seconds that one step lasts.
pub const STEP: f32 = 1.0 / 45.0;

/// Bodies that are farther apart than this cannot touch in a step, whatever pushes them.
const MARGIN: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The step moves it.
    Free,
    Fixed,
    /// The caller moves it. What touches it feels its velocity.
    Carried,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    Solid,
    /// Only the ground stops it.
    Phantom,
    /// Nothing stops it, but it notices the solids that are inside it.
    Detector,
}

/// How a body behaves. It seldom changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nature {
    pub role: Role,
    pub presence: Presence,
    /// The share of its spin that it loses in a second.
    pub spin_damping: f32,
    /// Its own axes about which it cannot turn.
    pub locks: BVec3,
    pub is_frictionless: bool,
    /// Bodies of one family pass through each other.
    pub family: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub pose: Pose,
    /// Of the centre of mass.
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
    /// From gravity and every other steady force.
    pub acceleration: Vec3,
}

impl Motion {
    /// Whether the solver can work with it. NaN fails each of these tests.
    pub(crate) fn is_sound(&self) -> bool {
        self.pose.is_sound()
            && self.velocity.length() < 1e4
            && self.spin.length() < 1e4
            && self.acceleration.length() < 1e6
    }
}

#[derive(Clone)]
pub struct Body {
    /// The same in every step, and no other body's.
    pub id: u64,
    pub solid: Arc<Solid>,
    pub nature: Nature,
    pub motion: Motion,
}

impl Body {
    /// A solid body at rest.
    pub fn new(id: u64, solid: Arc<Solid>, role: Role, pose: Pose) -> Self {
        let nature = Nature {
            role,
            presence: Presence::Solid,
            spin_damping: 0.0,
            locks: BVec3::FALSE,
            is_frictionless: false,
            family: None,
        };
        Self { id, solid, nature, motion: Motion { pose, ..Motion::default() } }
    }

    pub fn is_free(&self) -> bool {
        self.nature.role == Role::Free
    }

    /// All the space that it may take up during a step.
    pub fn reach(&self) -> Bounds {
        let (own, Motion { pose, velocity, spin, acceleration }) =
            (self.solid.bounds(), self.motion);
        let here = own.at(pose);
        if self.nature.role == Role::Fixed {
            return here;
        }
        let travel = (velocity + acceleration * STEP) * STEP;
        let swing = (spin.length() * STEP).min(1.0) * own.min.distance(own.max);
        here.union(Bounds { min: here.min + travel, max: here.max + travel })
            .widened(swing + MARGIN)
    }

    pub(crate) fn drop_locked_spin(&mut self) {
        let Motion { pose, spin, .. } = &mut self.motion;
        if self.nature.locks.any() {
            let own = pose.rotation.conjugate() * *spin;
            *spin = pose.rotation * Vec3::select(self.nature.locks, Vec3::ZERO, own);
        }
    }

    /// Moves a body that can touch nothing.
    pub(crate) fn fly(&mut self) {
        let Motion { pose, velocity, spin, acceleration } = &mut self.motion;
        *velocity += *acceleration * STEP;
        pose.position += *velocity * STEP;
        if *spin != Vec3::ZERO {
            let (before, centre) = (pose.rotation, self.solid.centre());
            pose.rotation = (Quat::from_scaled_axis(*spin * STEP) * before).normalize();
            pose.position += before * centre - pose.rotation * centre;
            *spin /= 1.0 + STEP * self.nature.spin_damping;
        }
    }
}

/// Holds two bodies together at a point, and limits how they turn about it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// Each body's id, and the joint's frame in that body.
    pub ends: [(u64, Pose); 2],
    /// The least and the greatest angle about each axis of the frame. Two zeros lock it.
    pub limits: [[f32; 2]; 3],
    /// The torque that it takes to turn it.
    pub friction: f32,
}

/// One part of one body, by their indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side {
    pub body: usize,
    pub part: usize,
}

/// Two parts that touch, or did as the step began. One of them is a free body's.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub first: Side,
    /// `None` for the ground.
    pub second: Option<Side>,
    pub point: Vec3,
    /// From the second towards the first. It is zero for a detector.
    pub normal: Vec3,
}

#[derive(Default)]
pub struct Outcome {
    pub touches: Vec<Touch>,
    /// The free bodies that were left out and have not moved: those in too thick a crowd, and those
    /// with numbers that are out of all reason.
    pub jammed: Vec<usize>,
}
