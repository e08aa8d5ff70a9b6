//! The words that describe one call of a routine. The interpreter keeps them in its code.
//!
//! | Word | Bits, from the lowest |
//! |---|---|
//! | 0 | 8 left for an opcode, 24 for the site |
//! | 1 | 12 for the routine's number, 20 for where the result goes |
//! | next | The count of a routine whose operands vary, the state to change to, or the import |
//! | each operand | 3 for an item's type, 29 for where it is |

use std::ops::Range;

use lslvm_compiler::Type;
use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::{Constant, ImportId, Operand, Place, Routine, SiteId, StateId};
use rustc_hash::FxHashMap;

use super::operators;
use crate::layout::FrameLayout;
use crate::slot::Slot;

pub(crate) const HEADER_WORDS: usize = 2;
const ROUTINE_BITS: u32 = 12;
const TYPE_BITS: u32 = 3;
const ITEM_TYPES: [Type; 6] =
    [Type::Integer, Type::Float, Type::String, Type::Key, Type::Vector, Type::Rotation];

/// Where an operand or a result is. It is encoded as an index above two bits for the variant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Location {
    Frame(usize),
    /// A frame slot that the routine must leave empty.
    Taken(usize),
    Global(usize),
    /// A slot of the constant pool, or a literal. As a result's location: nowhere.
    Constant(usize),
}

impl Location {
    #[inline(always)]
    pub fn of_operand(word: u32) -> Self {
        Self::decode(word >> TYPE_BITS)
    }

    #[inline(always)]
    pub fn of_result(second_word: u32) -> Self {
        Self::decode(second_word >> ROUTINE_BITS)
    }

    #[inline(always)]
    fn decode(bits: u32) -> Self {
        let index = (bits >> 2) as usize;
        match bits & 3 {
            0 => Location::Frame(index),
            1 => Location::Taken(index),
            2 => Location::Global(index),
            _ => Location::Constant(index),
        }
    }

    fn encode(self) -> u32 {
        let (kind, index) = match self {
            Location::Frame(index) => (0, index),
            Location::Taken(index) => (1, index),
            Location::Global(index) => (2, index),
            Location::Constant(index) => (3, index),
        };
        // A longer index would be cut short, and name another slot.
        assert!(index < 1 << (u32::BITS - TYPE_BITS - 2), "an operand's index fits its word");
        (index as u32) << 2 | kind
    }
}

#[inline(always)]
pub(crate) fn site(first_word: u32) -> SiteId {
    SiteId(first_word >> 8)
}

#[inline(always)]
pub(crate) fn routine_number(second_word: u32) -> usize {
    (second_word & ((1 << ROUTINE_BITS) - 1)) as usize
}

/// # Panics
/// If the record is not a library function's.
#[inline(always)]
pub(crate) fn builtin(second_word: u32) -> Builtin {
    Builtin::from_index(routine_number(second_word)).expect("it is a library routine")
}

#[inline(always)]
pub(crate) fn item_type(operand_word: u32) -> Type {
    ITEM_TYPES[(operand_word & ((1 << TYPE_BITS) - 1)) as usize]
}

/// The scalar constants that records refer to, each stored once.
#[derive(Default)]
pub(crate) struct ConstantPool {
    bits: Vec<u64>,
    offsets: FxHashMap<([u64; 2], usize), usize>,
}

impl ConstantPool {
    pub fn into_bits(self) -> Vec<u64> {
        self.bits
    }

    fn index_of(&mut self, constant: Constant) -> usize {
        if let Constant::Text(literal) = constant {
            return literal.index();
        }
        let (bits, width) =
            (Slot::bits_of(constant).unwrap_or_default(), Slot::width(constant.ty()));
        *self.offsets.entry((bits, width)).or_insert_with(|| {
            self.bits.extend(&bits[..width]);
            self.bits.len() - width
        })
    }
}

/// Writes the records of one function.
pub(crate) struct Recorder<'a> {
    pub layout: &'a FrameLayout,
    pub global_slots: &'a [u32],
    pub pool: &'a mut ConstantPool,
    pub words: &'a mut Vec<u32>,
}

impl Recorder<'_> {
    pub fn record(
        &mut self,
        site: SiteId,
        routine: &Routine,
        result: Option<Place>,
        operands: &[Operand],
    ) -> Range<usize> {
        let start = self.words.len();
        let number = match routine {
            Routine::Library(builtin) => builtin.index(),
            operator => Builtin::all().len() + operators::index_of(operator),
        };
        let result = result.map_or(Location::Constant(0), |place| self.place(place));
        self.words.extend([site.0 << 8, result.encode() << ROUTINE_BITS | number as u32]);
        let item_types: &[Type] = match routine {
            Routine::MakeList(types) | Routine::Append(types) => {
                self.words.push(types.len() as u32);
                types
            }
            Routine::Survey => {
                self.words.push(operands.len() as u32);
                &[]
            }
            &Routine::ChangeState(StateId(number)) | &Routine::Import(ImportId(number)) => {
                self.words.push(number);
                &[]
            }
            _ => &[],
        };
        let first_item = operands.len() - item_types.len();
        for (index, &operand) in operands.iter().enumerate() {
            let location = match operand {
                Operand::Read(place) => self.place(place),
                Operand::Take(register) => Location::Taken(self.layout.slot(register)),
                Operand::Constant(constant) => Location::Constant(self.pool.index_of(constant)),
            };
            let ty = index.checked_sub(first_item).map(|item| item_types[item]);
            let tag = ITEM_TYPES.iter().position(|&each| Some(each) == ty).unwrap_or(0);
            self.words.push(location.encode() << TYPE_BITS | tag as u32);
        }
        start..self.words.len()
    }

    fn place(&self, place: Place) -> Location {
        match place {
            Place::Register(register) => Location::Frame(self.layout.slot(register)),
            Place::Global(global) => Location::Global(self.global_slots[global.index()] as usize),
        }
    }
}
