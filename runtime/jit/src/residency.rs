//! Decides which registers live in the frame, and where.
//!
//! A value that is live across a call which may suspend must be in the frame during that call.
//! Storing every such value at every such call would make code quadratic in size, so these
//! *resident* registers are stored when written and loaded when read. That would slow tight loops,
//! so inside a loop that makes no such call, a *tight loop*, they are in machine registers like
//! the others: loaded on the way in, and stored on the way out.

use std::collections::BTreeSet;

use lslvm_compiler::ir::{BlockId, Exit, Function, Liveness, Operand, Place, Reads, Register};
use lslvm_vm::Program;

pub struct Residency {
    resident: Vec<bool>,
    /// For each block, and each instruction in it: whether its result outlives the block or a call.
    outlives: Vec<Vec<bool>>,
    tight_loop_of: Vec<Option<usize>>,
    tight_loops: Vec<TightLoop>,
    /// The blocks that make a call that is usually inlined. Their calls do not count here.
    fallbacks: BTreeSet<BlockId>,
}

/// The resident registers that a tight loop touches.
#[derive(Default)]
pub struct TightLoop {
    pub used: BTreeSet<Register>,
    pub written: BTreeSet<Register>,
}

impl Residency {
    pub fn of(program: &Program, function: &Function, liveness: &Liveness) -> Self {
        let mut resident = vec![false; function.registers.len()];
        let fallbacks: BTreeSet<_> = (function.blocks.iter())
            .filter_map(
                |block| if let Exit::Guard { call, .. } = block.exit { Some(call) } else { None },
            )
            .collect();
        let mut outlives = Vec::new();
        // How many blocks before each one have a call that may suspend.
        let mut calling_before = vec![0];
        for (id, block) in function.numbered_blocks() {
            let reads = liveness.reads_in(function, id);
            let mut next_call = None;
            let crosses =
                |reads: Reads, call: Option<usize>| call.is_some_and(|call| reads.last > call);
            let mut outliving = vec![false; block.instrs.len()];
            for (index, instr) in block.instrs.iter().enumerate().rev() {
                if let Some((register, reads)) =
                    instr.result().and_then(Place::register).zip(reads.results[index])
                {
                    resident[register.index()] |= crosses(reads, next_call);
                    outliving[index] = crosses(reads, next_call) || reads.last == Reads::BEYOND;
                }
                if program.may_suspend(instr) && !fallbacks.contains(&id) {
                    next_call = Some(index);
                }
            }
            for (register, reads) in reads.incoming {
                resident[register.index()] |= crosses(reads, next_call);
            }
            outlives.push(outliving);
            calling_before.push(calling_before[id.index()] + usize::from(next_call.is_some()));
        }
        let tight_loop_of = find_tight_loops(function, &calling_before);
        let mut residency =
            Self { resident, outlives, tight_loop_of, tight_loops: Vec::new(), fallbacks };
        residency.collect_loop_registers(function, liveness);
        residency
    }

    pub fn is_resident(&self, register: Register) -> bool {
        self.resident[register.index()]
    }

    pub fn is_fallback(&self, block: BlockId) -> bool {
        self.fallbacks.contains(&block)
    }

    pub fn result_outlives(&self, block: BlockId, instr: usize) -> bool {
        self.outlives[block.index()][instr]
    }

    pub fn tight_loop(&self, block: BlockId) -> Option<&TightLoop> {
        self.tight_loop_of[block.index()].map(|tight_loop| &self.tight_loops[tight_loop])
    }

    pub fn same_tight_loop(&self, a: BlockId, b: BlockId) -> bool {
        self.tight_loop_of[a.index()] == self.tight_loop_of[b.index()]
    }

    fn collect_loop_registers(&mut self, function: &Function, liveness: &Liveness) {
        for (block, tight_loop) in function.blocks.iter().zip(&self.tight_loop_of) {
            let Some(tight_loop) = *tight_loop else { continue };
            self.tight_loops.resize_with(tight_loop + 1, TightLoop::default);
            let TightLoop { used, written } = &mut self.tight_loops[tight_loop];
            let results = block.instrs.iter().filter_map(|instr| instr.result()?.register());
            let operands =
                block.instrs.iter().flat_map(|instr| instr.operands()).chain(block.exit.operands());
            written.extend(results.clone());
            used.extend(operands.copied().filter_map(Operand::register).chain(results));
        }
        // A value that is live across a loop which never touches it stays in the frame. Otherwise
        // every loop would need code to save and restore it.
        for (id, _) in function.numbered_blocks() {
            let Some(tight_loop) = self.tight_loop_of[id.index()] else { continue };
            for register in liveness.at_start_of(id) {
                self.resident[register.index()] |=
                    !self.tight_loops[tight_loop].used.contains(register);
            }
        }
        for TightLoop { used, written } in &mut self.tight_loops {
            used.retain(|register| self.resident[register.index()]);
            written.retain(|register| self.resident[register.index()]);
        }
    }
}

/// Gives each block the number of its tight loop. A loop is the run of blocks that a backward edge
/// spans, and loops that overlap count as one.
fn find_tight_loops(function: &Function, calling_before: &[usize]) -> Vec<Option<usize>> {
    let mut loop_ends = vec![None; function.blocks.len()];
    for (foot, block) in function.numbered_blocks() {
        for head in block.exit.successors().filter(|&head| head <= foot) {
            if calling_before[foot.index() + 1] == calling_before[head.index()] {
                loop_ends[head.index()] = Some(foot.index());
            }
        }
    }
    let (mut tight_loops, mut open_until) = (0, None);
    let number = |(block, loop_end): (usize, Option<usize>)| {
        let continuing = open_until.filter(|&end| block <= end);
        tight_loops += usize::from(continuing.is_none() && loop_end.is_some());
        open_until = continuing.max(loop_end);
        open_until.map(|_| tight_loops - 1)
    };
    loop_ends.into_iter().enumerate().map(number).collect()
}
