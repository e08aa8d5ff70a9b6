//! Brings operands into the slots that an 8-bit field can name, and results back out.

use lslvm_compiler::ir::{Constant, Operand, Place, Ty};

use super::{Encoder, Opcode, SCRATCH};
use crate::slot::Slot;

/// The bits of a constant that a float holds exactly.
pub fn float_bits(operand: Operand) -> Option<u32> {
    match operand.constant()? {
        constant @ Constant::Float(k) if constant.ty() == Ty::Float => Some((k as f32).to_bits()),
        _ => None,
    }
}

impl Encoder<'_> {
    pub(super) fn type_of(&self, operand: Operand) -> Ty {
        self.program.module().operand_type(self.function, operand)
    }

    /// The operand's own slot if that is near, and else `scratch`, loaded with it.
    pub(super) fn near(&mut self, operand: Operand, scratch: usize) -> u8 {
        if let Operand::Read(Place::Register(register)) = operand
            && let Ok(slot) = u8::try_from(self.layout.slot(register))
        {
            return slot;
        }
        self.load(scratch, operand);
        scratch as u8
    }

    pub(super) fn near_pair(&mut self, a: Operand, b: Operand) -> [u8; 2] {
        [self.near(a, SCRATCH), self.near(b, SCRATCH + 2)]
    }

    /// Copies any operand to any frame slot.
    pub(super) fn load(&mut self, slot: usize, operand: Operand) {
        let wide = Slot::width(self.type_of(operand)) == 2;
        match operand {
            Operand::Read(Place::Register(register)) => {
                self.copy(slot, self.layout.slot(register), wide)
            }
            Operand::Read(Place::Global(global)) => {
                let opcode = if wide { Opcode::GetGlobalWide } else { Opcode::GetGlobal };
                self.far_pair(opcode, slot, self.program.global_slot(global) as u32);
            }
            Operand::Take(register) => {
                self.far_pair(Opcode::Take, slot, self.layout.slot(register) as u32)
            }
            Operand::Constant(Constant::Int(k)) => match (u8::try_from(slot), i16::try_from(k)) {
                (Ok(a), Ok(k)) => self.emit(Opcode::LoadSmall, [a, k as u8, (k >> 8) as u8]),
                _ => self.far_pair(Opcode::LoadInt, slot, k as u32),
            },
            Operand::Constant(constant) => match float_bits(operand) {
                Some(k) => self.far_pair(Opcode::LoadFloat, slot, k),
                None => {
                    let bits = Slot::bits_of(constant).expect("only routines take literals");
                    for (half, bits) in
                        bits.into_iter().take(Slot::width(constant.ty())).enumerate()
                    {
                        self.far_pair(Opcode::LoadBits, slot + half, bits as u32);
                        self.code.words.push((bits >> 32) as u32);
                    }
                }
            },
        }
    }

    pub(super) fn copy(&mut self, to: usize, from: usize, wide: bool) {
        match (u8::try_from(to), u8::try_from(from)) {
            _ if to == from => {}
            (Ok(a), Ok(b)) => {
                self.emit(if wide { Opcode::MoveWide } else { Opcode::Move }, [a, b, 0])
            }
            _ => (0..=usize::from(wide))
                .for_each(|half| self.far_pair(Opcode::MoveFar, to + half, (from + half) as u32)),
        }
    }

    pub(super) fn far_pair(&mut self, opcode: Opcode, x: usize, y: u32) {
        self.far(opcode, x);
        self.code.words.push(y);
    }
}
