use super::Ty;
use crate::builtins::Builtin;

/// A library function that is short enough for the back ends to compute in place. It gives the same
/// bits as the function, and like it costs no fuel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Abs,
    Fabs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    VecMag,
    VecDist,
    VecNorm,
}

impl Intrinsic {
    pub(super) fn of(builtin: Builtin) -> Option<Self> {
        Some(match builtin.name {
            "llAbs" => Intrinsic::Abs,
            "llFabs" => Intrinsic::Fabs,
            "llSqrt" => Intrinsic::Sqrt,
            "llFloor" => Intrinsic::Floor,
            "llCeil" => Intrinsic::Ceil,
            "llRound" => Intrinsic::Round,
            "llVecMag" => Intrinsic::VecMag,
            "llVecDist" => Intrinsic::VecDist,
            "llVecNorm" => Intrinsic::VecNorm,
            _ => return None,
        })
    }

    pub(super) fn signature(self) -> (&'static [Ty], Ty) {
        match self {
            Intrinsic::Abs => (&[Ty::Int], Ty::Int),
            Intrinsic::Fabs | Intrinsic::Sqrt => (&[Ty::Float], Ty::Float),
            Intrinsic::Floor | Intrinsic::Ceil | Intrinsic::Round => (&[Ty::Float], Ty::Int),
            Intrinsic::VecMag => (&[Ty::Vector], Ty::Float),
            Intrinsic::VecDist => (&[Ty::Vector; 2], Ty::Float),
            Intrinsic::VecNorm => (&[Ty::Vector], Ty::Vector),
        }
    }
}
