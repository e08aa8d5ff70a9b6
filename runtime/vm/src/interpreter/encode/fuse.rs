//! Finds the neighbours that one instruction can stand for.

use lslvm_compiler::ir::{
    BlockId, Comparison, Constant, Exit, FloatOp, Instr, IntOp, Op, Operand, Place, Ty,
};

use super::operands::float_bits;
use super::{Encoder, Opcode, SCRATCH};
use crate::interpreter::fusion::{Fusion, Step};

/// An operation that cannot fault. A constant is on the right, if the operation allows that.
struct Binary {
    op: Op,
    result: Place,
    left: Operand,
    right: Operand,
}

impl Binary {
    fn of(instr: &Instr) -> Option<Self> {
        let &Instr::Compute { op, result, ref operands, site: None } = instr else { return None };
        let &[left, right] = &operands[..] else { return None };
        let binary = Self { op, result, left, right };
        Some(match (op, left.constant(), right.constant()) {
            (Op::Int(IntOp::Subtract), _, Some(Constant::Int(k))) => {
                Self { op: Op::Int(IntOp::Add), right: Operand::int(k.wrapping_neg()), ..binary }
            }
            (Op::Float(FloatOp::Subtract), _, Some(Constant::Float(k))) => Self {
                op: Op::Float(FloatOp::Add),
                right: Operand::Constant(Constant::Float(-k)),
                ..binary
            },
            (_, Some(_), None) if binary.commutes() => Self { left: right, right: left, ..binary },
            _ => binary,
        })
    }

    fn commutes(&self) -> bool {
        use IntOp::*;
        matches!(
            self.op,
            Op::Int(Add | Multiply | And | Or | Xor) | Op::Float(FloatOp::Add | FloatOp::Multiply)
        )
    }
}

impl Encoder<'_> {
    /// Encodes both as one if it can. Only `second` reads the result of `first`, and once.
    pub(super) fn fuse(
        &mut self,
        first: &Instr,
        second: &Instr,
        argument: Option<usize>,
    ) -> Option<()> {
        let (first, second) = (Binary::of(first)?, Binary::of(second)?);
        let between = Operand::Read(first.result);
        let (y, swapped) = if second.left == between {
            (second.right, false)
        } else {
            (second.left, !second.commutes())
        };
        let (x_is_k, y_is_k) = (first.right.constant().is_some(), y.constant().is_some());
        let fusion = match (first.op, second.op) {
            (Op::Int(a), Op::Int(b)) if !swapped => Fusion::Int(Step(a, x_is_k), Step(b, y_is_k)),
            (Op::Float(a), Op::Float(b)) if self.type_of(between) == Ty::Double => Fusion::Float {
                first: Step(a, x_is_k),
                second: Step(b, y_is_k),
                swapped,
                rounds: self.type_of(Operand::Read(second.result)) == Ty::Float,
            },
            _ => return None,
        };
        let opcode = fusion.opcode()?;
        let bits = |operand: Operand| match operand.constant() {
            Some(Constant::Int(k)) => Some(Some(k as u32)),
            Some(_) => float_bits(operand).map(Some),
            None => Some(None),
        };
        let constants = [bits(first.right)?, bits(y)?];

        let (slot, written) = self.destination(second.result, argument);
        let mut words = [0; 3];
        words[0] = u32::from_le_bytes([opcode, written, self.near(first.left, SCRATCH), 0]);
        for (index, (word, _)) in fusion.operands().into_iter().enumerate() {
            let value = constants[index]
                .unwrap_or_else(|| self.near([first.right, y][index], SCRATCH + 1 + index).into());
            words[word] |= if word == 0 { value << 24 } else { value };
        }
        self.code.words.extend(&words[..fusion.words()]);
        self.deliver(second.result, slot, written);
        Some(())
    }

    /// Encodes `g += x` on an integer as one instruction.
    pub(super) fn add_to_global(&mut self, instr: &Instr) -> Option<()> {
        let Binary { op: Op::Int(IntOp::Add), result: result @ Place::Global(global), left, right } =
            Binary::of(instr)?
        else {
            return None;
        };
        let global =
            Some(self.program.global_slot(global)).filter(|_| left == Operand::Read(result))?;
        match right.constant() {
            Some(Constant::Int(k)) => self.far_pair(Opcode::AddToGlobalK, global, k as u32),
            _ => {
                let slot = self.near(right, SCRATCH);
                self.far_pair(Opcode::AddToGlobal, slot.into(), global as u32);
            }
        }
        Some(())
    }

    /// Encodes a block's last instruction and its branch as one if it can. `is_temporary` says
    /// that only the branch reads the result.
    pub(super) fn fuse_branch(
        &mut self,
        last: &Instr,
        exit: &Exit,
        next: BlockId,
        is_temporary: bool,
    ) -> Option<()> {
        let Binary { op: Op::Int(op), result, left, right: Operand::Constant(Constant::Int(k)) } =
            Binary::of(last)?
        else {
            return None;
        };
        let &Exit::Branch { test, operands: [a, b], then, otherwise } = exit else { return None };
        let (test, target, other) =
            if then == next { (test.negated(), otherwise, then) } else { (test, then, otherwise) };
        let value = Operand::Read(result);
        let counter =
            result.register().and_then(|register| u8::try_from(self.layout.slot(register)).ok());
        let counter = counter.filter(|_| (op, k, left) == (IntOp::Add, 1, value));
        let (opcode, slot, bound, k) = match (test, a.constant(), b.constant()) {
            (Comparison::Equal | Comparison::NotEqual, _, Some(Constant::Int(0)))
                if op == IntOp::And && is_temporary =>
            {
                let opcode =
                    if test == Comparison::Equal { Opcode::IfNoBits } else { Opcode::IfBits };
                (opcode, self.near(left, SCRATCH), 0, Some(k))
            }
            (Comparison::Less, _, Some(Constant::Int(k))) if a == value => {
                (Opcode::CountToK, counter?, 0, Some(k))
            }
            (Comparison::NotLess, Some(Constant::Int(k)), _) if b == value => {
                (Opcode::CountToK, counter?, 0, Some(k.checked_add(1)?))
            }
            (Comparison::Less, ..) if a == value => {
                (Opcode::CountTo, counter?, self.near(b, SCRATCH), None)
            }
            (Comparison::NotLess, ..) if b == value => {
                (Opcode::CountThrough, counter?, self.near(a, SCRATCH), None)
            }
            _ => return None,
        };
        self.jump(opcode, [slot, bound, 0], target);
        self.code.words.extend(k.map(|k| k as u32));
        self.jump_unless_next(other, next);
        Some(())
    }
}
