//! Steps that go on bit for bit after saving and restoring, with none of rapier's types stored.
//!
//! Rapier remembers contacts from one step to the next. Without that a step costs three times as much,
//! and a stack of ten boxes falls over. So its world lives on, and a [`Journal`] lists all that has been
//! done to it. Restoring plays the journal again. A new world is begun every few seconds, which keeps
//! the journal short.

use super::crowding::{Standing, survey};
use super::journal::Journal;
use super::live::LiveWorld;
use super::sweeps::Sweeps;
use crate::{Body, Bounds, Joint, Outcome};

#[derive(Default)]
pub struct Simulation {
    journal: Journal,
    /// What the journal leads to. After restoring, it is made when it is first needed.
    world: Option<Box<LiveWorld>>,
}

impl Simulation {
    /// Moves the free bodies on by one [`STEP`](crate::STEP). One that is left out is forgotten.
    pub fn step(&mut self, bodies: &mut [Body], joints: &[Joint], ground: Bounds) -> Outcome {
        bodies.iter_mut().filter(|body| body.is_free()).for_each(Body::drop_locked_spin);
        let standings = survey(bodies, joints, ground);
        let with =
            |wanted| Vec::from_iter((0..bodies.len()).filter(|&index| standings[index] == wanted));
        let [alone, near, jammed] = [Standing::Alone, Standing::Near, Standing::Jammed].map(with);
        for index in alone {
            if bodies[index].is_free() {
                bodies[index].fly();
            }
        }
        if near.is_empty() {
            *self = Self::default();
            return Outcome { touches: Vec::new(), jammed };
        }
        if !self.journal.has_room_over(ground) {
            self.world = None;
            self.journal = Journal::over(ground);
        }
        let world = self.world.get_or_insert_with(|| self.journal.replay().into());
        let edits = world.edits_towards(bodies, &near, joints);
        world.apply(&edits);
        world.step();
        self.journal.steps.push(edits);
        let sweeps = Sweeps::before_step(bodies, &near);
        let mut touches = world.read_back(bodies, &near);
        touches.extend(sweeps.touches(bodies));
        Outcome { touches, jammed }
    }

    /// It is empty while nothing touches anything.
    pub fn save(&self) -> Vec<u8> {
        self.journal.to_bytes()
    }

    /// The bodies' own state is the caller's, so bytes that cannot be read cost only the last digits of
    /// what follows. That leaves a later release free to write them in another way.
    pub fn restore(saved: &[u8]) -> Self {
        Self { journal: Journal::from_bytes(saved).unwrap_or_default(), world: None }
    }
}
