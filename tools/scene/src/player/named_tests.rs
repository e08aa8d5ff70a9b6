//! Named tests. Each is played in a copy of the world that the lines before it have made.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lslvm_world::{Happening, WorldTime};

use super::{Observer, Player, World};
use crate::language::step::{Step, Test};
use crate::{Error, Scene, Scripts, Warning};

/// How long the world runs after a test's last line, so that a fault there is not missed.
const AFTERMATH: Duration = Duration::from_secs(1);

/// A world that stands still, for tests to start from on any thread.
pub struct Checkpoint(Mutex<World>);

impl Checkpoint {
    pub fn world(&self) -> Result<World, Error> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).fork()
    }
}

impl Player<'_> {
    /// Plays the lines that are in no test, and hands each test out with the world that it starts
    /// from. Tests in a row share theirs.
    pub fn hand_out_tests<'s>(
        &mut self,
        scene: &'s Scene,
        mut hand_out: impl FnMut(&'s Test, Arc<Checkpoint>),
    ) -> Result<(), Error> {
        let mut last: Option<(&Step, Arc<Checkpoint>)> = None;
        self.play_set_up(scene, &mut |player, step, test| {
            let follows = |earlier: &Step| std::ptr::from_ref(earlier).wrapping_add(1) == step;
            let checkpoint = match last.take() {
                Some((earlier, checkpoint)) if follows(earlier) => checkpoint,
                _ => Arc::new(Checkpoint(Mutex::new(player.fork()?))),
            };
            hand_out(test, last.insert((step, checkpoint)).1.clone());
            Ok(())
        })
    }

    /// Plays a test's own lines, in the world of its [`Checkpoint`].
    pub fn play_test(&mut self, test: &Test) -> Result<(), Error> {
        self.begin_steps(&test.steps);
        self.play_each(&test.steps, &mut |_, _, _| unreachable!("no test is inside another"))?;
        self.play_aftermath()
    }

    /// Runs on for a moment, or to the time limit if there is one.
    pub fn play_aftermath(&mut self) -> Result<(), Error> {
        let has_limit = self.world.settings.time_limit.is_some();
        let end =
            if has_limit { self.world.end() } else { self.world.now().after(AFTERMATH.into()) };
        self.run_on(end).map(drop)
    }

    /// Plays a test in a copy of the world, and then takes over what that has found.
    pub(super) fn play_test_aside(&mut self, step: &Step, test: &Test) -> Result<(), Error> {
        let (mut copy, now) = (self.fork()?, self.world.now());
        self.tell(|observer| observer.action(now, step.trail.line_number(), &step.text))?;
        let mut observers = Vec::from_iter(self.observers.iter_mut().map(|it| Aside(&mut **it)));
        let observers = observers.iter_mut().map(|observer| observer as &mut dyn Observer);
        let played = Player::new(&mut copy, observers).play_test(test);
        let breaches = Error::if_any(copy.breaches());
        self.world.absorb(copy);
        played.and(breaches)
    }

    fn fork(&mut self) -> Result<World, Error> {
        self.publish()?;
        self.world.fork()
    }
}

/// An observer that is told of a test's happenings, and is not shown its world. Whatever draws or
/// charts a run needs time to go one way.
struct Aside<'a>(&'a mut dyn Observer);

impl Observer for Aside<'_> {
    fn interjection(&mut self, world: &World) -> Option<Scene> {
        self.0.interjection(world)
    }

    fn happening(
        &mut self,
        happening: &Happening,
        region: Option<&str>,
        scripts: &Scripts,
    ) -> io::Result<()> {
        self.0.happening(happening, region, scripts)
    }

    fn action(&mut self, now: WorldTime, line: u32, text: &str) -> io::Result<()> {
        self.0.action(now, line, text)
    }

    fn warning(&mut self, warning: &Warning) -> io::Result<()> {
        self.0.warning(warning)
    }
}
