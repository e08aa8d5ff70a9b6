//! What a function is charged when no LSL stands behind it, and the least that it may claim.

use super::{Constant, Function, Instr, Module, Operand, Routine, Ty};

/// LSO's return address and saved frame pointer.
pub const LINKAGE_BYTES: u32 = 8;

impl Function {
    /// Its variables, and for one that can recur its temporaries too. LSO has nothing like
    /// temporaries that are not in use, and they would otherwise take real memory for free.
    pub fn least_frame_bytes(&self, is_called: bool) -> u32 {
        let variables =
            frame_of(self.registers.iter().take(self.parameters.max(self.local_names.len())));
        if is_called && self.makes_calls() {
            variables.max(self.registers.len() as u32 / 2)
        } else {
            variables
        }
    }

    /// LSL's densest code, a chain of `!` or `~`, stays just above this.
    pub fn least_code_bytes(&self) -> u64 {
        self.size() / 4
    }

    pub(super) fn estimated_frame_bytes(&self) -> u32 {
        frame_of(self.registers.iter())
    }

    /// Instructions and operands, but for those that a script cannot tell are there.
    fn size(&self) -> u64 {
        let is_counted = |instr: &&Instr| {
            !matches!(
                instr,
                Instr::Run {
                    routine: Routine::Visit
                        | Routine::Survey
                        | Routine::CountKeys
                        | Routine::Spend
                        | Routine::SpendOnText
                        | Routine::SpendOnList,
                    ..
                }
            )
        };
        let instrs = self.instrs().filter(is_counted).map(|instr| 1 + instr.operands().len());
        instrs.sum::<usize>() as u64
    }
}

impl Module {
    /// About what LSO's compiler would make of the same work.
    pub(super) fn estimated_code_bytes(&self, function: &Function) -> u64 {
        const HEADER: u64 = 13;
        const PER_PART: u64 = 5;
        let literal = |operand: &Operand| match *operand {
            Operand::Constant(Constant::Text(literal)) => self[literal].len() as u64,
            _ => 0,
        };
        let literals: u64 = function.instrs().flat_map(Instr::operands).map(literal).sum();
        HEADER + PER_PART * (function.size() + function.blocks.len() as u64) + literals
    }
}

fn frame_of<'a>(registers: impl Iterator<Item = &'a Ty>) -> u32 {
    let bytes = registers.map(|ty| match ty {
        Ty::Vector => 12,
        Ty::Rotation => 16,
        _ => 4,
    });
    bytes.fold(LINKAGE_BYTES, u32::saturating_add)
}
