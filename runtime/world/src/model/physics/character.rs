//! A pathfinding character: what it has been asked to do, and the drive that takes it along its route.

use glam::{Quat, Vec2, Vec3};
use lslvm_physics::{Motion, STEP};
use serde::{Deserialize, Serialize};

use crate::model::border::{Portable, portable};
use crate::model::key::Key;

/// How near its goal a character has arrived, in metres.
pub(crate) const ARRIVAL: f32 = 0.75;
/// How near a corner it turns for the next.
const CORNERING: f32 = 0.1;
/// The speed that it keeps round a corner, in metres a second.
const CORNERING_SPEED: f32 = 1.5;
/// The timescale of its turning, in seconds.
const TURNING: f32 = 0.1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Character {
    pub gait: Gait,
    pub errand: Option<Errand>,
    pub leg: Leg,
    /// Whether a review of its errand is in the agenda.
    pub is_booked: bool,
}

portable!(Character { gait, errand, leg, is_booked });

/// In metres, seconds and radians.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Gait {
    /// How far it keeps from obstacles, if its own shape does not need more.
    pub radius: f32,
    pub speed: f32,
    pub top_speed: f32,
    pub acceleration: f32,
    pub braking: f32,
    pub turning_speed: f32,
}

portable!(Gait { radius, speed, top_speed, acceleration, braking, turning_speed });

impl Default for Gait {
    fn default() -> Self {
        Self {
            radius: 0.0,
            speed: 6.0,
            top_speed: 40.0,
            acceleration: 20.0,
            braking: 30.0,
            turning_speed: 6.0,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Errand {
    /// One that `is_direct` minds no obstacle.
    Go {
        goal: Vec3,
        is_direct: bool,
    },
    /// The offset is in the target's axes.
    Pursue {
        target: Key,
        offset: Vec3,
        tolerance: f32,
        intercepts: bool,
    },
    Evade {
        target: Key,
        is_hidden: bool,
    },
    Wander {
        centre: Vec3,
        reach: Vec3,
        pauses: bool,
    },
    Patrol {
        points: Vec<Vec3>,
        next: usize,
        pauses: bool,
    },
}

impl Portable for Errand {}

impl Errand {
    /// Whether `path_update` tells of its slowing and arriving.
    pub fn is_announced(&self) -> bool {
        match *self {
            Self::Go { .. } | Self::Pursue { .. } => true,
            Self::Evade { .. } => false,
            Self::Wander { pauses, .. } | Self::Patrol { pauses, .. } => pauses,
        }
    }
}

/// The way to one goal.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Leg {
    /// The goal is first, and the next corner last. It is empty while the character stands.
    pub route: Vec<Vec2>,
    /// How near the goal will do.
    pub tolerance: f32,
    pub has_slowed: bool,
    pub has_arrived: bool,
    /// Where it was at the last review, and at how many in a row it had got no further.
    pub checkpoint: Vec2,
    pub stalls: u32,
}

impl Portable for Leg {}

impl Character {
    /// Ticks off what it has reached. Returns whether it has just begun to slow, and just arrived.
    pub fn advance(&mut self, here: Vec2) -> (bool, bool) {
        let (speed, leg) = (self.speed(), &mut self.leg);
        if matches!(leg.route[..], [_, .., corner] if corner.distance(here) < CORNERING) {
            leg.route.pop();
        }
        let [goal] = leg.route[..] else { return (false, false) };
        let left = goal.distance(here) - leg.tolerance;
        let is_slowing = left <= ARRIVAL + speed * speed / (2.0 * self.gait.braking);
        let slows = is_slowing && !std::mem::replace(&mut leg.has_slowed, true);
        if left <= 0.0 {
            leg.route.clear();
            leg.has_arrived = true;
        }
        (slows, left <= 0.0)
    }

    /// Sets its speed over the ground, and turns it upright and the way that it goes.
    pub fn drive(&self, motion: &mut Motion) {
        let (gait, velocity) = (self.gait, motion.velocity.truncate());
        let gap = self.leg.route.last().map(|&next| next - motion.pose.position.truncate());
        let wanted = gap.map_or(Vec2::ZERO, |gap| {
            let kept = if self.leg.route.len() > 1 { CORNERING_SPEED } else { 0.0 };
            let can_brake = (kept * kept + 2.0 * gait.braking * gap.length()).sqrt();
            gap.normalize_or_zero() * self.speed().min(can_brake).min(gap.length() / STEP)
        });
        let is_braking = wanted.length() < velocity.length();
        let rate = if is_braking { gait.braking } else { gait.acceleration };
        motion.velocity += (wanted - velocity).clamp_length_max(rate * STEP).extend(0.0);

        let ahead = gap.unwrap_or((motion.pose.rotation * Vec3::X).truncate());
        let heading = Quat::from_rotation_z(libm::atan2f(ahead.y, ahead.x));
        let turn = heading * motion.pose.rotation.conjugate();
        let spin = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() / TURNING;
        motion.spin = spin.with_z(spin.z.min(gait.turning_speed).max(-gait.turning_speed));
    }

    fn speed(&self) -> f32 {
        self.gait.speed.min(self.gait.top_speed)
    }
}
