//! The region: its scripts, and the order in which they run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;
use std::sync::Arc;

use lslvm_vm::{Backend, DoesNotFit, Instance};

use crate::script::Script;
use crate::{Happening, WorldTime};

/// The fuel that a script gets each frame. An empty loop then turns about as often in a second of
/// world time as it does in Second Life.
const SLICE: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScriptId(usize);

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing more can happen.
    Quiet,
    /// The time asked for has passed.
    TimeUp,
}

pub struct Region {
    now: WorldTime,
    seed: u64,
    scripts: Vec<Script>,
    /// When each script that has something to do next runs. An idle script costs nothing.
    agenda: BinaryHeap<Reverse<(WorldTime, ScriptId)>>,
    unreported: Vec<Happening>,
}

impl Region {
    pub fn new(seed: u64) -> Self {
        Self {
            now: WorldTime::ZERO,
            seed,
            scripts: Vec::new(),
            agenda: BinaryHeap::new(),
            unreported: Vec::new(),
        }
    }

    /// Adds an instance of `backend`'s program, to start in the present frame.
    pub fn add_script(
        &mut self,
        backend: Arc<dyn Backend>,
        memory_limit: u32,
    ) -> Result<ScriptId, DoesNotFit> {
        // An odd multiplier spreads neighbouring scripts' seeds far apart.
        const SEED_STEP: u64 = 0x9E37_79B9_7F4A_7C15;
        let id = ScriptId(self.scripts.len());
        let seed = self.seed.wrapping_add(SEED_STEP.wrapping_mul(id.0 as u64));
        let instance = Instance::new(backend.program().clone(), memory_limit, seed)?;
        self.scripts.push(Script::new(id, instance, backend, self.now));
        self.agenda.push(Reverse((self.now.next_frame(), id)));
        Ok(id)
    }

    pub fn now(&self) -> WorldTime {
        self.now
    }

    pub fn instance(&self, script: ScriptId) -> &Instance {
        &self.scripts[script.0].instance
    }

    /// Runs every frame up to and including `deadline`, or until `observe` breaks. It is called
    /// after each slice of a script with what happened in that slice, which may be nothing.
    pub fn run_until<B>(
        &mut self,
        deadline: WorldTime,
        mut observe: impl FnMut(&[Happening]) -> ControlFlow<B>,
    ) -> ControlFlow<B, Ending> {
        while let Some(&Reverse((time, id))) = self.agenda.peek() {
            if time > deadline {
                self.now = self.now.max(deadline);
                return ControlFlow::Continue(Ending::TimeUp);
            }
            self.agenda.pop();
            self.now = time;
            self.unreported.clear();
            let next = self.scripts[id.0].run_slice(time, SLICE, &mut self.unreported);
            self.agenda.extend(next.map(|next| Reverse((next.next_frame(), id))));
            observe(&self.unreported)?;
        }
        ControlFlow::Continue(Ending::Quiet)
    }
}
