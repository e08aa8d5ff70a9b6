//! Chooses the instructions for each operator, by the types of its operands.

use super::Lowering;
use super::emit::Hint;
use super::expressions::Passing;
use crate::builtins::Builtin;
use crate::ir::{Comparison, FloatOp, IntOp, Op, Operand, Routine, Ty};
use crate::syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::{Span, Type};

pub const ZERO: Operand = Operand::int(0);

/// The comparison that an operator makes, and whether it takes its operands swapped.
pub fn comparison(op: BinaryOp) -> Option<(Comparison, bool)> {
    Some(match op {
        BinaryOp::Equal => (Comparison::Equal, false),
        BinaryOp::NotEqual => (Comparison::NotEqual, false),
        BinaryOp::Less => (Comparison::Less, false),
        BinaryOp::Greater => (Comparison::Less, true),
        BinaryOp::GreaterOrEqual => (Comparison::NotLess, false),
        BinaryOp::LessOrEqual => (Comparison::NotLess, true),
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub(super) fn unary(
        &mut self,
        op: UnaryOp,
        operand: ExprId,
        hint: Hint,
        span: Span,
    ) -> Operand {
        let value = self.value(operand, None);
        match (op, self.type_of(value)) {
            (UnaryOp::Negate, Ty::Int) => {
                self.compute(Op::Int(IntOp::Subtract), &[ZERO, value], hint, span)
            }
            (UnaryOp::Negate, _) => self.compute(Op::Negate, &[value], hint, span),
            (UnaryOp::Not, _) => {
                self.compute(Op::Compare(Comparison::Equal), &[value, ZERO], hint, span)
            }
            (UnaryOp::Complement, _) => {
                self.compute(Op::Int(IntOp::Xor), &[value, Operand::int(-1)], hint, span)
            }
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        hint: Hint,
        span: Span,
    ) -> Operand {
        let (left_type, right_type) = (self.analysis.type_of(left), self.analysis.type_of(right));
        if op == BinaryOp::Add && (left_type == Type::List || right_type == Type::List) {
            return self.join_lists(left, right, hint, span);
        }
        let mut operands = self.operands(left, right);
        if matches!(op, BinaryOp::And | BinaryOp::Or) {
            for (operand, expr) in operands.iter_mut().zip([left, right]) {
                if !self.is_boolean(expr) {
                    *operand = self.compute(
                        Op::Compare(Comparison::NotEqual),
                        &[*operand, ZERO],
                        None,
                        span,
                    );
                }
            }
        }
        self.apply(op, operands, hint, span)
    }

    /// Evaluates the right operand first, as LSL does, and widens an integer that meets a float
    /// or a vector.
    pub(super) fn operands(&mut self, left: ExprId, right: ExprId) -> [Operand; 2] {
        let types = [left, right].map(|operand| self.analysis.type_of(operand));
        let [left_type, right_type] = match types {
            [Type::Integer, Type::Integer] => types,
            _ => types.map(|ty| if ty == Type::Integer { Type::Float } else { ty }),
        };
        let right_value = self.converted(right, right_type, None);
        let right_value =
            self.pinned(right_value, self.analysis[left].effects, self.script[right].span);
        let left_value =
            self.above(right_type.lso_slot_bytes(), |this| this.converted(left, left_type, None));
        [left_value, right_value]
    }

    pub(super) fn apply(
        &mut self,
        op: BinaryOp,
        operands: [Operand; 2],
        hint: Hint,
        span: Span,
    ) -> Operand {
        let [mut left, mut right] = operands;
        if let Some((test, swapped)) = comparison(op) {
            return self.compare(test, if swapped { [right, left] } else { operands }, hint, span);
        }
        let op = match (op, self.type_of(left), self.type_of(right)) {
            (_, Ty::Int, _) => Op::Int(int_op(op)),
            (_, Ty::Text, _) => {
                return self.join(Routine::ConcatText, operands.into(), Ty::Text, hint, span);
            }
            (_, Ty::Float | Ty::Double, Ty::Vector) => {
                (left, right) = (right, self.rounded(left));
                Op::Scale
            }
            (_, Ty::Vector, Ty::Float | Ty::Double) => {
                right = self.rounded(right);
                if op == BinaryOp::Multiply { Op::Scale } else { Op::Shrink }
            }
            (_, Ty::Float | Ty::Double, _) => Op::Float(float_op(op)),
            (BinaryOp::Add, ..) => Op::AddComponents,
            (BinaryOp::Subtract, ..) => Op::SubtractComponents,
            (BinaryOp::Remainder, ..) => Op::Cross,
            (_, _, Ty::Vector) => Op::Dot,
            (BinaryOp::Divide, Ty::Vector, _) => Op::RotateInverse,
            (BinaryOp::Divide, ..) => Op::ComposeInverse,
            (_, Ty::Vector, _) => Op::Rotate,
            _ => Op::Compose,
        };
        self.compute(op, &[left, right], hint, span)
    }

    fn compare(
        &mut self,
        test: Comparison,
        operands: [Operand; 2],
        hint: Hint,
        span: Span,
    ) -> Operand {
        match (self.type_of(operands[0]), test) {
            (Ty::Text, Comparison::Equal) => {
                self.run(Routine::TextEqual, operands.into(), Ty::Int, hint, span)
            }
            (Ty::Text, _) => {
                let equal = self.compare(Comparison::Equal, operands, None, span);
                self.compute(Op::Int(IntOp::Xor), &[equal, Operand::int(1)], hint, span)
            }
            // Lists compare by length, and `!=` gives the difference.
            (Ty::List, _) => {
                let lengths = operands.map(|list| self.length(list, span));
                let op = if test == Comparison::Equal {
                    Op::Compare(test)
                } else {
                    Op::Int(IntOp::Subtract)
                };
                self.compute(op, &lengths, hint, span)
            }
            _ => self.compute(Op::Compare(test), &operands, hint, span),
        }
    }

    /// The length of a text or a list.
    pub(super) fn length(&mut self, value: Operand, span: Span) -> Operand {
        let name =
            if self.type_of(value) == Ty::List { "llGetListLength" } else { "llStringLength" };
        let builtin = Builtin::named(name).expect("the table of functions has both");
        self.run(Routine::Library(builtin), vec![value], Ty::Int, None, span)
    }

    /// `+` with a list on either side.
    fn join_lists(&mut self, left: ExprId, right: ExprId, hint: Hint, span: Span) -> Operand {
        let later = self.analysis[left].effects;
        let items = match &self.script[right].kind {
            ExprKind::List(items) => Some(&items[..]),
            _ => {
                (self.analysis.type_of(right) != Type::List).then_some(std::slice::from_ref(&right))
            }
        };
        let (routine, mut operands) = match items {
            Some(items) => {
                let types = self.item_types(items);
                let operands = self.sequence(items, &types, Passing::Items, later);
                (Routine::Append(types), operands)
            }
            None => {
                (Routine::ConcatLists, self.sequence(&[right], &[Type::List], Passing::Lent, later))
            }
        };
        let head = self.above(self.analysis.type_of(right).lso_slot_bytes(), |this| {
            match this.analysis.type_of(left) {
                Type::List => this.value(left, None),
                _ => this.list(&[left], None, span),
            }
        });
        operands.insert(0, head);
        self.join(routine, operands, Ty::List, hint, span)
    }

    fn join(
        &mut self,
        routine: Routine,
        operands: Vec<Operand>,
        ty: Ty,
        hint: Hint,
        span: Span,
    ) -> Operand {
        self.above(Type::List.lso_slot_bytes(), |this| this.run(routine, operands, ty, hint, span))
    }

    /// Whether an integer expression can only be 0 or 1.
    fn is_boolean(&self, id: ExprId) -> bool {
        match self.script[self.script.unbracketed(id)].kind {
            ExprKind::Unary(op, _) => op == UnaryOp::Not,
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => true,
            ExprKind::Binary { op, left, .. } => {
                comparison(op).is_some() && self.analysis.type_of(left) != Type::List
            }
            _ => false,
        }
    }
}

/// `&&` and `||` arrive with operands that are 0 or 1.
fn int_op(op: BinaryOp) -> IntOp {
    match op {
        BinaryOp::Add => IntOp::Add,
        BinaryOp::Subtract => IntOp::Subtract,
        BinaryOp::Multiply => IntOp::Multiply,
        BinaryOp::Divide => IntOp::Divide,
        BinaryOp::Remainder => IntOp::Remainder,
        BinaryOp::ShiftLeft => IntOp::ShiftLeft,
        BinaryOp::ShiftRight => IntOp::ShiftRight,
        BinaryOp::BitAnd | BinaryOp::And => IntOp::And,
        BinaryOp::BitOr | BinaryOp::Or => IntOp::Or,
        BinaryOp::BitXor => IntOp::Xor,
        _ => unreachable!("comparisons are lowered apart"),
    }
}

fn float_op(op: BinaryOp) -> FloatOp {
    match op {
        BinaryOp::Add => FloatOp::Add,
        BinaryOp::Subtract => FloatOp::Subtract,
        BinaryOp::Multiply => FloatOp::Multiply,
        BinaryOp::Divide => FloatOp::Divide,
        _ => unreachable!("the checker allows floats no other arithmetic"),
    }
}
