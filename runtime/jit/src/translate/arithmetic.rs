//! The IR's operations as machine instructions.

use cranelift::prelude::*;
use lslvm_compiler::ir::{Comparison, Constant, FloatOp, IntOp, Op, Operand, SiteId, Ty};

use super::Translator;

impl Translator<'_, '_> {
    /// The value to write to a place of type `result`.
    pub(super) fn compute(
        &mut self,
        op: Op,
        operands: &[Operand],
        result: Ty,
        site: Option<SiteId>,
    ) -> Value {
        let value = match op {
            Op::Int(op) => self.int(op, operands, site),
            Op::Float(op) => self.float(op, operands, result, site),
            Op::Compare(test) => {
                let holds = self.compare(test, operands);
                self.builder.ins().uextend(types::I32, holds)
            }
            _ => {
                let values: Vec<_> = operands.iter().map(|&operand| self.read(operand)).collect();
                self.on_values(op, &values, result, site)
            }
        };
        match (self.builder.func.dfg.value_type(value), result) {
            (types::F64, Ty::Float) => self.builder.ins().fdemote(types::F32, value),
            (types::F32, Ty::Double) => self.builder.ins().fpromote(types::F64, value),
            _ => value,
        }
    }

    pub(super) fn compare(&mut self, test: Comparison, operands: &[Operand]) -> Value {
        let (int, float) = match test {
            Comparison::Equal => (IntCC::Equal, FloatCC::Equal),
            Comparison::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
            Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Comparison::NotLess => {
                (IntCC::SignedGreaterThanOrEqual, FloatCC::UnorderedOrGreaterThanOrEqual)
            }
        };
        let ty = self.type_of(operands[0]);
        if ty.is_float() {
            let [a, b] = self.floats(operands, true);
            return self.builder.ins().fcmp(float, a, b);
        }
        let (a, b) = (self.read(operands[0]), self.read(operands[1]));
        if ty == Ty::Int {
            return self.builder.ins().icmp(int, a, b);
        }
        let differing = self.builder.ins().fcmp(FloatCC::NotEqual, a, b);
        let mask = self.builder.ins().vhigh_bits(types::I32, differing);
        let mask =
            self.builder.ins().band_imm_u(mask, if ty == Ty::Vector { 0b111 } else { 0b1111 });
        self.builder.ins().icmp_imm_u(int, mask, 0)
    }

    fn int(&mut self, op: IntOp, operands: &[Operand], site: Option<SiteId>) -> Value {
        let (a, b) = (self.read(operands[0]), self.read(operands[1]));
        let ins = self.builder.ins();
        match op {
            IntOp::Add => ins.iadd(a, b),
            IntOp::Subtract => ins.isub(a, b),
            IntOp::Multiply => ins.imul(a, b),
            IntOp::And => ins.band(a, b),
            IntOp::Or => ins.bor(a, b),
            IntOp::Xor => ins.bxor(a, b),
            // Cranelift masks the count, as LSL does.
            IntOp::ShiftLeft => ins.ishl(a, b),
            IntOp::ShiftRight => ins.sshr(a, b),
            IntOp::Divide | IntOp::Remainder => {
                let harmless =
                    matches!(operands[1].constant(), Some(Constant::Int(k)) if k != 0 && k != -1);
                let [a, b] = if harmless { [a, b] } else { self.guard_division(a, b, site) };
                if op == IntOp::Divide {
                    self.builder.ins().sdiv(a, b)
                } else {
                    self.builder.ins().srem(a, b)
                }
            }
        }
    }

    /// The processor traps on a zero divisor, and on the lowest integer over -1. Here the first
    /// is a Math Error, and `a / -1` becomes `-a / 1`.
    fn guard_division(&mut self, a: Value, b: Value, site: Option<SiteId>) -> [Value; 2] {
        let is_zero = self.builder.ins().icmp_imm_s(IntCC::Equal, b, 0);
        self.math_error_if(is_zero, site);
        let is_minus_one = self.builder.ins().icmp_imm_s(IntCC::Equal, b, -1);
        [a, b].map(|value| {
            let negated = self.builder.ins().ineg(value);
            self.builder.ins().select(is_minus_one, negated, value)
        })
    }

