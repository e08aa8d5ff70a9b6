//! Puts a `Probe` on each path that runs for long without probing the native stack.

use lslvm_compiler::ir::{BlockId, Instr};

use super::Encoder;
use crate::interpreter::native_stack::WORDS_BETWEEN_PROBES;
use crate::interpreter::opcode::Opcode;

/// Measures paths in words, from their last probe. Only jumps forward matter, since the others probe.
pub(super) struct Probes {
    /// For each block, the longest path into it so far.
    incoming: Vec<usize>,
    /// Where the longest path to the next word would have begun, had it been straight.
    origin: usize,
}

impl Probes {
    pub fn new(blocks: usize) -> Self {
        Self { incoming: vec![0; blocks], origin: 0 }
    }

    /// `at` is the block's first word.
    pub fn begin_block(&mut self, block: BlockId, at: usize) {
        self.origin = at - self.incoming[block.index()];
    }

    /// `at` is the word after the block's last.
    pub fn end_block(&mut self, successors: impl IntoIterator<Item = BlockId>, at: usize) {
        for successor in successors {
            let longest = &mut self.incoming[successor.index()];
            *longest = (at - self.origin).max(*longest);
        }
    }
}

impl Encoder<'_> {
    /// A checkpoint probes by itself, and must stay first in its block.
    pub(super) fn probe_before(&mut self, instr: &Instr) {
        match instr {
            Instr::Enter(_) | Instr::Tick(_) => self.probes.origin = self.code.words.len(),
            _ => self.probe_if_due(),
        }
    }

    pub(super) fn probe_if_due(&mut self) {
        if self.code.words.len() - self.probes.origin >= WORDS_BETWEEN_PROBES {
            self.emit(Opcode::Probe, [0; 3]);
            self.probes.origin = self.code.words.len();
        }
    }
}
