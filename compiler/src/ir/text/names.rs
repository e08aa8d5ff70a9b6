//! The words of the text form, for printing and for parsing alike.

use crate::Type;
use crate::ir::{Comparison, FloatOp, IntOp, Intrinsic, Op, Routine, Ty};

pub(super) type Names<T> = &'static [(&'static str, T)];

pub(super) fn name_of<T: PartialEq>(names: Names<T>, value: &T) -> &'static str {
    names.iter().find(|(_, known)| known == value).expect("the table names every case").0
}

pub(super) const REGISTER_TYPES: Names<Ty> = &[
    ("int", Ty::Int),
    ("float", Ty::Float),
    ("double", Ty::Double),
    ("vector", Ty::Vector),
    ("rotation", Ty::Rotation),
    ("text", Ty::Text),
    ("list", Ty::List),
];

pub(super) const TYPES: Names<Type> = &[
    ("integer", Type::Integer),
    ("float", Type::Float),
    ("string", Type::String),
    ("key", Type::Key),
    ("vector", Type::Vector),
    ("rotation", Type::Rotation),
    ("list", Type::List),
];

pub(super) const OPS: Names<Op> = &[
    ("copy", Op::Copy),
    ("int.add", Op::Int(IntOp::Add)),
    ("int.subtract", Op::Int(IntOp::Subtract)),
    ("int.multiply", Op::Int(IntOp::Multiply)),
    ("int.divide", Op::Int(IntOp::Divide)),
    ("int.remainder", Op::Int(IntOp::Remainder)),
    ("int.and", Op::Int(IntOp::And)),
    ("int.or", Op::Int(IntOp::Or)),
    ("int.xor", Op::Int(IntOp::Xor)),
    ("int.shift_left", Op::Int(IntOp::ShiftLeft)),
    ("int.shift_right", Op::Int(IntOp::ShiftRight)),
    ("float.add", Op::Float(FloatOp::Add)),
    ("float.subtract", Op::Float(FloatOp::Subtract)),
    ("float.multiply", Op::Float(FloatOp::Multiply)),
    ("float.divide", Op::Float(FloatOp::Divide)),
    ("negate", Op::Negate),
    ("equal", Op::Compare(Comparison::Equal)),
    ("not_equal", Op::Compare(Comparison::NotEqual)),
    ("less", Op::Compare(Comparison::Less)),
    ("not_less", Op::Compare(Comparison::NotLess)),
    ("int_to_float", Op::IntToFloat),
    ("float_to_int", Op::FloatToInt),
    ("add_components", Op::AddComponents),
    ("subtract_components", Op::SubtractComponents),
    ("scale", Op::Scale),
    ("shrink", Op::Shrink),
    ("dot", Op::Dot),
    ("cross", Op::Cross),
    ("rotate", Op::Rotate),
    ("compose", Op::Compose),
    ("rotate_inverse", Op::RotateInverse),
    ("compose_inverse", Op::ComposeInverse),
    ("conjugate", Op::Conjugate),
    ("pack", Op::Pack),
    ("component.x", Op::Component(0)),
    ("component.y", Op::Component(1)),
    ("component.z", Op::Component(2)),
    ("component.s", Op::Component(3)),
    ("with_component.x", Op::WithComponent(0)),
    ("with_component.y", Op::WithComponent(1)),
    ("with_component.z", Op::WithComponent(2)),
    ("with_component.s", Op::WithComponent(3)),
];

/// Only the optimiser writes these, so they are never read.
pub(super) const INTRINSICS: Names<Intrinsic> = &[
    ("abs", Intrinsic::Abs),
    ("fabs", Intrinsic::Fabs),
    ("sqrt", Intrinsic::Sqrt),
    ("floor", Intrinsic::Floor),
    ("ceil", Intrinsic::Ceil),
    ("round", Intrinsic::Round),
    ("vec_mag", Intrinsic::VecMag),
    ("vec_dist", Intrinsic::VecDist),
    ("vec_norm", Intrinsic::VecNorm),
];

/// The routines whose names take no types in brackets.
pub(super) const ROUTINES: Names<Routine> = &[
    ("assign", Routine::Assign),
    ("concat_text", Routine::ConcatText),
    ("concat_lists", Routine::ConcatLists),
    ("text_equal", Routine::TextEqual),
    ("key_is_valid", Routine::KeyIsValid),
    ("print", Routine::Print),
    ("check_memory", Routine::CheckMemory),
    ("count_keys", Routine::CountKeys),
    ("invalid_program", Routine::InvalidProgram),
    ("visit", Routine::Visit),
    ("survey", Routine::Survey),
    ("pace_fixed", Routine::Spend),
    ("pace_by_text", Routine::SpendOnText),
    ("pace_by_list", Routine::SpendOnList),
];
