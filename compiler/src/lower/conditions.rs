//! Lowers conditions to branches.

use super::Lowering;
use super::blocks::Label;
use super::operators::{ZERO, comparison};
use crate::ir::{Comparison, Constant, Exit, Op, Operand, Routine, Ty};
use crate::syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::{Type, descend};

impl Lowering<'_, '_> {
    /// Ends the block by going to `then` if the expression is true, and else to `otherwise`.
    pub(super) fn branch(&mut self, id: ExprId, then: Label, otherwise: Label) {
        descend(|| match self.script[id].kind {
            ExprKind::Parenthesised(inner) => self.branch(inner, then, otherwise),
            ExprKind::Unary(UnaryOp::Not, inner) => self.branch(inner, otherwise, then),
            // LSL never short-circuits, but nothing can tell if a quiet operand is skipped.
            ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right, .. }
                if self.analysis[left].effects.is_quiet() =>
            {
                let (first, second) = if self.analysis[right].effects.is_quiet() {
                    (left, right)
                } else {
                    (right, left)
                };
                let undecided = self.label();
                match op {
                    BinaryOp::And => self.branch(first, undecided, otherwise),
                    _ => self.branch(first, then, undecided),
                }
                self.blocks.place(undecided);
                self.branch(second, then, otherwise);
            }
            _ => {
                let (test, operands) = self.test(id);
                self.free(&operands);
                let known = operands[0].constant().zip(operands[1].constant());
                self.blocks.end(match known.and_then(|(a, b)| Op::Compare(test).fold(&[a, b])) {
                    Some(Constant::Int(0)) => Exit::Jump(otherwise),
                    Some(_) => Exit::Jump(then),
                    None => Exit::Branch { test, operands, then, otherwise },
                });
            }
        })
    }

    /// A comparison of two numbers that holds when the expression is true.
    fn test(&mut self, id: ExprId) -> (Comparison, [Operand; 2]) {
        let span = self.script[id].span;
        if let ExprKind::Binary { op, left, right, .. } = self.script[id].kind
            && let Some((test, swapped)) = comparison(op)
            && self.analysis.type_of(left).is_number()
        {
            let [left, right] = self.operands(left, right);
            return (test, if swapped { [right, left] } else { [left, right] });
        }
        let value = self.value(id, None);
        let ty = self.analysis.type_of(id);
        let default = Constant::default_of(ty.into()).map(Operand::Constant);
        let operands = match (ty, default) {
            (Type::Key, _) => {
                [self.run(Routine::KeyIsValid, vec![value], Ty::Int, None, span), ZERO]
            }
            (_, None) => [self.length(value, span), ZERO],
            (Type::Integer | Type::Float, Some(zero)) => [value, zero],
            (_, Some(default)) => [
                self.compute(Op::Compare(Comparison::NotEqual), &[value, default], None, span),
                ZERO,
            ],
        };
        (Comparison::NotEqual, operands)
    }
}
