//! Lowers expressions, in LSL's order of evaluation.

use super::Lowering;
use super::emit::Hint;
use crate::check::{Binding, Effects, Variable};
use crate::ir::{
    FunctionId, GlobalId, Instr, LINKAGE_BYTES, Op, Operand, Place, Probe, Register, Routine, Ty,
};
use crate::syntax::ast::{ExprId, ExprKind};
use crate::{Span, Type, descend};

/// How the values of a sequence are passed on.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Lent,
    Owned,
    /// Lent, and on LSO's stack with a type tag each.
    Items,
}

impl From<Variable> for Place {
    fn from(variable: Variable) -> Self {
        match variable {
            Variable::Local(index) => Place::Register(Register(index)),
            Variable::Global(index) => Place::Global(GlobalId(index)),
        }
    }
}

impl Lowering<'_, '_> {
    /// Evaluates an expression that has a value. A variable is not copied; see [`Self::pinned`].
    pub(super) fn value(&mut self, id: ExprId, hint: Hint) -> Operand {
        let (script, analysis) = (self.script, self.analysis);
        let span = script[id].span;
        descend(|| match (&script[id].kind, analysis[id].binding) {
            (ExprKind::Literal(value), _) => self.constant(value, hint, span),
            (_, Binding::Constant(constant)) => {
                self.constant(&analysis.value_of(constant), hint, span)
            }
            (_, Binding::Variable { variable, component }) => {
                let whole = Operand::Read(variable.into());
                component
                    .map_or(whole, |index| self.compute(Op::Component(index), &[whole], hint, span))
            }
            (&ExprKind::Parenthesised(inner), _) => self.value(inner, hint),
            (&ExprKind::Unary(op, operand), _) => self.unary(op, operand, hint, span),
            (&ExprKind::Binary { op, op_span, left, right }, _) => {
                self.binary(op, left, right, hint, op_span)
            }
            (&ExprKind::Assign { op, target, value }, _) => {
                self.assignment_value(op, target, value, span)
            }
            (&ExprKind::Step { op, target, postfix }, _) => {
                self.step_value(op, target, postfix, span)
            }
            (&ExprKind::Cast(ty, operand), _) => self.cast(operand, ty, hint, span),
            (ExprKind::Call(_, arguments), _) => {
                self.call(id, arguments, Some(hint)).expect("the checker refuses a missing value")
            }
            (ExprKind::List(items), _) => self.list(items, hint, span),
            (ExprKind::Components(parts), _) => {
                let floats = vec![Type::Float; parts.len()];
                let operands = self.sequence(parts, &floats, Passing::Lent, Effects::default());
                self.compute(Op::Pack, &operands, hint, span)
            }
            (ExprKind::Name { .. } | ExprKind::Print(_), _) => {
                unreachable!("names are bound, and `print` has no value")
            }
        })
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, id: ExprId) {
        let span = self.script[id].span;
        descend(|| match self.script[id].kind {
            ExprKind::Parenthesised(inner) => self.discard(inner),
            ExprKind::Assign { op, target, value } => self.assign(op, target, value, span),
            ExprKind::Step { op, target, .. } => self.step(op, target, span),
            ExprKind::Call(_, ref arguments) => _ = self.call(id, arguments, None),
            ExprKind::Print(operand) => {
                let text = self.cast(operand, Type::String, None, span);
                self.perform(Routine::Print, vec![text], span);
            }
            _ => match self.value(id, None) {
                taken @ Operand::Take(_) => self.perform(Routine::Assign, vec![taken], span),
                other => self.free(&[other]),
            },
        })
    }

    /// Evaluates an expression and converts it implicitly. A float is not rounded yet.
    pub(super) fn converted(&mut self, id: ExprId, wanted: Type, hint: Hint) -> Operand {
        if (self.analysis.type_of(id), wanted) != (Type::Integer, Type::Float) {
            return self.value(id, hint);
        }
        let integer = self.value(id, None);
        self.compute(Op::IntToFloat, &[integer], hint, self.script[id].span)
    }

    /// Copies a variable if something evaluated before its use could assign it.
    pub(super) fn pinned(&mut self, value: Operand, later: Effects, span: Span) -> Operand {
        let at_risk = match value {
            Operand::Read(Place::Global(_)) => later.assigns || later.calls_function,
            Operand::Read(Place::Register(_)) => later.assigns && !self.is_temporary(value),
            Operand::Take(_) | Operand::Constant(_) => false,
        };
        if at_risk { self.copy(value, None, span) } else { value }
    }

    /// Runs `lower` while `bytes` more lie on LSO's stack.
    pub(super) fn above<T>(&mut self, bytes: u32, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.pending_bytes += bytes;
        let result = lower(self);
        self.pending_bytes -= bytes;
        result
    }

