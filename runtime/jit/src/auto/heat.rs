//! Decides when a function has been interpreted for long enough to be worth compiling.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use lslvm_compiler::ir::{FunctionId, Instr};
use lslvm_vm::Program;
use rustc_hash::FxHashSet;

/// No threshold is lower, so a function that has used less fuel needs no estimate.
const LEAST_THRESHOLD: u64 = 2000;

/// How many instructions are interpreted for each one that is then compiled. They take about a tenth
/// of the time that compiling does, which is all that a hot loop loses by starting cold.
const RUNS_PER_COMPILED: u64 = 1000;

/// What any batch of compiling costs, as a number of instructions.
const BATCH_COST: u64 = 40;

/// The most instructions that a unit of fuel is taken to stand for. A long handler is mostly
/// branches that are not taken.
const MOST_PER_FUEL: u64 = 64;

/// What one function has used in the interpreter, over all instances.
#[derive(Default)]
pub struct Heat {
    fuel: AtomicU64,
    threshold: OnceLock<u64>,
    is_hot: AtomicBool,
}

impl Heat {
    /// Gives the new total. Two threads may lose each other's counts, which only delays compiling.
    pub fn add(&self, fuel: u64) -> u64 {
        let total = self.fuel.load(Relaxed).saturating_add(fuel);
        self.fuel.store(total, Relaxed);
        total
    }

    /// Adds `fuel`. The threshold is estimated once at most.
    pub fn passes_threshold(&self, fuel: u64, estimate: impl FnOnce() -> u64) -> bool {
        let total = self.add(fuel);
        total >= LEAST_THRESHOLD && total >= *self.threshold.get_or_init(estimate)
    }

    pub fn is_hot(&self) -> bool {
        self.is_hot.load(Relaxed)
    }

    /// Marks the function as hot. Only the first caller gets `true`, and must have it compiled.
    pub fn claim(&self) -> bool {
        !self.is_hot() && !self.is_hot.swap(true, Relaxed)
    }
}

/// The fuel that pays for compiling `root`, with all that it can reach and that has no code yet.
pub fn threshold(
    program: &Program,
    root: FunctionId,
    is_compiled: impl Fn(FunctionId) -> bool,
) -> u64 {
    let (mut seen, mut pending) = (FxHashSet::from_iter([root]), vec![root]);
    let (mut size, mut checkpoints) = (0, 0);
    while let Some(function) = pending.pop() {
        for instr in program.module()[function].instrs() {
            size += 1;
            checkpoints += u64::from(matches!(instr, Instr::Enter(_) | Instr::Tick(_)));
            pending.extend(
                instr.callee().filter(|&callee| !is_compiled(callee) && seen.insert(callee)),
            );
        }
    }
    // Every function has an `Enter`, so neither divisor is zero.
    let per_fuel = (size / checkpoints).min(MOST_PER_FUEL);
    (size + BATCH_COST) * RUNS_PER_COMPILED / per_fuel
}
