//! Works through the agenda: the region's own tasks, and each script's slice of a frame.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use lslvm_compiler::builtins::Event;
use lslvm_vm::{Instance, Outcome};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::agenda::Task;
use crate::event::Raised;
use crate::library::Running;
use crate::region::ObjectId;
use crate::script::Handled;
use crate::values::values;
use crate::{Happening, PrimId, Region, ScriptId, WorldTime};

/// The fuel that a script gets each frame. An empty loop then turns about as often in a second of
/// world time as it does in Second Life.
const SLICE: u32 = 10_000;

/// As in Second Life, this many scripts can use up their slices. More of them share as much fuel.
const FULL_SLICES: u32 = 128;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing more can happen.
    Quiet,
    /// The time asked for has passed.
    TimeUp,
}

/// Fuel for the region's own work on a call. It bounds the real time that a frame can take.
pub(crate) mod price {
    pub const HAPPENING: u64 = 100;
    /// Of each script that an event is offered to, and each prim that is changed.
    pub const RECIPIENT: u64 = 10;
    /// Items of an inventory, or bytes of linkset data, that one unit pays for looking through.
    pub const SEARCHED_PER_UNIT: usize = 64;
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Load {
    /// How many scripts have run out of fuel.
    last_frame: u32,
    this_frame: u32,
    /// What the call in progress has cost.
    #[serde(skip)]
    pub fuel: u64,
}

impl Region {
    /// When something will next happen.
    pub fn next_time(&self) -> Option<WorldTime> {
        self.agenda.next_time()
    }

    /// Does the next task, if one is due by `deadline`, and otherwise says why not.
    pub fn step(&mut self, deadline: WorldTime) -> ControlFlow<Ending> {
        let Some(time) = self.next_time() else { return ControlFlow::Break(Ending::Quiet) };
        self.skip_to(deadline);
        if time > deadline {
            return ControlFlow::Break(Ending::TimeUp);
        }
        if let Some(task) = self.agenda.pop() {
            self.perform(task);
            debug_assert!(self.objects.len() > 100 || self.grid_is_right());
        }
        ControlFlow::Continue(())
    }

    /// Moves the clock on to `time`, or to the next task if that comes sooner.
    pub fn skip_to(&mut self, time: WorldTime) {
        let time = self.next_time().map_or(time, |next| next.min(time));
        if time > self.now {
            // Stopping between two frames must change nothing.
            if time.frame_number() > self.now.frame_number() {
                self.load = Load { last_frame: self.load.this_frame, ..Load::default() };
            }
            self.now = time;
        }
    }

    /// What has happened since this was last called.
    pub fn happenings(&mut self) -> impl Iterator<Item = Happening> {
        self.happenings.drain(..)
    }

    /// Runs every frame up to and including `deadline`, or until `observe` breaks. It is called
    /// after each task with what happened in it, which may be nothing.
    pub fn run_until<B>(
        &mut self,
        deadline: WorldTime,
        mut observe: impl FnMut(&[Happening]) -> ControlFlow<B>,
    ) -> ControlFlow<B, Ending> {
        loop {
            if let ControlFlow::Break(ending) = self.step(deadline) {
                return ControlFlow::Continue(ending);
            }
            observe(self.happenings.drain(..).as_slice())?;
        }
    }

    pub(crate) fn next_frame(&self) -> WorldTime {
        self.now.after(WorldTime::FRAME)
    }

    /// Queues an event for the next frame, if the script is there to handle it.
    pub(crate) fn raise(&mut self, script: ScriptId, raised: &Raised) {
        self.queue(script, raised, self.next_frame());
    }

    pub(crate) fn raise_in_prim(&mut self, prim: PrimId, raised: &Raised) {
        self.queue_in_prim(prim, raised, self.next_frame());
    }

    pub(crate) fn raise_in_object(&mut self, object: ObjectId, raised: &Raised) {
        for index in 0..self[object].prims.len() {
            self.raise_in_prim(self[object].prims[index], raised);
        }
    }

    /// `bits` are `CHANGED_*`.
    pub(crate) fn prim_changed(&mut self, prim: PrimId, bits: i32) {
        self.raise_in_prim(prim, &Raised::new(Event::CHANGED, values![bits]));
    }

    pub(crate) fn object_changed(&mut self, object: ObjectId, bits: i32) {
        self.raise_in_object(object, &Raised::new(Event::CHANGED, values![bits]));
    }

    /// Brings a script's entry in the agenda up to date.
    pub(crate) fn book_turn(&mut self, id: ScriptId) {
        let script = &mut self.scripts[id];
        self.agenda.cancel(script.turn.take());
        let Some(time) = script.next_turn(self.now) else { return };
        let mut rank = u64::from(script.serial);
        if self.settings.shuffle {
            let lot = FxBuildHasher.hash_one((self.settings.seed, time.frame_number(), rank));
            // The second round spreads the serial's effect over all the bits.
            rank |= FxBuildHasher.hash_one(lot ^ lot >> 29) << 32;
        }
        script.turn = Some(self.agenda.book_turn(time, rank, id));
    }

