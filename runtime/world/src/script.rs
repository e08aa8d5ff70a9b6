//! One script's life in a region: its events, its changes of state, and its resets.

use std::sync::{Arc, LazyLock};

use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_compiler::ir::StateId;
use lslvm_vm::{Backend, Instance, Outcome};

use crate::library::Call;
use crate::timer::Timer;
use crate::{Happening, HappeningKind, ScriptId, WorldTime};

static STATE_ENTRY: LazyLock<Event> = LazyLock::new(|| event("state_entry"));
static STATE_EXIT: LazyLock<Event> = LazyLock::new(|| event("state_exit"));
static TIMER: LazyLock<Event> = LazyLock::new(|| event("timer"));

fn event(name: &str) -> Event {
    Event::named(name).expect("it is in the table of events")
}

pub(crate) struct Script {
    pub instance: Instance,
    backend: Arc<dyn Backend>,
    phase: Phase,
    surroundings: Surroundings,
}

/// What the region keeps for a script, and its library calls work on.
pub(crate) struct Surroundings {
    pub id: ScriptId,
    pub timer: Timer,
    /// Where `llGetTime` counts from.
    pub clock_start: WorldTime,
    pub reported_unsimulated: Vec<Builtin>,
}

/// What the script does when no handler is running.
#[derive(Clone, Copy)]
enum Phase {
    /// Raises `state_entry`.
    Arriving,
    /// Waits for events.
    Settled,
    /// Raises `state_exit`.
    Leaving(StateId),
    /// Changes state.
    Left(StateId),
}

impl Script {
    pub fn new(
        id: ScriptId,
        instance: Instance,
        backend: Arc<dyn Backend>,
        now: WorldTime,
    ) -> Self {
        let surroundings = Surroundings {
            id,
            timer: Timer::default(),
            clock_start: now,
            reported_unsimulated: Vec::new(),
        };
        Self { instance, backend, phase: Phase::Arriving, surroundings }
    }

    /// Runs handlers until the fuel is gone or there is nothing to do. Gives when to run next.
    pub fn run_slice(
        &mut self,
        now: WorldTime,
        mut fuel: u32,
        happenings: &mut Vec<Happening>,
    ) -> Option<WorldTime> {
        let next_frame = now.after(WorldTime::FRAME);
        while self.instance.is_busy() || self.begin_next_handler(now) {
            let mut call = Call { now, script: &mut self.surroundings, happenings };
            match self.instance.run(&*self.backend, &mut call, &mut fuel) {
                Outcome::Finished { next_state: None } => {}
                Outcome::Finished { next_state: Some(state) } => {
                    // `state_exit` may name another state, and does not run again for it.
                    let in_state_exit = matches!(self.phase, Phase::Left(_));
                    self.phase =
                        if in_state_exit { Phase::Left(state) } else { Phase::Leaving(state) };
                }
                Outcome::OutOfFuel => return Some(next_frame),
                Outcome::Sleeping(seconds) => {
                    return Some(now.after(WorldTime::from_seconds(seconds)));
                }
                Outcome::Reset => {
                    self.instance.reset();
                    self.phase = Phase::Arriving;
                    self.surroundings.timer = Timer::default();
                    self.surroundings.clock_start = next_frame;
                    return Some(next_frame);
                }
                Outcome::Faulted(fault) => {
                    call.report(HappeningKind::Fault(fault));
                    return None;
                }
            }
        }
        self.surroundings.timer.next_tick().filter(|_| self.instance.handles(*TIMER))
    }

    fn begin_next_handler(&mut self, now: WorldTime) -> bool {
        loop {
            let (event, next_phase) = match self.phase {
                Phase::Arriving => (*STATE_ENTRY, Phase::Settled),
                Phase::Leaving(state) => (*STATE_EXIT, Phase::Left(state)),
                Phase::Left(state) => {
                    // Waiting events are dropped, but the timer runs on.
                    self.surroundings.timer.take_tick(now);
                    self.instance.enter_state(state);
                    (*STATE_ENTRY, Phase::Settled)
                }
                Phase::Settled => {
                    return self.surroundings.timer.take_tick(now)
                        && self.instance.begin(*TIMER, &[]);
                }
            };
            self.phase = next_phase;
            if self.instance.begin(event, &[]) {
                return true;
            }
        }
    }
}
