//! The library functions that become a few machine instructions.

use cranelift::prelude::*;
use lslvm_compiler::geometry::NEGLIGIBLE_LENGTH;
use lslvm_compiler::ir::Intrinsic;

use super::Translator;

impl Translator<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, a: Value, b: Value) -> Value {
        match intrinsic {
            Intrinsic::Abs => self.builder.ins().iabs(a),
            Intrinsic::Fabs => {
                // Unlike the processor's, this keeps the sign of a zero and of a NaN.
                let (zero, negated) =
                    (self.builder.ins().f32const(0.0), self.builder.ins().fneg(a));
                let is_negative = self.builder.ins().fcmp(FloatCC::LessThan, a, zero);
                self.builder.ins().select(is_negative, negated, a)
            }
            Intrinsic::Sqrt => self.builder.ins().sqrt(a),
            Intrinsic::Floor => {
                let whole = self.builder.ins().floor(a);
                self.float_to_int(whole)
            }
            Intrinsic::Ceil => {
                let whole = self.builder.ins().ceil(a);
                self.float_to_int(whole)
            }
            Intrinsic::Round => {
                let half = self.builder.ins().f32const(0.5);
                let raised = self.builder.ins().fadd(a, half);
                self.intrinsic(Intrinsic::Floor, raised, raised)
            }
            Intrinsic::VecMag => self.length(a),
            Intrinsic::VecDist => {
                let offset = self.builder.ins().fsub(a, b);
                self.length(offset)
            }
            Intrinsic::VecNorm => {
                let (length, zero) = (self.length(a), self.lanes([0.0; 4]));
                let [one, least] =
                    [1.0, NEGLIGIBLE_LENGTH].map(|number| self.builder.ins().f32const(number));
                let factor = self.builder.ins().fdiv(one, length);
                let factor = self.builder.ins().splat(types::F32X4, factor);
                let scaled = self.builder.ins().fmul(a, factor);
                let is_negligible =
                    self.builder.ins().fcmp(FloatCC::LessThanOrEqual, length, least);
                self.builder.ins().select(is_negligible, zero, scaled)
            }
        }
    }

    fn length(&mut self, vector: Value) -> Value {
        let squares = self.builder.ins().fmul(vector, vector);
        let [x, y, z] = [0, 1, 2].map(|lane| self.builder.ins().extractlane(squares, lane));
        let sum = self.builder.ins().fadd(x, y);
        let sum = self.builder.ins().fadd(sum, z);
        self.builder.ins().sqrt(sum)
    }
}
