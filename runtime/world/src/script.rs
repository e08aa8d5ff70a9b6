//! One script in a prim: where it is in its life, and what the region keeps for it.

use std::sync::Arc;

use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_compiler::ir::StateId;
use lslvm_vm::{Instance, Program};

use crate::agenda::Ticket;
use crate::event::{Detected, Raised};
use crate::library::{CollisionFilter, Grant, Listen, Sensor, Targets};
use crate::queue::EventQueue;
use crate::timer::Timer;
use crate::{Key, PrimId, ScriptCode, WorldTime};

pub(crate) struct Script {
    pub prim: PrimId,
    pub name: Arc<str>,
    pub code: Arc<ScriptCode>,
    /// Counts the region's scripts in the order of their making.
    pub serial: u32,
    /// The scheduler has it while the script runs.
    pub instance: Option<Box<Instance>>,
    /// The instance's, which is what it reserves.
    pub memory_limit: u32,
    /// The viewer's "Running" box.
    pub enabled: bool,
    pub faulted: bool,
    /// Its object is in an inventory.
    pub frozen: bool,
    pub turn: Option<Ticket>,
    pub asleep_until: WorldTime,
    pub reported_unsimulated: Vec<Builtin>,
    pub life: Life,
}

/// All that a reset clears.
#[derive(Default)]
pub(crate) struct Life {
    pub state: usize,
    pub phase: Phase,
    pub queue: EventQueue,
    /// The events of being rezzed or worn. They wait out `state_entry`, and any change of state
    /// that it makes, which in Second Life took place before the object was taken.
    pub arrival: Vec<Raised>,
    pub detected: Arc<[Detected]>,
    pub timer: Option<Timer>,
    /// Where `llGetTime` counts from.
    pub clock_start: WorldTime,
    pub start_parameter: i32,
    pub listens: Vec<Listen>,
    pub last_listen_handle: i32,
    pub sensor: Option<Box<Sensor>>,
    pub targets: Targets,
    pub grant: Grant,
    pub collision_filter: Option<Box<CollisionFilter>>,
    pub urls: Vec<Key>,
}

/// What the script does when no handler is running.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Raises `state_entry`.
    #[default]
    Arriving,
    /// Waits for events.
    Settled,
    /// Raises `state_exit`.
    Leaving(StateId),
    /// Changes state.
    Left(StateId),
}

impl Script {
    pub fn program(&self) -> &Program {
        self.code.backend.program()
    }

    pub fn is_running(&self) -> bool {
        self.enabled && !self.faulted && !self.frozen
    }

    /// Whether the event would reach a handler, were it raised now.
    pub fn handles(&self, event: Event) -> bool {
        self.is_running()
            && self.program().module().states[self.life.state].handler(event).is_some()
    }

    /// Queues the timer's tick, if one has come due. Doing so before each change to the queue is
    /// the same as doing so on time, and lets a script that ignores its timer stay idle.
    pub fn collect_tick(&mut self, now: WorldTime) {
        let due = self.life.timer.as_mut().is_some_and(|timer| timer.take_tick(now));
        if due && self.handles(Event::TIMER) {
            self.life.queue.push(&Raised::bare(Event::TIMER), now);
        }
    }

    /// The next event for a script that is in no handler.
    pub fn next_event(&mut self, now: WorldTime) -> Option<Raised> {
        self.collect_tick(now);
        for raised in std::mem::take(&mut self.life.arrival) {
            match raised.event {
                Event::ON_REZ => self.life.queue.push_first(raised, now),
                _ => self.life.queue.push(&raised, now),
            }
        }
        self.life.queue.pop(now)
    }

    /// The first frame from `now` on in which it has something to do.
    pub fn next_turn(&self, now: WorldTime) -> Option<WorldTime> {
        let (life, instance) = (&self.life, self.instance.as_ref().filter(|_| self.is_running())?);
        let ready =
            if instance.is_busy() || life.phase != Phase::Settled || !life.arrival.is_empty() {
                now
            } else {
                let tick = life.timer.filter(|_| self.handles(Event::TIMER));
                tick.map(|timer| timer.next_tick).into_iter().chain(life.queue.next_due()).min()?
            };
        Some(ready.max(self.asleep_until).max(now).next_frame())
    }
}
