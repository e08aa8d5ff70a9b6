//! Instructions that do two operations, `a = (b ∘ x) ∘ y`, and so save a dispatch and a trip
//! through memory. They take the opcodes that follow [`Opcode::ALL`].
//!
//! `x` and `y` are each a slot or a constant. The first of them that is a slot is in field `c`, and
//! any other has a word of its own.

use lslvm_compiler::ir::{FloatOp, IntOp};

use super::opcode::Opcode;

/// An operation, and whether its further operand is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<Op>(pub Op, pub bool);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fusion {
    Int(Step<IntOp>, Step<IntOp>),
    Float {
        first: Step<FloatOp>,
        second: Step<FloatOp>,
        /// Whether it is `y ∘ (b ∘ x)`.
        swapped: bool,
        /// Whether the result is a float, and not a double.
        rounds: bool,
    },
}

const K: bool = true;
const SLOT: bool = false;

/// The operations that hashing, indexing and masking are made of. A divisor here is never zero.
const INT_FIRSTS: [Step<IntOp>; 10] = {
    use IntOp::*;
    [
        Step(Add, SLOT),
        Step(Subtract, SLOT),
        Step(Multiply, SLOT),
        Step(Xor, SLOT),
        Step(Add, K),
        Step(Multiply, K),
        Step(And, K),
        Step(ShiftLeft, K),
        Step(ShiftRight, K),
        Step(Remainder, K),
    ]
};
const INT_SECONDS: [Step<IntOp>; 7] = {
    use IntOp::*;
    [
        Step(Add, SLOT),
        Step(Xor, SLOT),
        Step(Or, SLOT),
        Step(Add, K),
        Step(Multiply, K),
        Step(And, K),
        Step(Remainder, K),
    ]
};
const FLOAT_FIRSTS: [Step<FloatOp>; 4] = {
    use FloatOp::*;
    [Step(Add, SLOT), Step(Subtract, SLOT), Step(Multiply, SLOT), Step(Multiply, K)]
};
const FLOAT_SECONDS: [(Step<FloatOp>, bool); 6] = {
    use FloatOp::*;
    [
        (Step(Add, SLOT), false),
        (Step(Subtract, SLOT), false),
        (Step(Subtract, SLOT), true),
        (Step(Multiply, SLOT), false),
        (Step(Add, K), false),
        (Step(Multiply, K), false),
    ]
};

const FIRST_INT: usize = Opcode::ALL.len();
const FIRST_FLOAT: usize = FIRST_INT + INT_FIRSTS.len() * INT_SECONDS.len();
const END: usize = FIRST_FLOAT + FLOAT_FIRSTS.len() * FLOAT_SECONDS.len() * 2;
const _: () = assert!(END <= 256);

impl Fusion {
    #[inline(always)]
    pub fn of(opcode: u8) -> Option<Self> {
        let opcode = usize::from(opcode);
        if (FIRST_INT..FIRST_FLOAT).contains(&opcode) {
            let index = opcode - FIRST_INT;
            return Some(Fusion::Int(
                INT_FIRSTS[index / INT_SECONDS.len()],
                INT_SECONDS[index % INT_SECONDS.len()],
            ));
        }
        let index = opcode.checked_sub(FIRST_FLOAT).filter(|_| opcode < END)?;
        let (second, swapped) = FLOAT_SECONDS[index / 2 % FLOAT_SECONDS.len()];
        Some(Fusion::Float {
            first: FLOAT_FIRSTS[index / 2 / FLOAT_SECONDS.len()],
            second,
            swapped,
            rounds: index % 2 == 1,
        })
    }

    /// `None` if there is no such instruction.
    pub fn opcode(self) -> Option<u8> {
        (FIRST_INT..END).map(|opcode| opcode as u8).find(|&opcode| Self::of(opcode) == Some(self))
    }

    /// For `x` and for `y`: the word that holds it, or 0 for field `c`; and whether it is a
    /// constant.
    #[inline(always)]
    pub fn operands(self) -> [(usize, bool); 2] {
        let (x, y) = match self {
            Fusion::Int(first, second) => (first.1, second.1),
            Fusion::Float { first, second, .. } => (first.1, second.1),
        };
        [(usize::from(x), x), (if x { 2 * usize::from(y) } else { 1 }, y)]
    }

    #[inline(always)]
    pub fn words(self) -> usize {
        let [(x, _), (y, _)] = self.operands();
        1 + x.max(y)
    }
}
