//! Collects a function's blocks in source order.

use crate::ir::{Block, BlockId, Exit, Instr, Operand, Place};

/// Names a block that may not have been reached yet. Until [`Blocks::finish`], exits hold these.
pub type Label = BlockId;

pub struct Blocks {
    ended: Vec<Block>,
    /// The instructions of the block being written, which will be number `ended.len()`.
    open: Vec<Instr>,
    /// The block that each label has been placed at.
    placements: Vec<Option<usize>>,
}

impl Blocks {
    pub fn new() -> Self {
        Self { ended: Vec::new(), open: Vec::new(), placements: Vec::new() }
    }

    pub fn label(&mut self) -> Label {
        self.placements.push(None);
        BlockId(self.placements.len() as u32 - 1)
    }

    pub fn push(&mut self, instr: Instr) {
        self.open.push(instr);
    }

    /// The result of the latest instruction, if that is an operation that produced `value`.
    pub fn last_computed_into(&mut self, value: Operand) -> Option<&mut Place> {
        match self.open.last_mut()? {
            Instr::Compute { result, .. } if Operand::Read(*result) == value => Some(result),
            _ => None,
        }
    }

    /// Ends the open block. What follows is unreachable until a label is placed.
    pub fn end(&mut self, exit: Exit) {
        self.ended.push(Block { instrs: std::mem::take(&mut self.open), exit });
    }

    /// Starts a block at `label`; the code before falls into it.
    pub fn place(&mut self, label: Label) {
        if !self.open.is_empty() {
            self.end(Exit::Jump(label));
        }
        self.placements[label.index()] = Some(self.ended.len());
    }

    /// The instructions of the block at `label`, if it has been placed.
    pub fn at(&mut self, label: Label) -> Option<&mut Vec<Instr>> {
        let index = self.placements[label.index()]?;
        Some(self.ended.get_mut(index).map_or(&mut self.open, |block| &mut block.instrs))
    }

    /// The reachable blocks, with their exits renumbered from labels to blocks.
    pub fn finish(self) -> Vec<Block> {
        let placement = |label: Label| self.placements[label.index()].expect("labels get placed");
        let mut reachable = vec![false; self.ended.len()];
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut reachable[index], true) {
                pending.extend(self.ended[index].exit.successors().map(placement));
            }
        }
        let numbers: Vec<u32> = reachable
            .iter()
            .scan(0, |next, &kept| Some(std::mem::replace(next, *next + u32::from(kept))))
            .collect();
        let renumber = |label: &mut Label| *label = BlockId(numbers[placement(*label)]);
        let kept = self.ended.into_iter().zip(reachable).filter(|(_, kept)| *kept);
        kept.map(|(mut block, _)| {
            block.exit.successors_mut().for_each(renumber);
            block
        })
        .collect()
    }
}
