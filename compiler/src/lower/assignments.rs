//! Lowers `=`, `op=`, `++` and `--`.

use super::Lowering;
use super::emit::Hint;
use crate::check::{Binding, binary_result};
use crate::ir::{Constant, Op, Operand, Place, Routine, Ty};
use crate::syntax::ast::{BinaryOp, ExprId};
use crate::{Span, Type};

/// A variable, or one of its components.
#[derive(Clone, Copy)]
struct Target {
    place: Place,
    component: Option<u8>,
}

impl Target {
    fn hint(self) -> Hint {
        self.component.is_none().then_some(self.place)
    }
}

impl Lowering<'_, '_> {
    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) {
        let destination = self.target(target);
        let new = self.new_value(op, target, value, destination.hint(), span);
        self.store(destination, new, span);
    }

    pub(super) fn assignment_value(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Operand {
        if self.is_integer_times_float(op, target, value) {
            self.perform(Routine::InvalidProgram, Vec::new(), span);
            return Operand::Constant(Constant::Float(0.0));
        }
        self.store_and_read(target, span, |this, hint| {
            this.new_value(op, target, value, hint, span)
        })
    }

    pub(super) fn step(&mut self, op: BinaryOp, target: ExprId, span: Span) {
        let destination = self.target(target);
        let new = self.stepped(op, target, destination.hint(), span);
        self.store(destination, new, span);
    }

    pub(super) fn step_value(
        &mut self,
        op: BinaryOp,
        target: ExprId,
        postfix: bool,
        span: Span,
    ) -> Operand {
        if !postfix {
            return self
                .store_and_read(target, span, |this, hint| this.stepped(op, target, hint, span));
        }
        let old = self.value(target, None);
        let old = if self.is_temporary(old) { old } else { self.copy(old, None, span) };
        self.step(op, target, span);
        old
    }

    /// Stores what `new_value` computes, and gives the value of doing so.
    fn store_and_read(
        &mut self,
        target: ExprId,
        span: Span,
        new_value: impl FnOnce(&mut Self, Hint) -> Operand,
    ) -> Operand {
        let destination = self.target(target);
        if let Some(local @ Place::Register(_)) = destination.hint()
            && self.analysis.type_of(target) == Type::Float
        {
            // Mono keeps a copy on its stack while it stores a local, so the value is not rounded.
            let unrounded = new_value(self, None);
            self.copy_scalar(unrounded, Ty::Float, Some(local));
            return unrounded;
        }
        let new = new_value(self, destination.hint());
        self.store(destination, new, span);
        self.value(target, None)
    }

    fn new_value(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        hint: Hint,
        span: Span,
    ) -> Operand {
        match op {
            None => self.converted(value, self.analysis.type_of(target), hint),
            Some(op) if self.is_integer_times_float(Some(op), target, value) => {
                let product = self.binary(op, target, value, None, span);
                self.compute(Op::FloatToInt, &[product], hint, span)
            }
            Some(op) => self.binary(op, target, value, hint, span),
        }
    }

    fn stepped(&mut self, op: BinaryOp, target: ExprId, hint: Hint, span: Span) -> Operand {
        let old = self.value(target, None);
        let one =
            if self.type_of(old) == Ty::Int { Constant::Int(1) } else { Constant::Float(1.0) };
        self.apply(op, [old, Operand::Constant(one)], hint, span)
    }

    fn store(&mut self, target: Target, value: Operand, span: Span) {
        let hint = Some(target.place);
        match target.component {
            None => self.copy(value, hint, span),
            Some(index) => {
                let operands = [Operand::Read(target.place), self.rounded(value)];
                self.compute(Op::WithComponent(index), &operands, hint, span)
            }
        };
        if let Place::Global(global) = target.place
            && self.module[global].initial.ty() == Type::Key
        {
            self.perform(Routine::CountKeys, Vec::new(), span);
        }
    }

    fn target(&self, id: ExprId) -> Target {
        let Binding::Variable { variable, component } = self.analysis[id].binding else {
            unreachable!("the checker allows only variables to be assigned")
        };
        Target { place: variable.into(), component }
    }

    /// The one compound assignment whose result does not have the variable's type.
    fn is_integer_times_float(&self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> bool {
        let (ty, operand) = (self.analysis.type_of(target), self.analysis.type_of(value));
        op.is_some_and(|op| binary_result(op, ty, operand) != Some(ty))
    }
}
