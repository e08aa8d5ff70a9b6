//! Counts where scripts' fuel goes, from one probe to the next.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use lslvm_compiler::Line;
use lslvm_compiler::ir::{FunctionId, Probe};
use lslvm_editor::debugger::Lines;
use lslvm_vm::{Fault, Halted, Outcome, Program};
use lslvm_world::{Moment, Origin, ScriptWatcher};

/// Past either of these, a call's fuel goes to its caller's stack. Functions and lines stay exact.
const MOST_STACKS: usize = 100_000;
const DEEPEST_STACK: usize = 128;

/// An object's name, and its script's. Copies of an object share them.
pub type ScriptName = (Arc<str>, Arc<str>);

#[derive(Default)]
pub struct Tally {
    pub scripts: Vec<ScriptTally>,
    pub queues: HashMap<ScriptName, Queue>,
    /// A script that has been replaced has a second program, known here by its address.
    indexes: HashMap<(ScriptName, usize), usize>,
    running: Running,
}

#[derive(Clone, Copy, Default)]
pub struct Queue {
    pub longest: usize,
    pub lost: u64,
}

pub struct ScriptTally {
    pub name: ScriptName,
    pub program: Arc<Program>,
    /// By the function's number.
    pub functions: Vec<FunctionTally>,
    /// A tree of calls, each after its caller. The first stands for the script.
    pub stacks: Vec<Stack>,
    lines: Lines,
}

#[derive(Clone, Default)]
pub struct FunctionTally {
    pub calls: u64,
    pub self_fuel: u64,
    /// The seconds of its forced delays, and of its `llSleep`s.
    pub delayed: f64,
    pub slept: f64,
    pub lines: BTreeMap<Line, LineTally>,
}

#[derive(Clone, Copy, Default)]
pub struct LineTally {
    pub visits: u64,
    pub fuel: u64,
}

#[derive(Default)]
pub struct Stack {
    pub function: Option<FunctionId>,
    pub depth: usize,
    pub self_fuel: u64,
    pub callees: BTreeMap<FunctionId, usize>,
}

/// Where the running script was last seen.
#[derive(Default)]
struct Running {
    script: usize,
    /// The stack of each of its frames.
    stacks: Vec<usize>,
    place: Option<(FunctionId, Line)>,
    fuel_used: u64,
}

impl Tally {
    /// Gives the fuel that has been used since, up to this much, to where the script was last seen.
    fn charge_up_to(&mut self, fuel_used: u64) {
        let (running, fuel) = (&self.running, fuel_used.saturating_sub(self.running.fuel_used));
        if let (Some((function, line)), Some(&stack), 1..) =
            (running.place, running.stacks.last(), fuel)
        {
            let script = &mut self.scripts[running.script];
            script.stacks[stack].self_fuel += fuel;
            let function = &mut script.functions[function.index()];
            function.self_fuel += fuel;
            function.lines.entry(line).or_default().fuel += fuel;
        }
        self.running.fuel_used += fuel;
    }

    /// Notes where the script is. Its first `kept` frames are as they were.
    fn follow(&mut self, halted: Halted<'_>, kept: usize) {
        let (running, module) = (&mut self.running, halted.program().module());
        running.stacks.truncate(kept);
        for frame in running.stacks.len()..halted.depth() {
            let caller = running.stacks.last().copied().unwrap_or(0);
            let function = module[halted.site(frame)].function;
            running.stacks.push(self.scripts[running.script].stack_of(caller, function));
        }
        running.place = halted
            .top_site()
            .map(|site| (module[site].function, module[site].position.whole_line()));
    }
}

impl ScriptTally {
    /// A function that calls itself stays in one stack.
    fn stack_of(&mut self, caller: usize, function: FunctionId) -> usize {
        let (count, above) = (self.stacks.len(), &mut self.stacks[caller]);
        if let Some(&known) = above.callees.get(&function) {
            return known;
        }
        if above.function == Some(function)
            || above.depth == DEEPEST_STACK
            || count >= MOST_STACKS && caller > 0
        {
            return caller;
        }
        above.callees.insert(function, count);
        let depth = above.depth + 1;
        self.stacks.push(Stack { function: Some(function), depth, ..Stack::default() });
        count
    }
}

impl ScriptWatcher for Tally {
    fn resumes(&mut self, origin: &Origin, halted: Halted<'_>) {
        let (name, program) = ((origin.object.clone(), origin.script.clone()), halted.program());
        let known = self.indexes.entry((name.clone(), Arc::as_ptr(program).addr()));
        self.running.script = *known.or_insert_with(|| {
            let functions = vec![FunctionTally::default(); program.module().functions.len()];
            let (stacks, lines) = (vec![Stack::default()], Lines::of(program.module()));
            self.scripts.push(ScriptTally {
                name,
                program: program.clone(),
                functions,
                stacks,
                lines,
            });
            self.scripts.len() - 1
        });
        self.running.fuel_used = halted.fuel_used;
        self.follow(halted, 0);
    }

    fn probe(&mut self, _: &dyn Moment, _: u64, halted: Halted<'_>, fault: Option<&Fault>) {
        let probe = halted.top_site().and_then(|site| halted.program().module().probe_at(site));
        let Some(probe) = probe.filter(|_| fault.is_none()) else { return };
        // The unit that a call costs is the callee's.
        let is_entry = probe == Probe::Entry;
        self.charge_up_to(halted.fuel_used.saturating_sub(is_entry.into()));
        self.follow(halted, halted.depth() - usize::from(is_entry));
        if let Some((function, line)) = self.running.place {
            let script = &mut self.scripts[self.running.script];
            let is_visit =
                halted.top_site().is_some_and(|site| script.lines.stands_for_its_line(site));
            let function = &mut script.functions[function.index()];
            function.calls += u64::from(is_entry);
            function.lines.entry(line).or_default().visits += u64::from(is_visit);
        }
    }

    fn pauses(&mut self, halted: Halted<'_>, outcome: &Outcome) {
        self.charge_up_to(halted.fuel_used);
        if let (&Outcome::Sleeping(seconds), Some(site)) = (outcome, halted.top_site()) {
            let function = halted.program().module()[site].function;
            let function = &mut self.scripts[self.running.script].functions[function.index()];
            let is_chosen = halted.library_call().is_some_and(|call| call.name == "llSleep");
            *(if is_chosen { &mut function.slept } else { &mut function.delayed }) +=
                f64::from(seconds.max(0.0));
        }
    }

    fn queues(&mut self, origin: &Origin, waiting: usize, is_lost: bool) {
        let queue = self.queues.entry((origin.object.clone(), origin.script.clone())).or_default();
        *queue =
            Queue { longest: queue.longest.max(waiting), lost: queue.lost + u64::from(is_lost) };
    }
}