    fn queue(&mut self, id: ScriptId, raised: &Raised, due: WorldTime) {
        self.load.fuel += price::RECIPIENT;
        let script = self.scripts.get_mut(id).filter(|script| script.handles(raised.event));
        let Some(script) = script else { return };
        script.collect_tick(self.now);
        script.life.queue.push(raised, due);
        if script.turn.is_none_or(|turn| turn.time > due.max(script.asleep_until).next_frame()) {
            self.book_turn(id);
        }
    }

    fn queue_in_prim(&mut self, prim: PrimId, raised: &Raised, due: WorldTime) {
        for index in 0..self.prims.get(prim).map_or(0, |prim| prim.scripts.len()) {
            self.queue(self[prim].scripts[index], raised, due);
        }
    }

    fn perform(&mut self, task: Task) {
        match task {
            // Only a damaged file books these for what has gone.
            Task::Sweep(script) | Task::CheckTargets(script)
                if !self.scripts.contains_key(script) => {}
            Task::Move(object) | Task::Stow(object) if !self.objects.contains_key(object) => {}
            Task::RepeatKeys(avatar) if !self.avatars.contains_key(avatar) => {}
            Task::EndAnimation(actor, _) if !self.playlists.contains_key(actor) => {}
            Task::Run(script) => self.run_slice(script),
            Task::Answer(script, raised) => self.queue(script, &raised, self.now),
            Task::AnswerPrim(prim, raised) => self.queue_in_prim(prim, &raised, self.now),
            Task::Sweep(script) => self.sweep(script),
            Task::CheckTargets(script) => self.check_targets(script),
            Task::Move(object) => self.advance_motion(object),
            Task::Contact(contact) => self.continue_contact(*contact),
            Task::RepeatKeys(avatar) => self.repeat_keys(avatar),
            Task::Post(prim, mail) => self.post(prim, *mail),
            Task::TimeOut(request) => self.time_out(request),
            Task::EndAnimation(actor, key) => self.end_animation(actor, key),
            Task::Delete(object) => self.delete_object(object),
            Task::Stow(object) => self.stow(object),
        }
    }

    fn run_slice(&mut self, id: ScriptId) {
        let next_frame = self.next_frame();
        let script = &mut self.scripts[id];
        (script.turn, script.asleep_until) = (None, next_frame);
        let mut instance = script.instance.take().expect("only one script runs at a time");
        let outcome = self.run_handlers(id, &mut instance);
        let script = &mut self.scripts[id];
        script.instance = Some(instance);
        match outcome {
            Outcome::Finished { .. } => {}
            Outcome::OutOfFuel => self.load.this_frame = self.load.this_frame.saturating_add(1),
            Outcome::Sleeping(seconds) => {
                script.asleep_until = self.now.after(WorldTime::from_seconds(seconds));
            }
            Outcome::Reset => self.reset_script(id),
            Outcome::Faulted(fault) => self.fault(id, fault),
        }
        // A script that takes itself out of its prim runs on until its slice ends.
        if self[self[id].prim].scripts.contains(&id) {
            self.book_turn(id);
        } else {
            self.delete_script(id);
        }
    }

    /// Runs handlers until there is nothing to do, or one of them stops short.
    fn run_handlers(&mut self, id: ScriptId, instance: &mut Instance) -> Outcome {
        let code = self.codes[self[id].code.0 as usize].clone();
        let mut fuel = SLICE * FULL_SLICES / self.load.last_frame.clamp(FULL_SLICES, SLICE);
        while instance.is_busy() || self.begin_next_handler(id, instance) {
            match instance.run(&*code.backend, &mut Running { region: self, script: id }, &mut fuel)
            {
                Outcome::Finished { next_state: None } => {}
                Outcome::Finished { next_state: Some(state) } => {
                    self[id].life.phase.head_for(state)
                }
                stop => return stop,
            }
        }
        Outcome::Finished { next_state: None }
    }

    fn begin_next_handler(&mut self, id: ScriptId, instance: &mut Instance) -> bool {
        let now = self.now;
        loop {
            let raised = match self[id].life.phase.advance() {
                Some((event, None)) => Raised::bare(event),
                Some((event, Some(state))) => {
                    self.leave_state(id);
                    instance.enter_state(state);
                    self[id].handled = Handled::by(instance);
                    Raised::bare(event)
                }
                None => match self[id].next_event(now) {
                    Some(raised) => raised,
                    None => return false,
                },
            };
            self[id].life.detected = raised.detected;
            if instance.begin(raised.event, &raised.arguments) {
                return true;
            }
        }
    }
}
