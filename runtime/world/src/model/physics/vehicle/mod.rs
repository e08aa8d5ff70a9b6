//! Second Life's vehicles: friction, motors, deflection, hover, an attractor and banking.
//!
//! Friction and motors reproduce runs on the grid. The other laws are unmeasured: they follow OpenSim
//! and Linden Lab's tutorial, and are tuned so that real vehicles can be driven.

mod presets;

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::{GRAVITY, Motion, STEP};
use serde::{Deserialize, Serialize};

use super::drift::{bounded, share};
use super::shape::Shape;
use crate::model::border::portable;
use crate::model::land::Land;

/// A hover or an attractor with this timescale is off.
const OFF: f32 = 300.0;
/// A motor whose grip is weaker has let go.
const WEAKEST_GRIP: f32 = 0.01;
/// Above its height, a hover that only pushes up loses its buoyancy over this many metres. Losing it at
/// once would make a boat bob for ever.
const FADING_HEIGHT: f32 = 0.25;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Vehicle {
    /// Turns the object's axes into the vehicle's.
    pub frame: Quat,
    /// `VEHICLE_FLAG_*` bits.
    pub flags: i32,
    pub linear: Motor,
    pub angular: Motor,
    /// Where the linear motor pushes, from the centre of mass.
    pub offset: Vec3,
    pub buoyancy: f32,
    pub hover_height: f32,
    pub hover: Law,
    pub linear_deflection: Law,
    pub angular_deflection: Law,
    pub attractor: Law,
    pub banking: Law,
    /// How much banking depends on speed.
    pub banking_mix: f32,
}

portable!(Vehicle {
    frame,
    flags,
    linear,
    angular,
    offset,
    buoyancy,
    hover_height,
    hover,
    linear_deflection,
    angular_deflection,
    attractor,
    banking,
    banking_mix
});

/// A motor and the friction against it. Each vector is by the vehicle's axes, and the times are in seconds.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Motor {
    pub friction: Vec3,
    pub direction: Vec3,
    pub timescale: Vec3,
    pub decay: Vec3,
    /// It is 1 when the direction is set, and then decays.
    pub grip: Vec3,
}

portable!(Motor { friction, direction, timescale, decay, grip });

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Law {
    pub efficiency: f32,
    pub timescale: f32,
}

portable!(Law { efficiency, timescale });

impl Motor {
    fn slow(&self, speed: Vec3) -> Vec3 {
        speed - speed * self.friction.map(share)
    }

    /// What it adds to a speed in one step.
    fn pull(&mut self, speed: Vec3) -> Vec3 {
        let change = (self.direction - speed) * self.timescale.map(share) * self.grip;
        self.grip -= self.grip * self.decay.map(share);
        self.grip = self.grip.map(|grip| if grip < WEAKEST_GRIP { 0.0 } else { grip });
        change
    }

    fn aim(&mut self, direction: Vec3, fastest: f32) {
        (self.direction, self.grip) = (bounded(direction, fastest), Vec3::ONE);
    }
}

impl Law {
    fn share(self) -> f32 {
        self.efficiency * share(self.timescale)
    }

    /// What a spring adds to a speed in one step, if it swings through so many radians in the timescale.
    /// An efficiency of 1 damps it critically.
    fn spring(self, swing: f32, gap: Vec3, speed: Vec3) -> Vec3 {
        let rate = (swing / self.timescale).min(0.5 / STEP);
        (rate * rate * gap - 2.0 * self.efficiency * rate * speed) * STEP
    }
}

