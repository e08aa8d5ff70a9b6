//! Which types each operator takes, and what it gives.

use crate::Type::{self, *};
use crate::syntax::ast::BinaryOp::{self, *};
use crate::syntax::ast::UnaryOp;

pub fn binary_result(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    Some(match (op, left, right) {
        (_, Integer, Integer) => Integer,
        (Add | Subtract | Multiply | Divide, Integer | Float, Integer | Float) => Float,
        (Less | LessOrEqual | Greater | GreaterOrEqual, Integer | Float, Integer | Float)
        | (Equal | NotEqual, Integer | Float, Integer | Float)
        | (Equal | NotEqual, String | Key, String | Key) => Integer,
        (Equal | NotEqual, ..) if left == right => Integer,
        (Add, List, _) | (Add, _, List) => List,
        (Add, String, String) => String,
        (Add | Subtract | Remainder, Vector, Vector)
        | (Multiply | Divide, Vector, Integer | Float | Rotation)
        | (Multiply, Integer | Float, Vector) => Vector,
        (Multiply, Vector, Vector) => Float,
        (Add | Subtract | Multiply | Divide, Rotation, Rotation) => Rotation,
        _ => return None,
    })
}

pub fn unary_result(op: UnaryOp, operand: Type) -> Option<Type> {
    match (op, operand) {
        (_, Integer) | (UnaryOp::Negate, Float | Vector | Rotation) => Some(operand),
        _ => None,
    }
}
