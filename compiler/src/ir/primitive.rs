//! The routines on text and lists that the optimiser and the back ends understand.

use super::{Instr, Operand, Place, Routine};
use crate::Type;

/// What a routine does. None of these can suspend a script, or reach beyond its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// `llGetListLength`.
    ListLength,
    /// `llList2Integer` and its kin.
    Item(Type),
    /// `[...]`.
    MakeList,
    /// `list + item`.
    Append,
    /// `llListReplaceList`.
    Replace,
    /// `llDeleteSubList`.
    Remove,
    /// `llList2List`.
    Keep,
    /// `llListFindList`.
    Find,
    /// `llStringLength`.
    TextLength,
    /// `llOrd`.
    Ord,
    /// `llChar`.
    Char,
    /// `llGetSubString`.
    Slice,
    /// `llSubStringIndex`.
    IndexOf,
    /// `text == text`.
    Equal,
    /// `text + text`.
    Concat,
    /// `(string)integer`.
    FormatInteger,
    /// `(integer)text`.
    ParseInteger,
    /// `=`, of a text or a list.
    Assign,
}

impl Routine {
    pub fn primitive(&self) -> Option<Primitive> {
        Some(match self {
            Routine::Assign => Primitive::Assign,
            Routine::ConcatText => Primitive::Concat,
            Routine::MakeList(_) => Primitive::MakeList,
            Routine::Append(_) => Primitive::Append,
            Routine::Format(Type::Integer) => Primitive::FormatInteger,
            Routine::Parse(Type::Integer) => Primitive::ParseInteger,
            Routine::TextEqual => Primitive::Equal,
            Routine::Library(builtin) => match builtin.name {
                "llGetListLength" => Primitive::ListLength,
                "llList2Integer" | "llList2Float" | "llList2String" | "llList2Key"
                | "llList2Vector" | "llList2Rot" => Primitive::Item(builtin.result?),
                "llListReplaceList" => Primitive::Replace,
                "llDeleteSubList" => Primitive::Remove,
                "llList2List" => Primitive::Keep,
                "llListFindList" => Primitive::Find,
                "llStringLength" => Primitive::TextLength,
                "llOrd" => Primitive::Ord,
                "llChar" => Primitive::Char,
                "llGetSubString" => Primitive::Slice,
                "llSubStringIndex" => Primitive::IndexOf,
                _ => return None,
            },
            _ => return None,
        })
    }
}

impl Primitive {
    /// Whether the result is a text or a list, which is charged for and may not fit.
    pub fn makes_value(self) -> bool {
        use Primitive::*;
        match self {
            Item(ty) => ty.is_text(),
            MakeList | Append | Replace | Remove | Keep => true,
            Char | Slice | Concat | FormatInteger | Assign => true,
            ListLength | Find | TextLength | Ord | IndexOf | Equal | ParseInteger => false,
        }
    }
}

impl Instr {
    pub fn primitive(&self) -> Option<Primitive> {
        if let Instr::Run { routine, .. } = self { routine.primitive() } else { None }
    }

    /// Whether it cannot fault and has no bearing on memory: it only works out a scalar. LSO
    /// charges for a literal while it is read, so reading one does not count.
    pub fn is_pure(&self) -> bool {
        let is_lent = |operand: &Operand| match operand {
            Operand::Read(_) => true,
            Operand::Take(_) => false,
            Operand::Constant(constant) => !constant.ty().is_reference(),
        };
        match self {
            Instr::Compute { site, .. } => site.is_none(),
            _ => {
                self.primitive().is_some_and(|primitive| !primitive.makes_value())
                    && self.operands().iter().all(is_lent)
            }
        }
    }

    /// The registers that it leaves empty, unless one is also its result.
    pub fn taken(&self) -> impl Iterator<Item = Place> {
        self.operands().iter().filter_map(|operand| match *operand {
            Operand::Take(register) => Some(Place::Register(register)),
            _ => None,
        })
    }
}
