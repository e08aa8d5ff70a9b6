//! Plays the cases side by side. A scene's set-up is played once, and hands each test its world.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use lslvm_scene::{Blessing, Checkpoint, Error, LinkedScript, Player, Test, World};
use lslvm_world::WorldTime;
use rayon_core::{ScopeFifo, ThreadPoolBuilder};

use super::blessings::Blessings;
use super::plan::{Case, Suite};
use crate::failure::Failure;
use crate::output::problems;

pub struct Finished<'a> {
    pub case: &'a Case,
    pub failure: Option<Failure>,
    pub real_time: Duration,
    pub world_time: WorldTime,
    /// The programs that have run, if they count their visits. A scene's tests share most of them.
    pub counted: Vec<LinkedScript>,
    pub blessings: Vec<Blessing>,
}

/// A case, and where its result goes.
struct Slot<'a> {
    case: &'a Case,
    sender: SyncSender<Finished<'a>>,
}

/// Shows the results in the cases' own order.
pub fn play_all<'a>(
    suites: &'a [Suite],
    threads: usize,
    mut show: impl FnMut(&Finished<'_>) -> io::Result<()>,
) -> io::Result<Vec<Finished<'a>>> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    let is_cancelled = &AtomicBool::new(false);
    pool.in_place_scope_fifo(|scope| {
        let mut pending = Vec::new();
        for suite in suites {
            let slots = Vec::from_iter(suite.cases.iter().map(|case| {
                let (sender, receiver) = mpsc::sync_channel(1);
                pending.push(receiver);
                Slot { case, sender }
            }));
            scope.spawn_fifo(move |scope| play_suite(suite, slots, scope, is_cancelled));
        }
        let mut blessings = Blessings::default();
        let results =
            pending.iter().flat_map(Receiver::recv).map(|finished| blessings.check(finished));
        let shown = results.map(|finished| show(&finished).map(|()| finished)).collect();
        // If the output has failed, the cases that have yet to start are of no use.
        is_cancelled.store(true, Ordering::Relaxed);
        shown
    })
}

fn play_suite<'a: 's, 's>(
    suite: &'a Suite,
    slots: Vec<Slot<'a>>,
    scope: &ScopeFifo<'s>,
    is_cancelled: &'s AtomicBool,
) {
    if is_cancelled.load(Ordering::Relaxed) {
        return;
    }
    let (mut start, mut slots) = (Instant::now(), slots.into_iter());
    let mut world = World::new(&suite.project, suite.settings);
    let failure = match &suite.scene {
        Ok(scene) => {
            let mut player = Player::new(&mut world, []);
            let mut played = player.hand_out_tests(scene, |test, checkpoint| {
                let slot = slots.next().expect("each test has a case");
                // The time of the set-up counts for the test that follows it.
                let set_up = std::mem::replace(&mut start, Instant::now()).elapsed();
                scope.spawn_fifo(move |_| {
                    if !is_cancelled.load(Ordering::Relaxed) {
                        play_test(test, checkpoint, slot, set_up);
                    }
                });
            });
            if scene.ends_outside_tests() {
                played = played.and_then(|()| player.play_aftermath());
            }
            failure_of(played, &world)
        }
        Err(unread) => Some(unread.clone()),
    };
    // What is left is the scene's own case, and the tests that its failure has kept from starting.
    slots.for_each(|slot| slot.finish(failure.clone(), start.elapsed(), Some(&world)));
}

fn play_test(test: &Test, checkpoint: Arc<Checkpoint>, slot: Slot<'_>, set_up: Duration) {
    let start = Instant::now();
    let mut world = match checkpoint.world() {
        Ok(world) => world,
        Err(error) => return slot.finish(Some(error.into()), set_up, None),
    };
    drop(checkpoint);
    let played = Player::new(&mut world, []).play_test(test);
    slot.finish(failure_of(played, &world), set_up + start.elapsed(), Some(&world));
}

fn failure_of(played: Result<(), Error>, world: &World) -> Option<Failure> {
    let errors = played.err().into_iter().chain(world.test_verdict().err());
    Error::if_any(errors).err().map(|error| {
        // A warning may be the cause.
        let text = world.warnings().iter().map(problems::warning).collect::<Vec<_>>().join("\n");
        Failure::from(error).and(Failure::Described { status: 0, text })
    })
}

impl Slot<'_> {
    fn finish(self, failure: Option<Failure>, real_time: Duration, world: Option<&World>) {
        let counting = world.filter(|world| world.settings.build.counts_visits);
        _ = self.sender.send(Finished {
            case: self.case,
            failure,
            real_time,
            world_time: world.map_or(WorldTime::ZERO, World::now),
            counted: counting.map_or(Vec::new(), |world| world.scripts().linked().to_vec()),
            blessings: world.map_or(Vec::new(), |world| world.blessings.clone()),
        });
    }
}

impl Finished<'_> {
    /// The account of its failure, without colours.
    pub fn plain_failure(&self) -> Option<String> {
        Some(anstream::adapter::strip_str(&self.failure.as_ref()?.describe()).to_string())
    }
}
