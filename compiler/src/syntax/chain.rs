//! Turns a flat chain of operands and operators into a tree, by precedence climbing.

use std::iter::Peekable;
use std::vec;

use super::Builder;
use super::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::{Span, descend};

/// One entry of a chain. The grammar ensures the order `Prefix* Operand (Infix Prefix* Operand)*`.
pub enum Link {
    Prefix(UnaryOp, Span),
    Operand(ExprId),
    Infix(Infix, Span),
}

#[derive(Clone, Copy)]
pub enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
}

type Links = Peekable<vec::IntoIter<Link>>;

const LOOSEST: u8 = 0;
const PRODUCT: u8 = 8;

fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        // Unlike C, LSL gives these two one level.
        And | Or => LOOSEST,
        BitOr => 1,
        BitXor => 2,
        BitAnd => 3,
        Equal | NotEqual => 4,
        Less | LessOrEqual | Greater | GreaterOrEqual => 5,
        ShiftLeft | ShiftRight => 6,
        Add | Subtract => 7,
        Multiply | Divide | Remainder => PRODUCT,
    }
}

impl Link {
    pub fn join(mut left: Vec<Link>, operator: Link, right: Vec<Link>) -> Vec<Link> {
        left.push(operator);
        left.extend(right);
        left
    }
}

impl Builder<'_, '_> {
    pub(super) fn fold_chain(&mut self, links: Vec<Link>) -> ExprId {
        let mut operators = links.iter().filter_map(|link| match *link {
            Link::Prefix(_, span) | Link::Infix(_, span) => Some(span),
            Link::Operand(_) => None,
        });
        if let Some(span) = operators.nth(super::MAX_CHAIN as usize) {
            self.too_long(span, "operators");
            return self.expr(span, ExprKind::List(Vec::new()));
        }
        self.climb(&mut links.into_iter().peekable(), LOOSEST)
    }

    /// Reads operands joined by operators of precedence `floor` or tighter.
    fn climb(&mut self, links: &mut Links, floor: u8) -> ExprId {
        let mut left = self.operand(links);
        while let Some(&Link::Infix(Infix::Binary(op), op_span)) = links.peek()
            && precedence(op) >= floor
        {
            links.next();
            let right = self.climb(links, precedence(op) + 1);
            let span = self.script[left].span.to(self.script[right].span);
            left = self.expr(span, ExprKind::Binary { op, op_span, left, right });
        }
        left
    }

    fn operand(&mut self, links: &mut Links) -> ExprId {
        descend(|| match links.next() {
            Some(Link::Operand(operand)) => self.assignment_or(operand, links),
            Some(Link::Prefix(op, span)) => {
                let operand = match op {
                    // Prefix `-` binds like infix `-`: `a / -b * c` is `a / -(b * c)`.
                    UnaryOp::Negate => self.climb(links, PRODUCT),
                    UnaryOp::Not | UnaryOp::Complement => self.operand(links),
                };
                self.expr(span.to(self.script[operand].span), ExprKind::Unary(op, operand))
            }
            Some(Link::Infix(..)) | None => unreachable!("an operand follows every operator"),
        })
    }

    /// An assignment may start wherever an operand may, and takes everything to its right.
    fn assignment_or(&mut self, target: ExprId, links: &mut Links) -> ExprId {
        let Some(&Link::Infix(Infix::Assign(op), _)) = links.peek() else { return target };
        links.next();
        let value = self.climb(links, LOOSEST);
        let target_span = self.script[target].span;
        if !matches!(self.script[target].kind, ExprKind::Name { .. }) {
            self.error(target_span, "only a variable, or one of its components, can be assigned");
            return value;
        }
        self.expr(target_span.to(self.script[value].span), ExprKind::Assign { op, target, value })
    }
}
