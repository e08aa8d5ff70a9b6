//! The IR's operations, and the meaning of the scalar ones. `None` stands for a Math Error.

use super::{Constant, ImportId, Intrinsic, Module, StateId, Ty};
use crate::builtins::Builtin;
use crate::{Rotation, Type, Vector};

/// An operation on integers, floats, vectors and rotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// The operand itself.
    Copy,
    Int(IntOp),
    /// Computed as doubles.
    Float(FloatOp),
    /// Flips the sign of a float, or of each component of a vector or rotation.
    Negate,
    /// 1 or 0. Vectors and rotations compare only for equality.
    Compare(Comparison),
    /// Exact, as a double.
    IntToFloat,
    /// See [`float_to_int`].
    FloatToInt,
    /// Adds two vectors, or two rotations, by component.
    AddComponents,
    /// Subtracts two vectors, or two rotations, by component.
    SubtractComponents,
    /// A vector times a float.
    Scale,
    /// A vector divided by a float, which must not be zero.
    Shrink,
    /// See [`crate::geometry`] for this and the next five.
    Dot,
    Cross,
    Rotate,
    Compose,
    RotateInverse,
    ComposeInverse,
    /// The opposite turn. Only scripts that earlier releases compiled have it.
    Conjugate,
    /// Makes a vector of three floats, or a rotation of four.
    Pack,
    /// Reads one component.
    Component(u8),
    /// A copy of the first operand, with one component replaced by the second.
    WithComponent(u8),
    Intrinsic(Intrinsic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// `a > b` is written `b < a`, and `a <= b` is `b >= a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    /// True of NaN, since Second Life computes `>=` as the negation of `<`.
    NotLess,
}

/// Work that both back ends hand to the same runtime function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Routine {
    /// A library function; its forced delay follows its work.
    Library(Builtin),
    /// A function of the host's own.
    Import(ImportId),
    /// Shares a text or a list with the result. With no result, it lets go of a taken operand.
    Assign,
    /// Joins two texts.
    ConcatText,
    /// Joins two lists.
    ConcatLists,
    /// Makes a list of items with these types.
    MakeList(Vec<Type>),
    /// A list, followed by items with these types.
    Append(Vec<Type>),
    /// Casts a number, vector, rotation or list to a string.
    Format(Type),
    /// Casts a string to a number, vector or rotation.
    Parse(Type),
    /// 1 if two texts are the same, else 0.
    TextEqual,
    /// A key's truth: 1 if it is a UUID, and not the null one.
    KeyIsValid,
    /// LSL's `print`, of a text.
    Print,
    /// Names the state to enter when the running handler ends.
    ChangeState(StateId),
    /// Marks a point with no temporaries, where the Mono profile tests its limit.
    CheckMemory,
    /// Follows a change to a key global, whose text the Mono profile does not charge for.
    CountKeys,
    /// Faults, as Mono does on code that Second Life's compiler gets wrong.
    InvalidProgram,
    /// Counts a visit to its site, for line coverage. It costs no fuel.
    Visit,
    /// Notes that its line made the operand, if it has one, and takes stock at a new peak of
    /// memory. It costs no fuel.
    Survey,
    /// Uses up an integer's worth of fuel.
    Spend,
    /// Uses up a float's worth for each character of a text.
    SpendOnText,
    /// Uses up a float's worth for each item of a list.
    SpendOnList,
}

impl IntOp {
    #[inline(always)]
    pub fn apply(self, a: i32, b: i32) -> Option<i32> {
        Some(match self {
            IntOp::Divide | IntOp::Remainder if b == 0 => return None,
            IntOp::Add => a.wrapping_add(b),
            IntOp::Subtract => a.wrapping_sub(b),
            IntOp::Multiply => a.wrapping_mul(b),
            IntOp::Divide => a.wrapping_div(b),
            IntOp::Remainder => a.wrapping_rem(b),
            IntOp::And => a & b,
            IntOp::Or => a | b,
            IntOp::Xor => a ^ b,
            IntOp::ShiftLeft => a.wrapping_shl(b as u32),
            IntOp::ShiftRight => a.wrapping_shr(b as u32),
        })
    }
}

impl FloatOp {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> Option<f64> {
        match self {
            FloatOp::Add => Some(a + b),
            FloatOp::Subtract => Some(a - b),
            FloatOp::Multiply => Some(a * b),
            FloatOp::Divide => Some(a / b).filter(|quotient| b != 0.0 && !quotient.is_nan()),
        }
    }
}

impl Comparison {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::NotEqual => a != b,
            Comparison::Less => a < b,
            Comparison::NotLess => !a.lt(&b),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::Less => Comparison::NotLess,
            Comparison::NotLess => Comparison::Less,
        }
    }
}

/// Rounds to `f32` and truncates. NaN, and anything out of range, gives the lowest integer.
#[inline(always)]
pub fn float_to_int(number: f64) -> i32 {
    let rounded = number as f32;
    if rounded < 2_147_483_648.0 { rounded as i32 } else { i32::MIN }
}

impl Op {
    pub fn can_fault(self) -> bool {
        matches!(
            self,
            Op::Int(IntOp::Divide | IntOp::Remainder) | Op::Float(FloatOp::Divide) | Op::Shrink
        )
    }

