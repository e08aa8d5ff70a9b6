//! How an object moves by keyframes, and the place and heading that it is drawn towards.
//!
//! Physics draws a physical object. An attachment draws its wearer by the same share of the gap each
//! frame, and nothing gets in the way.

use glam::{Quat, Vec3};
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use super::border::{Border, Portable};
use super::keyframes::Keyframes;
use super::space::{Placement, is_rotation};
use super::ticket::Ticket;
use super::time::WorldTime;
use super::validation::Verdict;

/// An object that is this near its goal, in metres or radians, has arrived.
pub(crate) const NEAR_ENOUGH: f32 = 0.001;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Motion {
    pub keyframes: Option<Keyframes>,
    /// The position that it is drawn to, and the seconds in which the gap shrinks by a factor of e.
    pub destination: Option<(Vec3, f32)>,
    /// The rotation that it is drawn to, with its seconds as in `destination`.
    pub heading: Option<(Quat, f32)>,
    /// Over the last frame, in metres a second.
    pub velocity: Vec3,
    /// Whether `moving_start` has been raised, and `moving_end` has not.
    pub is_moving: bool,
    pub next_step: Option<Ticket>,
}

impl Motion {
    /// Advances by one frame, and returns the new placement of an object that was at `here`, or
    /// `None` if it is at rest.
    pub fn step(&mut self, here: Placement, can_be_drawn: bool) -> Option<Placement> {
        if let Some(keyframes) = self.keyframes.as_mut().filter(|keyframes| keyframes.playing) {
            return Some(keyframes.step(here));
        }
        let share = |seconds: f32| 1.0 - libm::expf(-WorldTime::FRAME.seconds() as f32 / seconds);
        let mut next = here;
        if let Some((goal, seconds)) = self.destination {
            let closer = here.position.lerp(goal, share(seconds));
            next.position = if closer.distance(goal) < NEAR_ENOUGH { goal } else { closer };
        }
        (can_be_drawn && next != here).then_some(next)
    }

    pub fn validate(&self) -> Verdict {
        let Self { keyframes, destination, heading, velocity: _, is_moving: _, next_step: _ } =
            self;
        let is_valid = keyframes.iter().all(Keyframes::is_valid)
            && destination.is_none_or(|(goal, seconds)| goal.is_finite() && seconds > 0.0)
            && heading.is_none_or(|(goal, seconds)| is_rotation(goal) && seconds > 0.0);
        require(is_valid, "an object's motion is impossible")
    }

    pub fn cross(&self, border: &impl Border) -> Self {
        Self {
            keyframes: self.keyframes.unchanged(),
            destination: self.destination.unchanged(),
            heading: self.heading.unchanged(),
            velocity: self.velocity.unchanged(),
            is_moving: self.is_moving.unchanged(),
            next_step: self.next_step.and_then(|ticket| border.ticket(ticket)),
        }
    }
}
