//! One script in a prim: its instance, and all that the region keeps for it.

use std::collections::VecDeque;
use std::sync::Arc;

use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_vm::stored::require;
use lslvm_vm::{Instance, Phase};
use serde::{Deserialize, Serialize};

use crate::model::border::{Border, Portable};
use crate::model::chat::Listen;
use crate::model::contact::CollisionFilter;
use crate::model::event::{Detected, RaisedEvent, Shared};
use crate::model::ids::{CodeId, PrimId};
use crate::model::key::Key;
use crate::model::outside_call::OutsideCall;
use crate::model::permissions::Grant;
use crate::model::queue::EventQueue;
use crate::model::refusal::Refusal;
use crate::model::sensor::Sensor;
use crate::model::sparse::Sparse;
use crate::model::targets::Targets;
use crate::model::ticket::Ticket;
use crate::model::time::WorldTime;
use crate::model::timer::{SHORTEST_PERIOD, Timer};
use crate::model::validation::{KnownIds, Verdict};

/// The fields that are not saved follow from the others, and are set again on loading.
#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    #[serde(skip)]
    pub prim: PrimId,
    pub name: Arc<str>,
    pub code: CodeId,
    /// Orders the region's scripts by age, which is the order of their turns.
    pub serial: u32,
    /// `None` while the script runs, when the scheduler holds it. It is saved beside the region.
    #[serde(skip)]
    pub instance: Option<Box<Instance>>,
    /// The events that its LSL state handles, which must be known while the instance is away too.
    #[serde(skip)]
    pub handled: HandledEvents,
    /// The instance's limit, which is what the script reserves from the pools.
    pub memory_limit: u32,
    /// The viewer's "Running" box.
    pub enabled: bool,
    pub faulted: bool,
    /// Whether it was given by another prim, and so cannot be started until its object is rezzed.
    #[serde(default)]
    pub is_inert: bool,
    /// Whether its object is in an inventory.
    #[serde(skip)]
    pub frozen: bool,
    /// Its next turn in the agenda.
    #[serde(skip)]
    pub turn: Option<Ticket>,
    pub asleep_until: WorldTime,
    /// The unsimulated functions that it has called. Each is reported once.
    pub reported_unsimulated: Vec<Builtin>,
    #[serde(rename = "life")]
    pub run_state: RunState,
}

/// All that a script has set up since it started, and that a reset clears.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RunState {
    /// How far it is through starting, or through a change of LSL state.
    pub phase: Phase,
    pub queue: EventQueue,
    /// The events of being rezzed or worn. They wait out `state_entry`, and any change of state
    /// that it makes, which in Second Life took place before the object was taken.
    pub arrival: Vec<RaisedEvent>,
    /// The event that is being handled.
    #[serde(default)]
    pub handling: Option<Event>,
    /// What it has detected.
    pub detected: Shared<Detected>,
    pub timer: Option<Timer>,
    /// The moment from which `llGetTime` counts.
    pub clock_start: WorldTime,
    /// What `llGetTime` had counted in other regions before `clock_start`.
    pub clock_carried: WorldTime,
    pub start_parameter: i32,
    pub listens: Vec<Listen>,
    pub last_listen_handle: i32,
    pub sensor: Option<Box<Sensor>>,
    pub targets: Targets,
    pub grant: Grant,
    pub collision_filter: Option<Box<CollisionFilter>>,
    /// The keys of its URLs, oldest first.
    pub urls: Vec<Key>,
    /// Oldest first. Only the first can have begun.
    #[serde(default)]
    pub outside_calls: Sparse<VecDeque<OutsideCall>>,
}

/// The set of events that an LSL state has handlers for.
#[derive(Clone, Copy, Default)]
pub(crate) struct HandledEvents(u128);

impl HandledEvents {
    pub fn by(instance: &Instance) -> Self {
        let handlers = &instance.program().module()[instance.state()].handlers;
        Self(handlers.iter().fold(0, |all, (event, _)| all | 1 << event.index()))
    }
}