    fn float(
        &mut self,
        op: FloatOp,
        operands: &[Operand],
        result: Ty,
        site: Option<SiteId>,
    ) -> Value {
        // One operation on floats rounds to the same float, whether or not by way of a double.
        let [a, b] = self.floats(operands, result == Ty::Float);
        let ins = self.builder.ins();
        match op {
            FloatOp::Add => ins.fadd(a, b),
            FloatOp::Subtract => ins.fsub(a, b),
            FloatOp::Multiply => ins.fmul(a, b),
            FloatOp::Divide => {
                let quotient = ins.fdiv(a, b);
                self.refuse_zero(operands[1].constant(), b, site);
                let is_nan = self.builder.ins().fcmp(FloatCC::Unordered, quotient, quotient);
                self.math_error_if(is_nan, site);
                quotient
            }
        }
    }

    /// Two float operands: as floats if both are and `may_be_narrow`, and else as doubles.
    fn floats(&mut self, operands: &[Operand], may_be_narrow: bool) -> [Value; 2] {
        let narrow =
            may_be_narrow && operands.iter().all(|&operand| self.type_of(operand) == Ty::Float);
        [operands[0], operands[1]].map(|operand| match operand.constant() {
            Some(Constant::Float(number)) if !narrow => self.builder.ins().f64const(number),
            _ if narrow || self.type_of(operand) == Ty::Double => self.read(operand),
            _ => {
                let float = self.read(operand);
                self.builder.ins().fpromote(types::F64, float)
            }
        })
    }

    fn refuse_zero(&mut self, known: Option<Constant>, divisor: Value, site: Option<SiteId>) {
        if known.is_none_or(|known| known == Constant::Float(0.0)) {
            let narrow = self.builder.func.dfg.value_type(divisor) == types::F32;
            let zero = if narrow {
                self.builder.ins().f32const(0.0)
            } else {
                self.builder.ins().f64const(0.0)
            };
            let is_zero = self.builder.ins().fcmp(FloatCC::Equal, divisor, zero);
            self.math_error_if(is_zero, site);
        }
    }

    fn on_values(&mut self, op: Op, values: &[Value], result: Ty, site: Option<SiteId>) -> Value {
        let (a, b) = (values[0], values[values.len() - 1]);
        match op {
            Op::Copy => a,
            Op::Negate => self.builder.ins().fneg(a),
            Op::IntToFloat => {
                self.builder.ins().fcvt_from_sint(crate::abi::machine_type(result), a)
            }
            Op::FloatToInt => self.float_to_int(a),
            Op::AddComponents => self.builder.ins().fadd(a, b),
            Op::SubtractComponents => self.builder.ins().fsub(a, b),
            Op::Scale => {
                let factor = self.builder.ins().splat(types::F32X4, b);
                self.builder.ins().fmul(a, factor)
            }
            Op::Shrink => {
                self.refuse_zero(None, b, site);
                let divisor = self.builder.ins().splat(types::F32X4, b);
                self.builder.ins().fdiv(a, divisor)
            }
            Op::Dot => self.dot(a, b),
            Op::Cross => self.cross(a, b),
            Op::Rotate => self.rotate(a, b),
            Op::Compose => self.compose(a, b),
            Op::RotateInverse => self.rotate_inverse(a, b),
            Op::ComposeInverse => self.compose_inverse(a, b),
            Op::Conjugate => {
                let signs = self.lanes([-0.0, -0.0, -0.0, 0.0]);
                self.builder.ins().bxor(a, signs)
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, a, b),
            Op::Pack => self.pack(values),
            Op::Component(index) => self.builder.ins().extractlane(a, index),
            Op::WithComponent(index) => self.builder.ins().insertlane(a, b, index),
            Op::Int(_) | Op::Float(_) | Op::Compare(_) => {
                unreachable!("these look at their operands")
            }
        }
    }

    pub(super) fn float_to_int(&mut self, number: Value) -> Value {
        let narrow = self.builder.func.dfg.value_type(number) == types::F32;
        let float = if narrow { number } else { self.builder.ins().fdemote(types::F32, number) };
        let saturated = self.builder.ins().fcvt_to_sint_sat(types::I32, float);
        let limit = self.builder.ins().f32const(2_147_483_648.0);
        let in_range = self.builder.ins().fcmp(FloatCC::LessThan, float, limit);
        let lowest = self.constant(Constant::Int(i32::MIN));
        self.builder.ins().select(in_range, saturated, lowest)
    }
}