    /// The result's type, or `None` if the operation does not take these operands.
    pub fn result_type(self, operands: &[Ty]) -> Option<Ty> {
        use Ty::{Double, Float, Int, Rotation, Vector};
        let components = |ty| if ty == Vector { 3 } else { 4 };
        Some(match (self, operands) {
            (Op::Copy, &[ty]) if !ty.is_reference() => ty,
            (Op::Negate, &[ty @ (Float | Double | Vector | Rotation)]) => ty,
            (Op::Int(_) | Op::Compare(_), [Int, Int])
            | (Op::Compare(_), [Float | Double, Float | Double])
            | (Op::FloatToInt, [Float | Double])
            | (
                Op::Compare(Comparison::Equal | Comparison::NotEqual),
                [Vector, Vector] | [Rotation, Rotation],
            ) => Int,
            (Op::Float(_), [Float | Double, Float | Double])
            | (Op::IntToFloat, [Int])
            | (Op::Dot, [Vector, Vector]) => Double,
            (Op::AddComponents | Op::SubtractComponents | Op::Cross, [Vector, Vector])
            | (Op::Scale | Op::Shrink, [Vector, Float])
            | (Op::Rotate | Op::RotateInverse, [Vector, Rotation])
            | (Op::Pack, [Float, Float, Float]) => Vector,
            (Op::AddComponents | Op::SubtractComponents, [Rotation, Rotation])
            | (Op::Compose | Op::ComposeInverse, [Rotation, Rotation])
            | (Op::Conjugate, [Rotation])
            | (Op::Pack, [Float, Float, Float, Float]) => Rotation,
            (Op::Component(index), &[ty @ (Vector | Rotation)]) if index < components(ty) => Float,
            (Op::WithComponent(index), &[ty @ (Vector | Rotation), Float])
                if index < components(ty) =>
            {
                ty
            }
            (Op::Intrinsic(it), _) if it.signature().0 == operands => it.signature().1,
            _ => return None,
        })
    }

    /// The result for constant operands, where it is worth knowing early and is no fault.
    pub fn fold(self, operands: &[Constant]) -> Option<Constant> {
        use Constant::{Float, Int};
        Some(match (self, operands) {
            (Op::Copy, &[constant]) => constant,
            (Op::Int(op), &[Int(a), Int(b)]) => Int(op.apply(a, b)?),
            // A NaN would be typed as a double, where the operands' types promise a float.
            (Op::Float(op), &[Float(a), Float(b)]) => {
                Float(op.apply(a, b).filter(|n| !n.is_nan())?)
            }
            (Op::Negate, &[Float(a)]) => Float(-a),
            (Op::Compare(test), &[Int(a), Int(b)]) => Int(test.holds(a, b).into()),
            (Op::Compare(test), &[Float(a), Float(b)]) => Int(test.holds(a, b).into()),
            (Op::IntToFloat, &[Int(a)]) => Float(a.into()),
            (Op::FloatToInt, &[Float(a)]) => Int(float_to_int(a)),
            (Op::Pack, &[Float(x), Float(y), Float(z)]) => {
                Constant::Vector(Vector::round([x, y, z]))
            }
            (Op::Pack, &[Float(x), Float(y), Float(z), Float(s)]) => {
                Constant::Rotation(Rotation::round([x, y, z, s]))
            }
            _ => return None,
        })
    }
}

impl Routine {
    /// The types of the operands and of the result, given the first operand's; `None` for a
    /// routine that does not exist, such as a list of lists.
    pub fn signature(&self, module: &Module, first: Option<Ty>) -> Option<(Vec<Ty>, Option<Ty>)> {
        let convert = |types: &[Type]| types.iter().map(|&ty| Ty::from(ty)).collect::<Vec<_>>();
        let items = |types: &[Type]| (!types.contains(&Type::List)).then(|| convert(types));
        Some(match self {
            Routine::Library(builtin) => {
                (convert(builtin.parameters), builtin.result.map(Ty::from))
            }
            Routine::Import(import) => {
                let import = module.imports.get(import.index())?;
                (convert(&import.parameters), import.result.map(Ty::from))
            }
            Routine::Assign => (vec![first.filter(|ty| ty.is_reference())?], first),
            Routine::Survey => (Vec::from_iter(first.filter(|ty| ty.is_reference())), None),
            Routine::Spend => (vec![Ty::Int], None),
            Routine::SpendOnText => (vec![Ty::Text, Ty::Float], None),
            Routine::SpendOnList => (vec![Ty::List, Ty::Float], None),
            Routine::ConcatText => (vec![Ty::Text; 2], Some(Ty::Text)),
            Routine::ConcatLists => (vec![Ty::List; 2], Some(Ty::List)),
            Routine::MakeList(types) => (items(types)?, Some(Ty::List)),
            Routine::Append(types) => ([vec![Ty::List], items(types)?].concat(), Some(Ty::List)),
            &Routine::Format(ty) if !ty.is_text() => (vec![ty.into()], Some(Ty::Text)),
            &Routine::Parse(ty) if !ty.is_reference() => (vec![Ty::Text], Some(ty.into())),
            Routine::Format(_) | Routine::Parse(_) => return None,
            Routine::TextEqual => (vec![Ty::Text; 2], Some(Ty::Int)),
            Routine::KeyIsValid => (vec![Ty::Text], Some(Ty::Int)),
            Routine::Print => (vec![Ty::Text], None),
            Routine::ChangeState(_)
            | Routine::CheckMemory
            | Routine::CountKeys
            | Routine::InvalidProgram
            | Routine::Visit => (Vec::new(), None),
        })
    }
}
