//! Where each register lies in a frame. Both back ends use this one layout.

use std::ops::Range;

use lslvm_compiler::ir::{Function, Register};

use crate::slot::Slot;

/// The first slots of a frame are for the running back end, and mean nothing once it stops.
pub(crate) const RESERVED_SLOTS: usize = 6;

/// A frame holds the reserved slots, the scalar parameters, every reference (parameters first)
/// and the other scalars. So parameters are adjacent, and so are references.
#[derive(Debug)]
pub struct FrameLayout {
    offsets: Vec<u16>,
    /// The slots that hold text and lists.
    pub references: Range<usize>,
    /// The end of the parameters. On entry, the references from here on are not yet valid.
    pub parameters_end: usize,
    pub slots: usize,
}

impl FrameLayout {
    pub(crate) fn of(function: &Function) -> Self {
        let mut offsets = vec![0; function.registers.len()];
        let mut next = RESERVED_SLOTS;
        let mut place = |registers: Range<usize>, references: bool| {
            for index in registers.filter(|&i| function.registers[i].is_reference() == references) {
                offsets[index] = u16::try_from(next).expect("the verifier bounds the registers");
                next += Slot::width(function.registers[index]);
            }
            next
        };
        let locals = function.parameters..function.registers.len();
        let references_start = place(0..function.parameters, false);
        let parameters_end = place(0..function.parameters, true);
        let references = references_start..place(locals.clone(), true);
        let slots = place(locals, false);
        Self { offsets, references, parameters_end, slots }
    }

    pub fn slot(&self, register: Register) -> usize {
        self.offsets[register.index()].into()
    }

    /// The references that a function must empty as it starts.
    pub fn local_references(&self) -> Range<usize> {
        self.parameters_end..self.references.end
    }
}
