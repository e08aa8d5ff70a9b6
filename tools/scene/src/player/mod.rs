//! Carries out a scene's steps in a [`World`].
//!
//! `setup` brings avatars and objects in. `acting`, `scripts` and `items` make things happen, and
//! `replies` does so in answer to happenings. `expectations` and `transcript` are about what has
//! happened, and `checks` and `animation` about the state of things. `clock` lets time pass, and
//! `named_tests` plays each test in a copy of the world.

mod account;
mod acting;
mod animation;
mod checks;
mod clips;
mod clock;
mod comparison;
mod expectations;
mod filter_index;
mod history;
mod items;
mod named_tests;
mod names;
mod observer;
mod prohibitions;
mod regions;
mod replies;
mod saving;
mod scripts;
mod setup;
mod transcript;
mod watcher;
mod watches;
mod world;

use std::io;
use std::ops::ControlFlow;

pub use clips::wait_for_clips;
use lslvm_world::Refusal;
pub use named_tests::Checkpoint;
pub use observer::Observer;
pub use regions::Regions;
use replies::Reply;
pub use transcript::Blessing;
pub use world::World;

use crate::language::pending::{PendingLine, ReadLine};
use crate::language::step::{Action, Call, Statement, Step, Test};
use crate::language::trail::Trail;
use crate::{Error, Problem, Scene, Warning};

/// A world and its observers, for as long as they are played. All the state is the world's.
pub struct Player<'a> {
    pub world: &'a mut World,
    observers: Vec<&'a mut dyn Observer>,
}