impl Vehicle {
    /// Sets a `VEHICLE_*` parameter that takes a vector, and returns whether the code is one.
    pub fn set_vector(&mut self, code: i32, value: Vec3) -> bool {
        let at_least = |seconds| value.max(Vec3::splat(seconds));
        let decay = at_least(STEP).min(Vec3::splat(120.0));
        match code {
            VEHICLE_LINEAR_FRICTION_TIMESCALE => self.linear.friction = at_least(0.07),
            VEHICLE_ANGULAR_FRICTION_TIMESCALE => self.angular.friction = at_least(0.07),
            VEHICLE_LINEAR_MOTOR_DIRECTION => self.linear.aim(value, 100.0),
            VEHICLE_ANGULAR_MOTOR_DIRECTION => self.angular.aim(value, 4.0 * PI),
            VEHICLE_LINEAR_MOTOR_OFFSET => self.offset = bounded(value, 100.0),
            VEHICLE_LINEAR_MOTOR_TIMESCALE => self.linear.timescale = at_least(STEP),
            VEHICLE_ANGULAR_MOTOR_TIMESCALE => self.angular.timescale = at_least(STEP),
            VEHICLE_LINEAR_MOTOR_DECAY_TIMESCALE => self.linear.decay = decay,
            VEHICLE_ANGULAR_MOTOR_DECAY_TIMESCALE => self.angular.decay = decay,
            _ => return false,
        }
        true
    }

    /// Likewise for a float, which fills all of a vector.
    pub fn set_float(&mut self, code: i32, value: f32) -> bool {
        let (time, part, signed) = (value.max(STEP), value.clamp(0.0, 1.0), value.clamp(-1.0, 1.0));
        match code {
            VEHICLE_HOVER_HEIGHT => self.hover_height = value.max(0.0),
            VEHICLE_HOVER_EFFICIENCY => self.hover.efficiency = part,
            VEHICLE_HOVER_TIMESCALE => self.hover.timescale = time,
            VEHICLE_BUOYANCY => self.buoyancy = signed,
            VEHICLE_LINEAR_DEFLECTION_EFFICIENCY => self.linear_deflection.efficiency = part,
            VEHICLE_LINEAR_DEFLECTION_TIMESCALE => self.linear_deflection.timescale = time,
            VEHICLE_ANGULAR_DEFLECTION_EFFICIENCY => self.angular_deflection.efficiency = part,
            VEHICLE_ANGULAR_DEFLECTION_TIMESCALE => self.angular_deflection.timescale = time,
            VEHICLE_VERTICAL_ATTRACTION_EFFICIENCY => self.attractor.efficiency = part,
            VEHICLE_VERTICAL_ATTRACTION_TIMESCALE => self.attractor.timescale = time,
            VEHICLE_BANKING_EFFICIENCY => self.banking.efficiency = signed,
            VEHICLE_BANKING_MIX => self.banking_mix = part,
            VEHICLE_BANKING_TIMESCALE => self.banking.timescale = time,
            _ => return self.set_vector(code, Vec3::splat(value)),
        }
        true
    }

    /// While the linear motor grips, contacts have no friction.
    pub fn is_gripping(&self) -> bool {
        self.linear.grip != Vec3::ZERO
    }

    pub fn is_pulling(&self) -> bool {
        [self.linear, self.angular].iter().any(|motor| motor.direction * motor.grip != Vec3::ZERO)
    }

    /// Applies every law for one step, and returns the share of gravity that is cancelled.
    pub fn drive(&mut self, motion: &mut Motion, shape: &Shape, land: &Land) -> f32 {
        let axes = motion.pose.rotation * self.frame;
        let own = |vector| axes.conjugate() * vector;
        let slowed = self.linear.slow(own(motion.velocity));
        let push = axes * self.linear.pull(slowed);
        let push =
            if self.has(VEHICLE_FLAG_LIMIT_MOTOR_UP) { push.with_z(push.z.min(0.0)) } else { push };
        let mut velocity = axes * slowed + push;
        let slowed = self.angular.slow(own(motion.spin));
        let mut spin = axes * (slowed + self.angular.pull(slowed));
        if self.offset != Vec3::ZERO {
            spin += shape
                .spin_from((axes * self.offset).cross(push) * shape.mass, motion.pose.rotation);
        }

        // A vehicle that goes backwards is deflected tail first.
        let nose = axes * Vec3::X * own(velocity).x.signum();
        let swerve = (nose * velocity.length() - velocity) * self.linear_deflection.share();
        velocity +=
            if self.has(VEHICLE_FLAG_NO_DEFLECTION_UP) { swerve.with_z(0.0) } else { swerve };
        // At a crawl the direction of travel is only noise.
        let pace = velocity.length().min(1.0);
        // Real cars set a tenth of a second against a strong motor, and spin out unless it is this stiff.
        let stiffness = 1.0 / self.angular_deflection.timescale.clamp(0.1, 1.0);
        spin += turn_between(nose, velocity) * self.angular_deflection.share() * stiffness * pace;

        let (rise, lift) = self.hover_at(motion.pose.position.z, velocity, land);
        if self.attractor.timescale < OFF {
            spin += self.righting(axes, spin);
            spin.z -= self.bank(axes, own(velocity).x, spin.z);
        }
        // As a force, the change is weighed against contacts all through the step.
        motion.acceleration += (velocity + rise - motion.velocity) / STEP;
        motion.spin = spin;
        lift
    }

