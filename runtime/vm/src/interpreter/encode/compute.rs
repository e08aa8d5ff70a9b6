//! Chooses the instruction for each operation.

use lslvm_compiler::ir::{
    Comparison, Constant, FloatOp, IntOp, Intrinsic, Op, Operand, Place, SiteId, Ty,
};

use super::Opcode::{self, *};
use super::operands::float_bits;
use super::{Encoder, SCRATCH};
use crate::slot::Slot;

/// An instruction without its result: the opcode, fields `b` and `c`, and a second word.
struct Selected(Opcode, [u8; 2], Option<u32>);

impl Encoder<'_> {
    /// `argument` is a slot to use in place of the result's own.
    pub(super) fn compute(
        &mut self,
        op: Op,
        result: Place,
        argument: Option<usize>,
        operands: &[Operand],
        site: Option<SiteId>,
    ) {
        let rounds = self.type_of(Operand::Read(result)) == Ty::Float;
        let narrows = rounds && self.type_of(operands[0]) == Ty::Double;
        let (slot, mut written) = self.destination(result, argument);
        match (op, slot) {
            (Op::Copy, Some(slot)) if !narrows => return self.load(slot, operands[0]),
            (Op::Copy, None) if !narrows => written = self.near(operands[0], SCRATCH),
            (Op::WithComponent(index), _) => {
                let component = self.near(operands[1], SCRATCH + 2);
                self.load(written.into(), operands[0]);
                self.emit(SetComponent, [written, component, index]);
            }
            (Op::Conjugate, _) => {
                let (rotation, scalar) = (self.near(operands[0], SCRATCH), SCRATCH as u8 + 2);
                self.emit(GetComponent, [scalar, rotation, 3]);
                self.emit(VNeg, [written, rotation, 0]);
                self.emit(SetComponent, [written, scalar, 3]);
            }
            _ => {
                let Selected(opcode, [b, c], extension) = self.select(op, operands, rounds);
                self.mark(site);
                self.emit(opcode, [written, b, c]);
                self.code.words.extend(extension);
                if opcode == FNeg && narrows || opcode == Dot && rounds {
                    self.emit(Round, [written, written, 0]);
                }
            }
        }
        self.deliver(result, slot, written);
    }

    /// The result's frame slot, if it has one, and the near slot to compute it in.
    pub(super) fn destination(
        &self,
        result: Place,
        argument: Option<usize>,
    ) -> (Option<usize>, u8) {
        let slot = argument.or(result.register().map(|register| self.layout.slot(register)));
        (slot, slot.and_then(|slot| u8::try_from(slot).ok()).unwrap_or(SCRATCH as u8))
    }

    /// Moves a result from where it was computed, if that is not its place.
    pub(super) fn deliver(&mut self, result: Place, slot: Option<usize>, written: u8) {
        let wide = Slot::width(self.type_of(Operand::Read(result))) == 2;
        match (slot, result) {
            (None, Place::Global(global)) => {
                let opcode = if wide { SetGlobalWide } else { SetGlobal };
                self.far_pair(opcode, written.into(), self.program.global_slot(global) as u32);
            }
            _ => self.copy(slot.unwrap_or(SCRATCH), written.into(), wide),
        }
    }

    fn select(&mut self, op: Op, operands: &[Operand], rounds: bool) -> Selected {
        let first = self.type_of(operands[0]);
        let opcode = match op {
            Op::Int(op) => return self.select_int(op, operands[0], operands[1]),
            Op::Float(op) => return self.select_float(op, operands[0], operands[1], rounds),
            Op::Component(index) => {
                return Selected(GetComponent, [self.near(operands[0], SCRATCH), index], None);
            }
            Op::Pack => {
                let mut slots = [0; 4];
                for (index, &operand) in operands.iter().enumerate() {
                    let slot = self.near(operand, SCRATCH + index);
                    slots[index..].fill(slot);
                }
                return Selected(Pack, [0; 2], Some(u32::from_le_bytes(slots)));
            }
            Op::Compare(test) => comparison(test, first),
            Op::Copy => Round,
            Op::Negate if first.is_float() => FNeg,
            Op::Negate => VNeg,
            Op::IntToFloat if rounds => IntToFloat,
            Op::IntToFloat => IntToDouble,
            Op::FloatToInt => FloatToInt,
            Op::AddComponents => VAdd,
            Op::SubtractComponents => VSub,
            Op::Scale => Scale,
            Op::Shrink => Shrink,
            Op::Dot => Dot,
            Op::Cross => Cross,
            Op::Rotate => Rotate,
            Op::Compose => Compose,
            Op::RotateInverse => RotateInverse,
            Op::ComposeInverse => ComposeInverse,
            Op::Intrinsic(intrinsic) => match intrinsic {
                Intrinsic::Abs => Abs,
                Intrinsic::Fabs => Fabs,
                Intrinsic::Sqrt => Sqrt,
                Intrinsic::Floor => Floor,
                Intrinsic::Ceil => Ceil,
                Intrinsic::Round => Nearest,
                Intrinsic::VecMag => VecMag,
                Intrinsic::VecDist => VecDist,
                Intrinsic::VecNorm => VecNorm,
            },
            Op::WithComponent(_) | Op::Conjugate => unreachable!("these take several instructions"),
        };
        match *operands {
            [a, b] => self.on_slots(opcode, a, b),
            _ => Selected(opcode, [self.near(operands[0], SCRATCH), 0], None),
        }
    }

    fn select_int(&mut self, op: IntOp, a: Operand, b: Operand) -> Selected {
        let (on_slots, right_constant, left_constant) = match op {
            IntOp::Add => (Add, AddK, Some(AddK)),
            IntOp::Subtract => (Sub, AddK, Some(KSub)),
            IntOp::Multiply => (Mul, MulK, Some(MulK)),
            IntOp::Divide => (Div, DivK, None),
            IntOp::Remainder => (Rem, RemK, None),
            IntOp::And => (And, AndK, Some(AndK)),
            IntOp::Or => (Or, OrK, Some(OrK)),
            IntOp::Xor => (Xor, XorK, Some(XorK)),
            IntOp::ShiftLeft => (Shl, ShlK, None),
            IntOp::ShiftRight => (Shr, ShrK, None),
        };
        match (a.constant().zip(left_constant), b.constant()) {
            (_, Some(Constant::Int(k))) => {
                let k = if op == IntOp::Subtract { k.wrapping_neg() } else { k };
                self.with_constant(right_constant, a, k as u32)
            }
            (Some((Constant::Int(k), opcode)), _) => self.with_constant(opcode, b, k as u32),
            _ => self.on_slots(on_slots, a, b),
        }
    }

    fn select_float(&mut self, op: FloatOp, a: Operand, b: Operand, rounds: bool) -> Selected {
        const SIGN: u32 = 1 << 31;
        let (on_slots, right_constant, left_constant) = match (op, rounds) {
            (FloatOp::Add, false) => (FAdd, FAddK, Some(FAddK)),
            (FloatOp::Add, true) => (FAddRound, FAddKRound, Some(FAddKRound)),
            (FloatOp::Subtract, false) => (FSub, FAddK, Some(FKSub)),
            (FloatOp::Subtract, true) => (FSubRound, FAddKRound, Some(FKSubRound)),
            (FloatOp::Multiply, false) => (FMul, FMulK, Some(FMulK)),
            (FloatOp::Multiply, true) => (FMulRound, FMulKRound, Some(FMulKRound)),
            (FloatOp::Divide, false) => (FDiv, FDivK, None),
            (FloatOp::Divide, true) => (FDivRound, FDivKRound, None),
        };
        match (float_bits(a).zip(left_constant), float_bits(b)) {
            (_, Some(k)) => self.with_constant(
                right_constant,
                a,
                if op == FloatOp::Subtract { k ^ SIGN } else { k },
            ),
            (Some((k, opcode)), _) => self.with_constant(opcode, b, k),
            _ => self.on_slots(on_slots, a, b),
        }
    }

    fn on_slots(&mut self, opcode: Opcode, a: Operand, b: Operand) -> Selected {
        Selected(opcode, self.near_pair(a, b), None)
    }

    fn with_constant(&mut self, opcode: Opcode, value: Operand, k: u32) -> Selected {
        Selected(opcode, [self.near(value, SCRATCH), 0], Some(k))
    }
}

fn comparison(test: Comparison, operands: Ty) -> Opcode {
    match (operands, test) {
        (Ty::Int, Comparison::Equal) => Eq,
        (Ty::Int, Comparison::NotEqual) => Ne,
        (Ty::Int, Comparison::Less) => Lt,
        (Ty::Int, Comparison::NotLess) => Ge,
        (Ty::Vector, Comparison::Equal) => VectorEq,
        (Ty::Vector, _) => VectorNe,
        (Ty::Rotation, Comparison::Equal) => RotationEq,
        (Ty::Rotation, _) => RotationNe,
        (_, Comparison::Equal) => FEq,
        (_, Comparison::NotEqual) => FNe,
        (_, Comparison::Less) => FLt,
        (_, Comparison::NotLess) => FGe,
    }
}
