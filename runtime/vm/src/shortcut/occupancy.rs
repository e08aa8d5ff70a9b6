//! Which of a function's temporaries are sure to be empty, and where.

use lslvm_compiler::ir::{BlockId, Function, Instr, Operand, Place, Register};

pub struct Occupancy {
    /// The registers that some instruction or exit takes. Past 64 of them, the rest count as full.
    tracked: Vec<Register>,
    /// For each block: a bit for each of those that may be full at its start.
    at_start: Vec<u64>,
}

/// The registers that may be full at one point of a block.
#[derive(Clone, Copy)]
pub struct Occupied<'a> {
    of: &'a Occupancy,
    bits: u64,
}

impl Occupancy {
    pub fn of(function: &Function) -> Self {
        let exits = function.blocks.iter().flat_map(|block| block.exit.operands());
        let operands = function.instrs().flat_map(Instr::operands).chain(exits);
        let taken =
            operands.filter(|it| matches!(it, Operand::Take(_))).filter_map(|it| it.register());
        let mut tracked = Vec::from_iter(taken.filter(|it| it.index() >= function.parameters));
        tracked.sort_unstable();
        tracked.dedup();
        tracked.truncate(u64::BITS as usize);
        let mut occupancy = Self { tracked, at_start: vec![0; function.blocks.len()] };
        let blocks = (0..function.blocks.len() as u32).rev().map(BlockId);
        let mut pending = Vec::from_iter(blocks.filter(|_| !occupancy.tracked.is_empty()));
        while let Some(block) = pending.pop() {
            let bits = occupancy.at_end(function, block).bits;
            for next in function[block].exit.successors() {
                let known = &mut occupancy.at_start[next.index()];
                pending.extend((bits & !*known != 0).then_some(next));
                *known |= bits;
            }
        }
        occupancy
    }

    pub fn at_start(&self, block: BlockId) -> Occupied<'_> {
        Occupied { of: self, bits: self.at_start[block.index()] }
    }

    /// After the block's instructions, and before its exit.
    fn at_end(&self, function: &Function, block: BlockId) -> Occupied<'_> {
        function[block].instrs.iter().fold(self.at_start(block), Occupied::after)
    }

    fn bit(&self, place: Option<Place>) -> u64 {
        let index = place.and_then(|place| self.tracked.binary_search(&place.register()?).ok());
        index.map_or(0, |index| 1 << index)
    }
}

impl Occupied<'_> {
    pub fn is_empty(self, place: Place) -> bool {
        self.of.bit(Some(place)) & !self.bits != 0
    }

    /// The registers of text and lists that may be full.
    pub fn full_references(self, function: &Function) -> impl Iterator<Item = Register> {
        let registers = (0..function.registers.len() as u32).map(Register);
        registers
            .filter(move |&it| function[it].is_reference() && !self.is_empty(Place::Register(it)))
    }

    pub fn after(self, instr: &Instr) -> Self {
        let bits = self.once_taken(instr.operands()).bits;
        Self { bits: bits | self.of.bit(instr.result()), ..self }
    }

    pub fn once_taken(self, operands: &[Operand]) -> Self {
        let bit = |operand: &Operand| match *operand {
            Operand::Take(register) => self.of.bit(Some(Place::Register(register))),
            _ => 0,
        };
        Self { bits: operands.iter().fold(self.bits, |bits, it| bits & !bit(it)), ..self }
    }
}
