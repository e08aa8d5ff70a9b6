//! One script in a prim: where it is in its life, and what the region keeps for it.

use std::sync::Arc;

use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_vm::{Instance, Phase};
use serde::{Deserialize, Serialize};

use crate::agenda::Ticket;
use crate::event::{Detected, Raised, Shared};
use crate::library::{CollisionFilter, Grant, Listen, Sensor, Targets};
use crate::queue::EventQueue;
use crate::timer::Timer;
use crate::{CodeId, Key, PrimId, WorldTime};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Script {
    #[serde(skip)]
    pub prim: PrimId,
    pub name: Arc<str>,
    pub code: CodeId,
    /// Counts the region's scripts in the order of their making.
    pub serial: u32,
    /// The scheduler has it while the script runs.
    #[serde(skip)]
    pub instance: Option<Box<Instance>>,
    /// By its state, which must be known while it runs too.
    #[serde(skip)]
    pub handled: Handled,
    /// The instance's, which is what it reserves.
    pub memory_limit: u32,
    /// The viewer's "Running" box.
    pub enabled: bool,
    pub faulted: bool,
    /// Its object is in an inventory.
    #[serde(skip)]
    pub frozen: bool,
    #[serde(skip)]
    pub turn: Option<Ticket>,
    pub asleep_until: WorldTime,
    pub reported_unsimulated: Vec<Builtin>,
    pub life: Life,
}

/// All that a reset clears.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Life {
    pub phase: Phase,
    pub queue: EventQueue,
    /// The events of being rezzed or worn. They wait out `state_entry`, and any change of state
    /// that it makes, which in Second Life took place before the object was taken.
    pub arrival: Vec<Raised>,
    pub detected: Shared<Detected>,
    pub timer: Option<Timer>,
    /// Where `llGetTime` counts from, and what it had counted by then in other regions.
    pub clock_start: WorldTime,
    pub clock_carried: WorldTime,
    pub start_parameter: i32,
    pub listens: Vec<Listen>,
    pub last_listen_handle: i32,
    pub sensor: Option<Box<Sensor>>,
    pub targets: Targets,
    pub grant: Grant,
    pub collision_filter: Option<Box<CollisionFilter>>,
    pub urls: Vec<Key>,
}

/// A set of events.
#[derive(Clone, Copy, Default)]
pub(crate) struct Handled(u128);

impl Handled {
    pub fn by(instance: &Instance) -> Self {
        let handlers = &instance.program().module()[instance.state()].handlers;
        Self(handlers.iter().fold(0, |all, (event, _)| all | 1 << event.index()))
    }
}

impl Script {
    pub fn is_running(&self) -> bool {
        self.enabled && !self.faulted && !self.frozen
    }

    /// Whether the event would reach a handler, were it raised now.
    pub fn handles(&self, event: Event) -> bool {
        self.is_running() && self.handled.0 >> event.index() & 1 != 0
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