    /// Evaluates arguments or items from left to right, converted and rounded. `later` is what
    /// else is evaluated before they are used.
    pub(super) fn sequence(
        &mut self,
        parts: &[ExprId],
        types: &[Type],
        passing: Passing,
        later: Effects,
    ) -> Vec<Operand> {
        let mut effects_after = vec![later; parts.len()];
        for index in (1..parts.len()).rev() {
            effects_after[index - 1] =
                effects_after[index].and(self.analysis[parts[index]].effects);
        }
        let base = self.pending_bytes;
        let mut operands = Vec::with_capacity(parts.len());
        for ((&part, &ty), later) in parts.iter().zip(types).zip(effects_after) {
            let span = self.script[part].span;
            let mut value = self.converted(part, ty, None);
            value = self.rounded(value);
            if passing == Passing::Owned {
                value = self.owned(value, span);
            }
            operands.push(self.pinned(value, later, span));
            self.pending_bytes += stack_bytes(&[ty], passing);
        }
        self.pending_bytes = base;
        operands
    }

    pub(super) fn item_types(&self, items: &[ExprId]) -> Vec<Type> {
        items.iter().map(|&item| self.analysis.type_of(item)).collect()
    }

    pub(super) fn list(&mut self, items: &[ExprId], hint: Hint, span: Span) -> Operand {
        let types = self.item_types(items);
        let operands = self.sequence(items, &types, Passing::Items, Effects::default());
        self.above(stack_bytes(&types, Passing::Items), |this| {
            this.run(Routine::MakeList(types), operands, Ty::List, hint, span)
        })
    }

    fn cast(&mut self, operand: ExprId, to: Type, hint: Hint, span: Span) -> Operand {
        let from = self.analysis.type_of(operand);
        if from.converts_to(to) {
            return self.converted(operand, to, hint);
        }
        if to == Type::List {
            return self.list(&[operand], hint, span);
        }
        let value = self.value(operand, None);
        if (from, to) == (Type::Float, Type::Integer) {
            return self.compute(Op::FloatToInt, &[value], hint, span);
        }
        let routine = if to == Type::String { Routine::Format(from) } else { Routine::Parse(to) };
        let value = self.rounded(value);
        self.above(to.lso_slot_bytes(), |this| {
            this.run(routine, vec![value], to.into(), hint, span)
        })
    }

    /// `wanted` is `None` if the result is not used, and else holds the hint for it.
    fn call(&mut self, id: ExprId, arguments: &[ExprId], wanted: Option<Hint>) -> Option<Operand> {
        let (span, facts) = (self.script[id].span, self.analysis[id]);
        let result = facts.ty.map(Ty::from).zip(wanted);
        let result_slot = facts.ty.map_or(0, Type::lso_slot_bytes);
        let evaluate = |this: &mut Self, types: &[Type], passing| {
            this.above(result_slot + LINKAGE_BYTES, |this| {
                this.sequence(arguments, types, passing, Effects::default())
            })
        };
        let outside = |this: &mut Self, routine, parameters: &[Type]| {
            let operands = evaluate(this, parameters, Passing::Lent);
            let frame = LINKAGE_BYTES + stack_bytes(parameters, Passing::Lent);
            this.above(result_slot + frame, |this| match result {
                Some((ty, hint)) => Some(this.run(routine, operands, ty, hint, span)),
                None => {
                    this.perform(routine, operands, span);
                    None
                }
            })
        };
        match facts.binding {
            Binding::Builtin(builtin) => {
                outside(self, Routine::Library(builtin), builtin.parameters)
            }
            Binding::Import(import) => outside(
                self,
                Routine::Import(import),
                &self.analysis.imports[import.index()].parameters,
            ),
            Binding::Function(index) => {
                let parameters = &self.script.functions[index as usize].parameters;
                let types: Vec<_> = parameters.iter().map(|parameter| parameter.ty).collect();
                let operands = evaluate(self, &types, Passing::Owned);
                self.free(&operands);
                let result = result.map(|(ty, hint)| {
                    self.allocations += u32::from(ty.is_reference());
                    self.destination(ty, hint.filter(|place| place.register().is_some()))
                });
                let site = self.above(result_slot, |this| this.site(span));
                self.blocks.push(Instr::Call {
                    function: FunctionId(index),
                    result: result.and_then(|(place, _)| place.register()),
                    operands,
                    site,
                });
                self.probe(Probe::Return, span);
                result.map(|(_, value)| value)
            }
            _ => unreachable!("a call is bound to a function"),
        }
    }
}

fn stack_bytes(types: &[Type], passing: Passing) -> u32 {
    types.iter().map(|ty| ty.lso_slot_bytes() + u32::from(passing == Passing::Items)).sum()
}
