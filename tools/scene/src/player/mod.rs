//! Carries out a scene's steps in a [`World`].
//!
//! `setup` brings avatars and objects in, and `acting` makes things happen. `expectations` waits for
//! happenings, and `checks` and `animation` for a state of things. `clock` lets time pass.

mod acting;
mod animation;
mod checks;
mod clips;
mod clock;
mod expectations;
mod filter_index;
mod names;
mod observer;
mod regions;
mod saving;
mod setup;
mod watcher;
mod watches;
mod world;

use std::io;

pub use clips::wait_for_clips;
use lslvm_world::Refusal;
pub use observer::Observer;
pub use regions::Regions;
pub use world::World;

use crate::language::step::{Statement, Step};
use crate::{Error, Problem, Scene, Warning};

/// A world and its observers, for as long as they are played. All the state is the world's.
pub struct Player<'a> {
    pub world: &'a mut World,
    observers: Vec<&'a mut dyn Observer>,
}

/// Why a step was not completed.
enum Stop {
    /// The scripts did not do as the line expects, or needs.
    Unmet(Problem),
    TimeUp,
    Error(Error),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Stop::Unmet(Problem::new(refusal))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Error(error)
    }
}

impl<'a> Player<'a> {
    /// Observers are told of each thing in their order here.
    pub fn new(
        world: &'a mut World,
        observers: impl IntoIterator<Item = &'a mut dyn Observer>,
    ) -> Self {
        Self { world, observers: observers.into_iter().collect() }
    }

    /// Stops at the first step that fails. The time limit may cut a scene short, but not an expectation.
    pub fn play(&mut self, scene: &Scene) -> Result<(), Error> {
        self.warn(scene.file.as_ref().and_then(|file| self.world.project.encoding_warning(file)))?;
        if !self.world.has_begun() {
            self.open_window(&scene.steps);
        }
        for (index, step) in scene.steps.iter().enumerate() {
            let Err(stop) = self.perform(step, &scene.steps[index + 1..]) else { continue };
            self.world.watcher.abandon();
            return match stop {
                Stop::Unmet(problem) => Err(Error::Unmet(problem.at(scene.place_of(step)))),
                Stop::TimeUp => match scene.steps[index..].iter().find(|it| self.is_needed(it)) {
                    Some(unplayed) => Err(Error::OutOfTime(scene.place_of(unplayed))),
                    None => Ok(()),
                },
                Stop::Error(error) => Err(scene.locate(&*self.world.project.files, step, error)),
            };
        }
        Ok(())
    }

    /// Whether it is an error if the time limit cuts a step off.
    fn is_needed(&self, step: &Step) -> bool {
        match step.statement {
            Statement::Watch { .. }
            | Statement::Check { .. }
            | Statement::CheckAnimation { .. } => true,
            Statement::Action(_) => self.world.settings.must_finish,
            Statement::Setup(_) | Statement::Wait(_) => false,
        }
    }

    fn perform(&mut self, step: &Step, coming: &[Step]) -> Result<(), Stop> {
        self.world.focus_on(step.statement.subject());
        match &step.statement {
            Statement::Setup(setup) => self.set_up(setup)?,
            Statement::Action(action) => self.act(step, action, coming)?,
            Statement::Wait(time) => self.wait((*time).into())?,
            Statement::Watch { filter, wanted, time } => self.watch(filter, *wanted, *time)?,
            Statement::Check { condition, time } => self.check(condition, *time)?,
            Statement::CheckAnimation { condition, time } => {
                self.check_animation(condition, *time)?
            }
        }
        if self.world.settings.reloads {
            self.world.reload()?;
        }
        Ok(())
    }

    fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) -> Result<(), Error> {
        warnings
            .into_iter()
            .try_for_each(|warning| self.tell(|observer| observer.warning(&warning)))
    }

    fn tell(
        &mut self,
        mut news: impl FnMut(&mut dyn Observer) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.observers.iter_mut().try_for_each(|observer| news(*observer)).map_err(Error::Observer)
    }
}
