//! Plays a run under the debugger, and takes it back by restoring a snapshot and playing on from there.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lslvm_scene::{
    Error, Observer, Player, Project, Scene, Scripts, SourceFile, Warning, World, WorldSettings,
};
use lslvm_world::{Happening, SharedWatcher, WorldTime};

use super::{Course, Debugger, Frontend, Goal, Progress, Reason};

/// At more than this, every other snapshot goes, and they are taken half as often.
const MOST_SNAPSHOTS: usize = 16;
const FIRST_SPACING: u64 = 2000;

/// How long the world runs at least after a typed line.
const REACTION_TIME: Duration = Duration::from_secs(2);

/// What is to be debugged.
pub struct Target {
    pub project: Project,
    pub scene: Scene,
    pub settings: WorldSettings,
    /// How long it runs before it counts as ended, and again each time that it is told to go on.
    pub duration: Duration,
    /// Words an error for the user.
    pub describe: fn(Error) -> String,
}

pub struct Timeline<F> {
    debugger: Arc<Mutex<Debugger<F>>>,
    target: Target,
    state: State,
    /// Oldest first. The first is of the start.
    snapshots: Vec<(State, Progress)>,
    /// The ticks between two snapshots.
    spacing: u64,
}

struct State {
    world: World,
    /// How many of the scene's lines have been played.
    scene_lines: usize,
    /// Whether the last line has failed, so that the run ends as it stands.
    is_cut_short: bool,
    deadline: WorldTime,
    has_failed: bool,
}

impl<F: Frontend> Timeline<F> {
    pub fn new(debugger: Debugger<F>, target: Target) -> Self {
        let debugger = Arc::new(Mutex::new(debugger));
        // The debugger counts only the happenings that a plain run has.
        let mut world = World::new(
            &target.project,
            WorldSettings { traces: false, reloads: false, ..target.settings },
        );
        world.script_watcher = Some(SharedWatcher(debugger.clone()));
        world.expect_any_action();
        let state = State {
            world,
            scene_lines: 0,
            is_cut_short: false,
            deadline: target.duration.into(),
            has_failed: false,
        };
        Self { debugger, target, state, snapshots: Vec::new(), spacing: FIRST_SPACING }
    }

    /// Returns when the front end quits.
    pub fn run(mut self) {
        self.play(false, |player, scene| player.begin(scene));
        loop {
            self.play_until_abandoned();
            let course = std::mem::replace(&mut self.debugger().course, Course::Quit);
            let Course::Search { goal, before, .. } = course else { return };
            self.go_back(&goal, before);
        }
    }

    /// Sets the course for the last stop before a tick, or else for the start.
    fn go_back(&mut self, goal: &Goal, mut before: u64) {
        self.forget_replaced_future();
        for index in (0..self.snapshots.len()).rev() {
            let start = self.snapshots[index].1.ticks;
            if start + 1 < before {
                self.restore(index, Course::Search { goal: goal.clone(), before, found: None });
                self.play_until_abandoned();
                let course = std::mem::replace(&mut self.debugger().course, Course::Quit);
                match course {
                    Course::Search { found: None, .. } => before = start + 1,
                    Course::Search { found: Some((tick, reason)), .. } => {
                        return self.restore(index, Course::Replay(tick, reason));
                    }
                    _ => return,
                }
            }
        }
        self.restore(0, Course::Forward(Goal::AnyLine(Reason::Entry)));
    }

    fn restore(&mut self, index: usize, course: Course) {
        let (state, progress) = &self.snapshots[index];
        self.state = state.copy().expect("a snapshot has no happening pending");
        let mut debugger = lock(&self.debugger);
        (debugger.course, debugger.has_abandoned, debugger.now) = (course, false, *progress);
        debugger.names = self.state.world.known_names();
        debugger.breakpoints.look_afresh(&self.state.world.regions.moment());
    }

    fn play_until_abandoned(&mut self) {
        while !self.debugger().has_abandoned {
            self.take_snapshot_if_due();
            let typed = self.debugger().begin_turn(&self.state.world.regions.moment());
            if !self.debugger().has_abandoned {
                self.take_turn(typed);
            }
        }
    }

