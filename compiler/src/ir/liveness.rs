//! Which registers hold a value that may still be read. Text and lists are left out: their
//! registers are always valid.

use rustc_hash::FxHashMap;

use super::{BlockId, Function, Operand, Place, Register};

pub struct Liveness {
    /// For each block, the registers that are live at its start, in ascending order.
    live_in: Vec<Vec<Register>>,
}

/// Where in its block a value is read, by instruction number. The exit follows the last
/// instruction, and [`Reads::BEYOND`] follows the exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reads {
    pub last: usize,
    pub count: usize,
}

impl Reads {
    /// Stands for any read in a later block.
    pub const BEYOND: usize = usize::MAX;
}

/// The reads of each value in one block.
pub struct BlockReads {
    /// For each instruction's result, if it is put in a register and read.
    pub results: Vec<Option<Reads>>,
    /// The reads of the values that the block starts with.
    pub incoming: FxHashMap<Register, Reads>,
}

impl Liveness {
    /// Walks back from each register's reads, so the cost follows the size of the answer.
    pub fn of(function: &Function) -> Self {
        let block_count = function.blocks.len();
        let mut predecessors = vec![Vec::new(); block_count];
        // For each register: the blocks that read it before writing it, and those that write it.
        let mut reads = vec![Vec::new(); function.registers.len()];
        let mut writes = reads.clone();
        for (id, block) in function.numbered_blocks() {
            let steps = block.instrs.iter().map(|instr| (instr.operands(), instr.result()));
            for (operands, result) in steps.chain([(block.exit.operands(), None)]) {
                for register in operands.iter().copied().filter_map(Operand::register) {
                    if !function[register].is_reference()
                        && writes[register.index()].last() != Some(&id)
                    {
                        reads[register.index()].push(id);
                    }
                }
                if let Some(register) = result.and_then(Place::register) {
                    writes[register.index()].push(id);
                }
            }
            block.exit.successors().for_each(|next| predecessors[next.index()].push(id));
        }

        let mut live_in = vec![Vec::new(); block_count];
        let mut last_written = vec![None; block_count];
        for (register, (mut pending, writes)) in
            (0..).map(Register).zip(reads.into_iter().zip(writes))
        {
            writes.iter().for_each(|block| last_written[block.index()] = Some(register));
            while let Some(block) = pending.pop() {
                if live_in[block.index()].last() != Some(&register) {
                    live_in[block.index()].push(register);
                    let passes = |from: &&BlockId| last_written[from.index()] != Some(register);
                    pending.extend(predecessors[block.index()].iter().filter(passes));
                }
            }
        }
        Self { live_in }
    }

    pub fn at_start_of(&self, block: BlockId) -> &[Register] {
        &self.live_in[block.index()]
    }

    pub fn reads_in(&self, function: &Function, id: BlockId) -> BlockReads {
        self.reads_from(function, id, 0)
    }

    /// The reads in a block, as if it started with its instruction number `first`.
    pub fn reads_from(&self, function: &Function, id: BlockId, first: usize) -> BlockReads {
        let block = &function[id];
        let mut live = FxHashMap::default();
        let note = |live: &mut FxHashMap<_, Reads>, register, at| {
            live.entry(register).or_insert(Reads { last: at, count: 0 }).count += 1;
        };
        let note_operands = |live: &mut _, operands: &[Operand], at| {
            let registers = operands.iter().copied().filter_map(Operand::register);
            registers.filter(|&r| !function[r].is_reference()).for_each(|r| note(live, r, at));
        };
        for &register in block.exit.successors().flat_map(|next| self.at_start_of(next)) {
            note(&mut live, register, Reads::BEYOND);
        }
        note_operands(&mut live, block.exit.operands(), block.instrs.len());
        let mut results = vec![None; block.instrs.len()];
        for (index, instr) in block.instrs.iter().enumerate().skip(first).rev() {
            results[index] = instr.result().and_then(Place::register).and_then(|r| live.remove(&r));
            note_operands(&mut live, instr.operands(), index);
        }
        BlockReads { results, incoming: live }
    }

    /// The registers other than parameters that some path reads before it writes them.
    pub fn unset_at_entry(&self, function: &Function) -> &[Register] {
        let live = self.at_start_of(BlockId(0));
        &live[live.partition_point(|register| register.index() < function.parameters)..]
    }
}
