//! Decides which registers live in the frame, and where.
//!
//! A value that is live across a call which may suspend must be in the frame during that call.
//! Storing every such value at every such call would make code quadratic in size, so these
//! *resident* registers are stored when written and loaded when read. That would slow tight loops,
//! so inside a loop that makes no such call, a *tight loop*, they are in machine registers like
//! the others: loaded on the way in, and stored on the way out.

use std::collections::BTreeSet;

use lslvm_compiler::ir::{BlockId, Function, Liveness, Operand, Place, Reads, Register};
use lslvm_vm::Program;

use crate::inlining::Inlining;
use crate::loops;

pub struct Residency {
    resident: Vec<bool>,
    /// For each block, and each instruction in it: whether its result outlives the block or a call.
    outlives: Vec<Vec<bool>>,
    tight_loop_of: Vec<Option<usize>>,
    tight_loops: Vec<TightLoop>,
}

/// The resident registers that a tight loop touches.
#[derive(Default)]
pub struct TightLoop {
    pub used: BTreeSet<Register>,
    pub written: BTreeSet<Register>,
}

impl Residency {
    pub fn of(
        program: &Program,
        function: &Function,
        liveness: &Liveness,
        inlining: &Inlining,
    ) -> Self {
        let mut resident = vec![false; function.registers.len()];
        let mut outlives = Vec::new();
        let mut makes_call = Vec::new();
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
                // A call that is usually inlined does not count.
                if inlining.calls_out(program, instr) && !inlining.is_fallback(id) {
                    next_call = Some(index);
                }
            }
            for (register, reads) in reads.incoming {
                resident[register.index()] |= crosses(reads, next_call);
            }
            outlives.push(outliving);
            makes_call.push(next_call.is_some());
        }
        let tight_loop_of = loops::without(function, |block| makes_call[block.index()]);
        let mut residency = Self { resident, outlives, tight_loop_of, tight_loops: Vec::new() };
        residency.collect_loop_registers(function, liveness);
        residency
    }

    pub fn is_resident(&self, register: Register) -> bool {
        self.resident[register.index()]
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