impl Script {
    /// A script that has no instance and is in no prim. It also holds an id during a crossing,
    /// until the script that it is for can be built.
    pub fn blank(code: CodeId, serial: u32) -> Self {
        Self {
            prim: PrimId::default(),
            name: Arc::default(),
            code,
            serial,
            instance: None,
            handled: HandledEvents::default(),
            memory_limit: 0,
            enabled: false,
            faulted: false,
            is_inert: false,
            frozen: false,
            turn: None,
            asleep_until: WorldTime::ZERO,
            reported_unsimulated: Vec::new(),
            run_state: RunState::default(),
        }
    }

    pub fn is_running(&self) -> bool {
        self.enabled && !self.faulted && !self.frozen
    }

    pub fn require_running(&self) -> Result<(), Refusal> {
        let cause = if self.faulted { "has faulted" } else { "is not running" };
        if self.is_running() {
            Ok(())
        } else {
            Err(Refusal(format!("the script `{}` {cause}", self.name)))
        }
    }

    /// Whether the event would reach a handler, were it raised now.
    pub fn handles(&self, event: Event) -> bool {
        self.is_running() && self.handled.0 >> event.index() & 1 != 0
    }

    /// Queues the timer's tick, if one has come due. Doing so before each change to the queue is
    /// the same as doing so on time, and lets a script that ignores its timer stay idle.
    pub fn collect_tick(&mut self, now: WorldTime) {
        // A timer does not fall due while its own handler runs.
        if self.run_state.handling != Some(Event::TIMER) {
            self.queue_tick(now, now);
        }
    }

    /// A tick that the timer's own handler has outlasted comes a little later, behind all that waits.
    pub fn end_handler(&mut self, now: WorldTime) {
        if self.run_state.handling.take() == Some(Event::TIMER) {
            self.run_state.queue.close_ranks();
            self.queue_tick(now, now.after(SHORTEST_PERIOD));
        }
    }

    fn queue_tick(&mut self, now: WorldTime, due: WorldTime) {
        let has_ticked = self.run_state.timer.as_mut().is_some_and(|timer| timer.take_tick(now));
        if has_ticked && self.handles(Event::TIMER) {
            self.run_state.queue.push(&RaisedEvent::bare(Event::TIMER), due);
        }
    }

    /// Takes the next event from the queue, for a script that is in no handler.
    pub fn next_event(&mut self, now: WorldTime) -> Option<RaisedEvent> {
        self.collect_tick(now);
        for raised in std::mem::take(&mut self.run_state.arrival) {
            match raised.event {
                Event::ON_REZ => self.run_state.queue.push_first(raised, now),
                _ => _ = self.run_state.queue.push(&raised, now),
            }
        }
        self.run_state.queue.pop(now)
    }

    /// Whether it is in the middle of a sleep or a forced delay.
    pub fn is_asleep(&self, now: WorldTime) -> bool {
        self.asleep_until > now && self.instance.as_ref().is_some_and(|instance| instance.is_busy())
    }

    /// Whether it has nothing to do but wait for its timer.
    pub fn is_idle(&self) -> bool {
        !self.is_running() || !self.has_work_in_hand() && self.run_state.queue.len() == 0
    }

    fn has_work_in_hand(&self) -> bool {
        let RunState { phase, arrival, outside_calls, .. } = &self.run_state;
        self.instance.as_ref().is_some_and(|instance| instance.is_busy())
            || *phase != Phase::Settled
            || !arrival.is_empty()
            || !outside_calls.is_empty()
    }

