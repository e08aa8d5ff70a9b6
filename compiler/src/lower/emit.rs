//! Emits instructions, and manages the temporaries that carry values between them.
//!
//! A temporary is read once: the instruction that uses it frees it. Each emitter takes a `hint`,
//! the variable that the result is about to be stored in, and writes there directly if it can.

use super::Lowering;
use crate::ir::probes::ProbedSite;
use crate::ir::{
    Constant, FunctionId, Instr, LiteralId, Op, Operand, Place, Register, Routine, Site, SiteId, Ty,
};
use crate::{Span, Type, Value};

pub type Hint = Option<Place>;

impl Lowering<'_, '_> {
    pub(super) fn site(&mut self, span: Span) -> SiteId {
        self.module.sites.push(Site {
            function: FunctionId(self.module.functions.len() as u32),
            position: self.source.position(span),
            pending_bytes: self.pending_bytes,
        });
        if let Some(probes) = &mut self.module.probes {
            probes.sites.push(ProbedSite { offset: span.start, probe: None });
        }
        SiteId(self.module.sites.len() as u32 - 1)
    }

    pub(super) fn type_of(&self, operand: Operand) -> Ty {
        self.module.operand_type(&self.function, operand)
    }

    /// Emits an operation, unless its operands are constants and it can be done now.
    pub(super) fn compute(
        &mut self,
        op: Op,
        operands: &[Operand],
        hint: Hint,
        span: Span,
    ) -> Operand {
        let constants: Option<Vec<_>> = operands.iter().map(|operand| operand.constant()).collect();
        if let Some(folded) = constants.and_then(|constants| op.fold(&constants)) {
            return Operand::Constant(folded);
        }
        let types: Vec<_> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let ty = op.result_type(&types).expect("the checker has matched the operands");
        self.free(operands);
        let (result, value) = self.destination(ty, hint);
        let site = op.can_fault().then(|| self.site(span));
        self.blocks.push(Instr::Compute { op, result, operands: operands.to_vec(), site });
        value
    }

    /// Emits a routine that gives a value of type `ty`.
    pub(super) fn run(
        &mut self,
        routine: Routine,
        operands: Vec<Operand>,
        ty: Ty,
        hint: Hint,
        span: Span,
    ) -> Operand {
        let shares = routine == Routine::Assign && operands[0].constant().is_none();
        self.allocations += u32::from(ty.is_reference() && !shares);
        self.free(&operands);
        let (result, value) = self.destination(ty, hint);
        // A literal has no operand whose place on LSO's stack it could take.
        let pushed = match routine {
            Routine::Assign if !shares => Type::String.lso_slot_bytes(),
            Routine::MakeList(_) if operands.is_empty() => Type::List.lso_slot_bytes(),
            _ => 0,
        };
        let site = self.above(pushed, |this| this.site(span));
        self.blocks.push(Instr::Run { routine, result: Some(result), operands, site });
        value
    }

    /// Emits a routine for its effect alone.
    pub(super) fn perform(&mut self, routine: Routine, operands: Vec<Operand>, span: Span) {
        self.free(&operands);
        let site = self.site(span);
        self.blocks.push(Instr::Run { routine, result: None, operands, site });
    }

    /// Where to put a result of type `ty`, and the operand that reads it from there.
    pub(super) fn destination(&mut self, ty: Ty, hint: Hint) -> (Place, Operand) {
        if let Some(place) = hint {
            return (place, Operand::Read(place));
        }
        let register = self.free_temporaries.get_mut(&ty).and_then(Vec::pop).unwrap_or_else(|| {
            self.function.registers.push(ty);
            Register(self.function.registers.len() as u32 - 1)
        });
        let place = Place::Register(register);
        (place, if ty.is_reference() { Operand::Take(register) } else { Operand::Read(place) })
    }

    pub(super) fn is_temporary(&self, operand: Operand) -> bool {
        operand.register().is_some_and(|register| register.0 >= self.first_temporary)
    }

    pub(super) fn free(&mut self, operands: &[Operand]) {
        for &operand in operands {
            if let Some(register) = operand.register().filter(|_| self.is_temporary(operand)) {
                self.free_temporaries.entry(self.function[register]).or_default().push(register);
            }
        }
    }

    /// Copies `value` to the hinted place, or to a temporary of its own.
    pub(super) fn copy(&mut self, value: Operand, hint: Hint, span: Span) -> Operand {
        let ty = self.type_of(value);
        if hint.is_some_and(|place| value == Operand::Read(place)) {
            value
        } else if ty.is_reference() {
            self.run(Routine::Assign, vec![value], ty, hint, span)
        } else {
            self.free(&[value]);
            self.copy_scalar(value, ty, hint)
        }
    }

    /// Copies a scalar without freeing it.
    pub(super) fn copy_scalar(&mut self, value: Operand, ty: Ty, hint: Hint) -> Operand {
        let (result, copy) = self.destination(ty, hint);
        self.blocks.push(Instr::Compute {
            op: Op::Copy,
            result,
            operands: vec![value],
            site: None,
        });
        copy
    }

    /// Rounds a double to a float, as passing or converting it does. Other types are unchanged.
    pub(super) fn rounded(&mut self, value: Operand) -> Operand {
        if self.type_of(value) != Ty::Double {
            return value;
        }
        if let Some(Constant::Float(number)) = value.constant() {
            return Operand::Constant(Constant::Float((number as f32).into()));
        }
        self.free(&[value]);
        let (float, rounded) = self.destination(Ty::Float, None);
        match self.blocks.last_computed_into(value) {
            Some(result) => *result = float,
            None => _ = self.copy_scalar(value, Ty::Float, Some(float)),
        }
        rounded
    }

    /// A value that a call or a return can hand over: text and lists get a reference of their own.
    pub(super) fn owned(&mut self, value: Operand, span: Span) -> Operand {
        match value {
            Operand::Take(_) => value,
            _ if self.type_of(value).is_reference() => self.copy(value, None, span),
            _ => value,
        }
    }

    pub(super) fn constant(&mut self, value: &Value, hint: Hint, span: Span) -> Operand {
        Operand::Constant(match value {
            &Value::Integer(number) => Constant::Int(number),
            &Value::Float(number) => Constant::Float(number.into()),
            &Value::Vector(vector) => Constant::Vector(vector),
            &Value::Rotation(rotation) => Constant::Rotation(rotation),
            Value::String(text) | Value::Key(text) => Constant::Text(self.literal(text)),
            // Only a default value is a constant list, and it is empty.
            Value::List(_) => {
                return self.run(Routine::MakeList(Vec::new()), Vec::new(), Ty::List, hint, span);
            }
        })
    }

    fn literal(&mut self, text: &str) -> LiteralId {
        self.literal_ids.get(text).copied().unwrap_or_else(|| {
            let id = LiteralId(self.module.literals.len() as u32);
            self.module.literals.push(text.to_owned());
            self.literal_ids.insert(text.to_owned(), id);
            id
        })
    }
}
