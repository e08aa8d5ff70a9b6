//! The positions and rotations that a script wants to be told of reaching.

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::Event;
use serde::{Deserialize, Serialize};

use super::border::{Border, Portable, portable};
use super::event::RaisedEvent;
use super::space::Placement;
use super::ticket::Ticket;
use super::values::values;

/// The most targets of each kind. One more pushes out the oldest.
const MAX_TARGETS: usize = 8;

/// Any values are valid.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Targets {
    /// Oldest first.
    pub all: Vec<Target>,
    last_handle: i32,
    pub next_check: Option<Ticket>,
}

impl Targets {
    /// Adds a target, and returns its handle.
    pub fn add(&mut self, goal: Goal, range: f32) -> i32 {
        self.last_handle = self.last_handle % i32::MAX + 1;
        let new = Target { handle: self.last_handle, goal, range };
        let is_alike = |target: &Target| target.is_rotation() == new.is_rotation();
        if self.all.iter().filter(|target| is_alike(target)).count() >= MAX_TARGETS
            && let Some(oldest) = self.all.iter().position(is_alike)
        {
            self.all.remove(oldest);
        }
        self.all.push(new);
        new.handle
    }

    pub fn cross(&self, border: &impl Border) -> Self {
        Self {
            all: self.all.unchanged(),
            last_handle: self.last_handle.unchanged(),
            next_check: self.next_check.and_then(|ticket| border.ticket(ticket)),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Target {
    pub handle: i32,
    goal: Goal,
    range: f32,
}

portable!(Target { handle, goal, range });

impl Target {
    pub fn is_rotation(&self) -> bool {
        matches!(self.goal, Goal::Rotation(_))
    }

    /// The event to raise if an object at `here` has reached the target.
    pub fn arrival(&self, here: Placement) -> Option<RaisedEvent> {
        let (gap, event, arguments) = match self.goal {
            Goal::Position(goal) => {
                let arguments = values![self.handle, goal, here.position];
                (goal.distance(here.position), Event::AT_TARGET, arguments)
            }
            Goal::Rotation(goal) => {
                let arguments = values![self.handle, goal, here.rotation];
                (goal.angle_between(here.rotation), Event::AT_ROT_TARGET, arguments)
            }
        };
        (gap < self.range.abs()).then(|| RaisedEvent::new(event, arguments))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Goal {
    Position(Vec3),
    Rotation(Quat),
}

impl Portable for Goal {
    fn unchanged(&self) -> Self {
        match self {
            Goal::Position(position) => Goal::Position(position.unchanged()),
            Goal::Rotation(rotation) => Goal::Rotation(rotation.unchanged()),
        }
    }
}
