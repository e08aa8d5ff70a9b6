//! Turns what scripts have asked of a body into its motion at the start of a step.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;
use lslvm_physics::{GRAVITY, Motion, Pose, STEP};

use super::body::{Body, Hover};
use super::drift::{TOP_SPEED, bounded};
use super::shape::Shape;
use crate::model::land::Land;
use crate::model::motion::{self, NEAR_ENOUGH};
use crate::model::space::shortest_turn;

/// In radians a second.
pub(crate) const TOP_SPIN: f32 = FRAC_PI_4 / STEP;

/// A shorter timescale would overshoot.
const SHORTEST_TIMESCALE: f32 = 2.0 * STEP;

/// A motion, as one drive after another changes it.
pub(crate) struct Driven {
    pub motion: Motion,
    pub is_frictionless: bool,
    /// Whether a drive has yet to arrive, which keeps the body awake.
    pub is_striving: bool,
}

impl Driven {
    pub fn new(pose: Pose, velocity: Vec3, spin: Vec3) -> Self {
        let motion = Motion { pose, velocity, spin, acceleration: Vec3::ZERO };
        Self { motion, is_frictionless: false, is_striving: false }
    }

    /// Adds gravity, less the share that buoyancy cancels.
    pub fn fall(&mut self, multiplier: f32, buoyancy: f32) {
        self.motion.acceleration.z -= GRAVITY * multiplier * (1.0 - buoyancy);
    }

    /// Applies a body's hover and repulsion, which cancel every other vertical force.
    pub fn hover(&mut self, body: &Body, land: &Land) {
        let gap = |hover: &Hover| {
            let base = if hover.minds_water { land.ground.max(land.water) } else { land.ground };
            (base + hover.height - self.motion.pose.position.z, hover.timescale)
        };
        let repulsion = body.repel.as_ref().map(gap).filter(|&(gap, _)| gap >= 0.0);
        if let Some((gap, timescale)) = body.hover.as_ref().map(gap).or(repulsion) {
            self.motion.velocity.z = self.closing(Vec3::Z * gap, timescale).z;
            self.motion.acceleration.z = 0.0;
        }
    }

    /// Applies `llMoveToTarget` and `llRotLookAt`, which override all else.
    fn seek(&mut self, goals: &motion::Motion) {
        let Pose { position, rotation } = self.motion.pose;
        if let Some((goal, timescale)) = goals.destination {
            self.motion.velocity = self.closing(goal - position, timescale);
            self.motion.acceleration = Vec3::ZERO;
        }
        if let Some((goal, timescale)) = goals.heading {
            self.motion.spin = self.closing(shortest_turn(goal * rotation.conjugate()), timescale);
        }
    }

    /// The speed that closes a gap by a factor of e in each timescale, and the last of it at once.
    fn closing(&mut self, gap: Vec3, timescale: f32) -> Vec3 {
        let is_far = gap.length() > NEAR_ENOUGH;
        self.is_striving |= is_far;
        gap / if is_far { timescale.max(SHORTEST_TIMESCALE) } else { STEP }
    }

    pub fn within_limits(mut self) -> Self {
        let Motion { velocity, spin, acceleration, .. } = &mut self.motion;
        (*velocity, *spin) = (bounded(*velocity, TOP_SPEED), bounded(*spin, TOP_SPIN));
        let reached = *velocity + bounded(*acceleration, f32::MAX) * STEP;
        if !acceleration.is_finite() || reached.length() > TOP_SPEED {
            *acceleration = (bounded(reached, TOP_SPEED) - *velocity) / STEP;
        }
        self
    }
}

/// Takes what is pending, and applies every drive for one step.
pub(crate) fn drive(
    body: &mut Body,
    shape: &Shape,
    pose: Pose,
    goals: Option<&motion::Motion>,
    land: &Land,
) -> Driven {
    let spin = body.next_spin.take().unwrap_or(body.spin);
    let mut driven = Driven::new(pose, body.drift.begin_step(), shape.held_spin.unwrap_or(spin));
    driven.motion.acceleration = body.force.in_region(pose.rotation) / shape.mass;
    if body.torque.vector != Vec3::ZERO {
        driven.motion.spin +=
            shape.spin_from(body.torque.in_region(pose.rotation) * STEP, pose.rotation);
    }
    let own_buoyancy = body.buoyancy.as_ref().map_or(0.0, |buoyancy| buoyancy.share);
    let lift =
        body.vehicle.as_mut().map_or(0.0, |vehicle| vehicle.drive(&mut driven.motion, shape, land));
    if let Some(vehicle) = &body.vehicle {
        (driven.is_frictionless, driven.is_striving) =
            (vehicle.is_gripping(), vehicle.is_pulling());
    }
    if let Some(character) = &body.character {
        character.drive(&mut driven.motion);
        (driven.is_frictionless, driven.is_striving) = (true, !character.leg.route.is_empty());
    }
    driven.fall(body.material.gravity, if lift == 0.0 { own_buoyancy } else { lift });
    driven.hover(body, land);
    if let Some(goals) = goals {
        driven.seek(goals);
    }
    driven.within_limits()
}