type AtTest<'f, 's> = dyn FnMut(&mut Player<'_>, &'s Step, &'s Test) -> Result<(), Error> + 'f;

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

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Stop::Unmet(problem)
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
    ///
    /// Each named test is played in its turn, in a copy of the world. One that fails stops no other.
    pub fn play(&mut self, scene: &Scene) -> Result<(), Error> {
        let mut failures = Vec::new();
        let played = self.play_set_up(scene, &mut |player, step, test| {
            match player.play_test_aside(step, test) {
                Err(error @ Error::Observer(_)) => return Err(error),
                played => failures.extend(played.err()),
            }
            Ok(())
        });
        Error::if_any(failures.into_iter().chain(played.err()))
    }

    /// Plays the lines that are in no test. `at_test` is called where each test stands.
    fn play_set_up<'s>(
        &mut self,
        scene: &'s Scene,
        at_test: &mut AtTest<'_, 's>,
    ) -> Result<(), Error> {
        self.begin(scene)?;
        self.play_each(&scene.steps, at_test)
    }

    /// Readies the world for a scene, whose lines can then be played one by one.
    pub fn begin(&mut self, scene: &Scene) -> Result<(), Error> {
        self.warn(scene.warnings.iter().cloned())?;
        self.world.needs.add(scene);
        self.world.names.cast.extend(&scene.cast);
        self.begin_steps(&scene.steps);
        Ok(())
    }

    /// Plays one of the lines that [`Scene::line_count`] counts, and says whether the scene goes on.
    pub fn play_line(&mut self, scene: &Scene, index: usize) -> Result<ControlFlow<()>, Error> {
        self.play_first(&scene.steps[index..], &mut |player, step, test| {
            player.play_test_aside(step, test)
        })
    }

    fn begin_steps(&mut self, steps: &[Step]) {
        self.world.watcher.keep_all(self.world.needs.history);
        if self.world.names.objects.is_empty() {
            self.world.watcher.open(steps);
        }
        self.world.watcher.forbid(steps.iter().filter_map(|step| match &step.statement {
            Statement::Never(filter) => Some((filter.clone(), step.trail.clone())),
            _ => None,
        }));
    }

    fn play_each<'s>(
        &mut self,
        steps: &'s [Step],
        at_test: &mut AtTest<'_, 's>,
    ) -> Result<(), Error> {
        for index in 0..steps.len() {
            if self.play_first(&steps[index..], at_test)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn play_first<'s>(
        &mut self,
        steps: &'s [Step],
        at_test: &mut AtTest<'_, 's>,
    ) -> Result<ControlFlow<()>, Error> {
        let step = &steps[0];
        let performed = match &step.statement {
            Statement::Test(test) => at_test(self, step, test).map_err(Stop::Error),
            _ => self.perform(step, &steps[1..]),
        };
        let Err(stop) = performed.and_then(|()| Ok(self.world.take_breaches()?)) else {
            return Ok(ControlFlow::Continue(()));
        };
        self.world.watcher.abandon();
        match stop {
            Stop::Unmet(problem) => Err(Error::Unmet(step.trail.locate(problem))),
            Stop::TimeUp => match steps.iter().find(|it| self.is_needed(it)) {
                Some(unplayed) => Err(Error::OutOfTime(unplayed.trail.place.clone())),
                None => Ok(ControlFlow::Break(())),
            },
            Stop::Error(error) => Err(step.trail.locate_error(&*self.world.project.files, error)),
        }
    }

    /// Whether it is an error if the time limit cuts a step off.
    fn is_needed(&self, step: &Step) -> bool {
        match step.statement.outline() {
            Some(Statement::Action(Action::Call(Call { expected: Some(_), .. }))) => true,
            Some(Statement::Action(_)) => self.world.settings.must_finish,
            Some(Statement::Setup(_) | Statement::Wait(_) | Statement::Show(..)) => false,
            Some(Statement::Let(..) | Statement::Whenever { .. }) => false,
            // One that has its values has been in force from the start.
            Some(Statement::Never(_)) => matches!(step.statement, Statement::Pending { .. }),
            _ => true,
        }
    }

    fn perform(&mut self, step: &Step, coming: &[Step]) -> Result<(), Stop> {
        match &step.statement {
            Statement::Pending { line, .. } => self.perform_pending(line, &step.trail, coming)?,
            Statement::Never(_) => {}
            statement => self.perform_statement(statement, &step.text, &step.trail, coming)?,
        }
        if self.world.settings.reloads {
            self.world.reload()?;
        }
        Ok(())
    }

    fn perform_pending(
        &mut self,
        line: &PendingLine,
        trail: &Trail,
        coming: &[Step],
    ) -> Result<(), Stop> {
        let ReadLine { mut statement, text } = self.world.read_pending(line, None)?;
        if let Some(filter) = statement.filter_mut() {
            *filter = filter.with_keys(|name| self.world.key_of(name))?;
            filter.rename(|may_be_object, text| self.world.name_for(text, may_be_object));
        }
        let doubt = statement.check_filter(&self.world.names.cast).map_err(Error::Mistake)?;
        self.warn(doubt.map(|doubt| Warning::Other(trail.locate(doubt))))?;
        match statement {
            Statement::Whenever { filter, capture, action } => {
                let action = line.reply(action, &self.world.names);
                self.world
                    .replies
                    .push(Reply { filter, capture, action, trail: trail.clone() }.into());
                Ok(())
            }
            _ => self.perform_statement(&statement, &text, trail, coming),
        }
    }

    fn perform_statement(
        &mut self,
        statement: &Statement,
        text: &str,
        trail: &Trail,
        coming: &[Step],
    ) -> Result<(), Stop> {
        self.world.focus_on(statement.subject());
        match statement {
            Statement::Setup(setup) => self.set_up(setup),
            Statement::Action(action) => self.act(action, text, trail, coming),
            Statement::Wait(time) => self.wait((*time).into()),
            Statement::Watch { filter, wanted, time, capture } => {
                self.watch(filter, *wanted, *time, capture.as_deref(), coming)
            }
            Statement::Never(filter) => {
                self.world.watcher.forbid([(filter.clone(), trail.clone())].into_iter());
                Ok(())
            }
            Statement::Check { condition, time } => self.check(condition, *time),
            Statement::CheckAnimation { condition, time } => self.check_animation(condition, *time),
            Statement::Transcript { path, kinds } => self.compare_transcript(path, kinds, trail),
            Statement::Show(script, global) => self.show(script, global.as_deref()),
            Statement::Let(name, value) => {
                self.world.names.variables.insert(name.clone(), value.clone());
                Ok(())
            }
            Statement::Whenever { .. }
            | Statement::Test(_)
            | Statement::Pending { .. }
            | Statement::Structure(_) => {
                Err(Stop::Unmet(Problem::new("a value has made this another kind of line")))
            }
        }
    }

    fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) -> Result<(), Error> {
        for warning in warnings {
            self.tell(|observer| observer.warning(&warning))?;
            self.world.keep_warning(warning);
        }
        Ok(())
    }

    fn tell(
        &mut self,
        mut news: impl FnMut(&mut dyn Observer) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.observers.iter_mut().try_for_each(|observer| news(*observer)).map_err(Error::Observer)
    }
}