    /// Plays one line, or one frame, or else says that the run has ended.
    fn take_turn(&mut self, typed: Option<String>) {
        let state = &mut self.state;
        let limit = self.target.settings.time_limit.map_or(state.deadline, WorldTime::from);
        let next_time =
            state.world.regions.next_time().filter(|&time| time <= limit && !state.is_cut_short);
        if let Some(line) = typed {
            let scene = state.world.parse(SourceFile::of_text("console", &line));
            self.debugger().now.typed_lines += 1;
            self.play(true, |player, _| player.play(&scene?));
            self.state.deadline =
                self.state.deadline.max(self.state.world.now().after(REACTION_TIME.into()));
        } else if state.scene_lines < self.target.scene.line_count() {
            let index = state.scene_lines;
            let flow = self.play(true, |player, scene| player.play_line(scene, index));
            // A test that fails stops no other.
            let goes_on = flow.map_or(self.target.scene.is_test(index), |flow| flow.is_continue());
            self.state.scene_lines = if goes_on { index + 1 } else { usize::MAX };
            self.state.is_cut_short |= flow.is_none();
        } else if let Some(time) = next_time {
            self.play(false, |player, _| player.run_on(time));
            return;
        } else {
            return self.end();
        }
        self.debugger().names = self.state.world.known_names();
    }

    fn end(&mut self) {
        let end = self.state.deadline.max(self.state.world.now());
        // The last action may have caused something that has yet to be passed on.
        self.play(false, |player, _| player.run_on(player.world.now()));
        let State { world, has_failed, deadline, is_cut_short, .. } = &mut self.state;
        let has_failed = *has_failed || world.has_faulted() || world.breaches().next().is_some();
        (*deadline, *is_cut_short) = (end.after(self.target.duration.into()), false);
        let mut debugger = lock(&self.debugger);
        // In a replay it is no end if a line was typed after it.
        let cause = (debugger.now.typed_lines == debugger.typed.len())
            .then_some(Reason::End { has_failed });
        debugger.tick(&world.regions.moment(), None, cause);
    }

    /// Gives `None` if it fails, which the user is told.
    fn play<T>(
        &mut self,
        is_line: bool,
        play: impl FnOnce(&mut Player<'_>, &Scene) -> Result<T, Error>,
    ) -> Option<T> {
        let mut relay = Relay { debugger: &self.debugger, is_line };
        let played = play(
            &mut Player::new(&mut self.state.world, [&mut relay as &mut dyn Observer]),
            &self.target.scene,
        );
        let fail = |error| {
            self.state.has_failed = true;
            lock(&self.debugger).tell(|frontend| frontend.say(&(self.target.describe)(error)));
        };
        played.map_err(fail).ok()
    }

    /// A line that is typed in the past replaces the future.
    fn forget_replaced_future(&mut self) {
        if let Some(turn) = lock(&self.debugger).changed_after.take() {
            self.snapshots.retain(|(_, taken)| taken.turns <= turn);
        }
    }

    fn take_snapshot_if_due(&mut self) {
        self.forget_replaced_future();
        let now = self.debugger().now;
        if self.snapshots.last().is_none_or(|(_, last)| now.ticks >= last.ticks + self.spacing) {
            self.snapshots.extend(self.state.copy().map(|state| (state, now)));
        }
        if self.snapshots.len() > MOST_SNAPSHOTS {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }

    fn debugger(&self) -> MutexGuard<'_, Debugger<F>> {
        lock(&self.debugger)
    }
}

impl State {
    fn copy(&self) -> Option<Self> {
        Some(Self { world: self.world.snapshot()?, ..*self })
    }
}

fn lock<F>(debugger: &Mutex<Debugger<F>>) -> MutexGuard<'_, Debugger<F>> {
    debugger.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Passes what the player tells on to the front end.
struct Relay<'a, F> {
    debugger: &'a Mutex<Debugger<F>>,
    /// One line may last for hours, so it has turns within it.
    is_line: bool,
}

impl<F: Frontend> Observer for Relay<'_, F> {
    fn happening(&mut self, happening: &Happening, _: Option<&str>, _: &Scripts) -> io::Result<()> {
        lock(self.debugger).tell(|frontend| frontend.happening(happening));
        Ok(())
    }

    fn interjection(&mut self, world: &World) -> Option<Scene> {
        let mut debugger = self.is_line.then(|| lock(self.debugger))?;
        let line = debugger.begin_turn(&world.regions.moment())?;
        let scene =
            world.parse(SourceFile::of_text("console", &line)).ok().filter(Scene::is_instant)?;
        debugger.now.typed_lines += 1;
        Some(scene)
    }

    fn warning(&mut self, warning: &Warning) -> io::Result<()> {
        if let Warning::Other(problem) = warning {
            lock(self.debugger)
                .tell(|frontend| frontend.say(&format!("warning: {}", problem.message)));
        }
        Ok(())
    }
}