    /// The first frame from `now` on in which the script has something to do.
    pub fn next_turn(&self, now: WorldTime) -> Option<WorldTime> {
        self.instance.as_ref().filter(|_| self.is_running())?;
        let run_state = &self.run_state;
        let ready = if self.has_work_in_hand() {
            now
        } else {
            let tick = run_state.timer.filter(|_| self.handles(Event::TIMER));
            tick.map(|timer| timer.next_tick).into_iter().chain(run_state.queue.next_due()).min()?
        };
        Some(ready.max(self.asleep_until).max(now).next_frame())
    }

    pub fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        // The code has been checked in restoring the instance.
        let Self {
            instance,
            run_state,
            prim: _,
            name: _,
            code: _,
            serial: _,
            handled: _,
            memory_limit: _,
            enabled: _,
            faulted: _,
            is_inert: _,
            frozen: _,
            turn: _,
            asleep_until: _,
            reported_unsimulated: _,
        } = self;
        let is_valid =
            instance.as_ref().is_some_and(|instance| run_state.is_valid(instance, known));
        require(is_valid, "a script's place in the region is impossible")
    }

    /// `prim` and `serial` are its prim and its number in the new region.
    pub fn cross(&self, prim: PrimId, serial: u32, border: &mut impl Border) -> Self {
        Self {
            prim,
            name: self.name.unchanged(),
            code: border.code(self.code),
            serial,
            instance: self.instance.clone(),
            handled: self.handled,
            memory_limit: self.memory_limit.unchanged(),
            enabled: self.enabled.unchanged(),
            faulted: self.faulted.unchanged(),
            is_inert: self.is_inert.unchanged(),
            frozen: self.frozen.unchanged(),
            turn: None,
            asleep_until: border.clock().apply(self.asleep_until),
            reported_unsimulated: self.reported_unsimulated.unchanged(),
            run_state: self.run_state.cross(border),
        }
    }
}

impl RunState {
    /// The time since the script started, or last reset its clock.
    pub fn elapsed(&self, now: WorldTime) -> WorldTime {
        now.since(self.clock_start).after(self.clock_carried)
    }

    pub fn reset_clock(&mut self, now: WorldTime) {
        self.clock_start = now;
        self.clock_carried = WorldTime::ZERO;
    }

    fn is_valid(&self, instance: &Instance, known: &KnownIds<'_>) -> bool {
        // The URLs are checked against the region's list of them.
        let Self {
            phase,
            queue,
            arrival,
            timer,
            sensor,
            grant,
            handling: _,
            detected: _,
            clock_start: _,
            clock_carried: _,
            start_parameter: _,
            listens: _,
            last_listen_handle: _,
            targets: _,
            collision_filter: _,
            urls: _,
            outside_calls: _,
        } = self;
        phase.suits(instance.program().module())
            && queue.is_valid()
            && arrival.iter().all(RaisedEvent::is_valid)
            && timer.iter().all(Timer::is_valid)
            && sensor.iter().all(|sensor| sensor.is_valid())
            && grant.is_valid(known)
    }

    fn cross(&self, border: &mut impl Border) -> Self {
        let clock = border.clock();
        Self {
            phase: self.phase.unchanged(),
            queue: self.queue.cross(clock),
            arrival: self.arrival.unchanged(),
            handling: self.handling,
            detected: self.detected.unchanged(),
            timer: self.timer.map(|timer| timer.cross(clock)),
            // The clock of a script that has just been reset starts a frame in the future.
            clock_start: clock.new_now.after(self.clock_start.since(clock.old_now)),
            clock_carried: self.elapsed(clock.old_now),
            start_parameter: self.start_parameter.unchanged(),
            listens: self.listens.unchanged(),
            last_listen_handle: self.last_listen_handle.unchanged(),
            sensor: self.sensor.as_ref().and_then(|sensor| sensor.cross(border)).map(Box::new),
            targets: self.targets.cross(border),
            grant: self.grant.cross(border),
            collision_filter: self.collision_filter.unchanged(),
            // URLs belong to the old region, and are lost.
            urls: Vec::new(),
            outside_calls: self.outside_calls.unchanged(),
        }
    }
}