    /// What hovering adds to the velocity, and the buoyancy at this height.
    fn hover_at(&self, height: f32, velocity: Vec3, land: &Land) -> (Vec3, f32) {
        let floats = self.has(VEHICLE_FLAG_HOVER_WATER_ONLY);
        if self.hover.timescale >= OFF || self.hover_height <= 0.0 && !floats {
            return (Vec3::ZERO, self.buoyancy);
        }
        let base = match () {
            _ if self.has(VEHICLE_FLAG_HOVER_GLOBAL_HEIGHT) => 0.0,
            _ if floats => land.water,
            _ if self.has(VEHICLE_FLAG_HOVER_TERRAIN_ONLY) => land.ground,
            _ => land.ground.max(land.water),
        };
        let gap = base + self.hover_height - height;
        let rise = self.hover.spring(2.0, Vec3::Z * gap, Vec3::Z * velocity.z);
        if !self.has(VEHICLE_FLAG_HOVER_UP_ONLY) {
            return (rise, self.buoyancy);
        }
        // Nothing would pull it back, so it is not thrown much past its height.
        let room = (2.0 * GRAVITY * gap.max(0.0)).sqrt() + 1.0 - velocity.z;
        let hold = (1.0 + gap / FADING_HEIGHT).clamp(0.0, 1.0);
        (rise.with_z(rise.z.min(room.max(0.0))) * hold, self.buoyancy * hold)
    }

    /// What the vertical attractor adds to the spin. Its timescale is its period, as Linden Lab says. A
    /// weaker spring lets the motors of real boats and aircraft roll them over.
    fn righting(&self, axes: Quat, spin: Vec3) -> Vec3 {
        if self.has(VEHICLE_FLAG_LIMIT_ROLL_ONLY) {
            let ahead = axes * Vec3::X;
            self.attractor.spring(
                TAU,
                ahead * -roll_of(axes),
                spin.with_z(0.0).project_onto_normalized(ahead),
            )
        } else {
            self.attractor.spring(TAU, turn_between(axes * Vec3::Z, Vec3::Z), spin.with_z(0.0))
        }
    }

    /// What banking takes from the spin about the vertical.
    fn bank(&self, axes: Quat, speed: f32, yaw: f32) -> f32 {
        let (roll, Law { efficiency, timescale }) = (roll_of(axes), self.banking);
        if roll.abs() <= 0.01 {
            return 0.0;
        }
        let mix = 1.0 - self.banking_mix + self.banking_mix * (speed / 10.0).clamp(-1.0, 1.0);
        (roll * efficiency * mix + efficiency.abs() * yaw) * share(timescale)
    }

    fn has(&self, flag: i32) -> bool {
        self.flags & flag != 0
    }
}

/// It is positive when the right side is down.
fn roll_of(axes: Quat) -> f32 {
    libm::atan2f((axes * Vec3::Y).z, (axes * Vec3::Z).z)
}

/// The axis that turns one direction towards another, with the angle between them as its length.
fn turn_between(from: Vec3, to: Vec3) -> Vec3 {
    let axis = from.cross(to);
    axis.normalize_or_zero() * libm::atan2f(axis.length(), from.dot(to))
}
