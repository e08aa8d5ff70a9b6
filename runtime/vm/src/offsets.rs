//! Where machine code finds the parts of text, of lists and of the meter, in bytes.

use std::mem::offset_of;

use lslvm_compiler::Type;
use lslvm_compiler::builtins::constants::*;

use crate::backend::Context;
use crate::memory::{ListBody, Meter};
use crate::value::{Header, ItemBuffer, TextBody};
use crate::{Item, allowance};

/// The start of a text and of a list.
pub mod header {
    use super::*;

    /// A `u32`.
    pub const HOLDERS: usize = Header::HOLDERS;
    /// A `bool`.
    pub const APPENDED: usize = offset_of!(Header, appended);
}

/// Each field is a `u32`.
pub mod text {
    use super::*;

    pub const OWNERS: usize = TextBody::OWNERS;
    pub const CAPACITY: usize = TextBody::CAPACITY;
    pub const BYTES: usize = TextBody::BYTES;
    pub const CHARS: usize = TextBody::CHARS;
    pub const UTF16_UNITS: usize = TextBody::UTF16_UNITS;
    /// Where the UTF-8 starts. [`LEAST_CAPACITY`] bytes can be read there, whatever the length.
    pub const DATA: usize = TextBody::DATA;
    pub const LEAST_CAPACITY: usize = TextBody::LEAST_CAPACITY;
    /// A text that is appended to keeps so much room beyond its end.
    pub const SPARE_CAPACITY: usize = TextBody::SPARE_CAPACITY;
    /// One unit of fuel pays for so many bytes.
    pub const BYTES_PER_FUEL: usize = allowance::STEPS_PER_FUEL;
}

/// Each field is a word.
pub mod list {
    use super::*;

    pub const PRICE: usize = offset_of!(ListBody, price);
    pub const FIRST: usize = offset_of!(ListBody, items) + ItemBuffer::FIRST;
    pub const LENGTH: usize = offset_of!(ListBody, items) + ItemBuffer::LENGTH;
    pub const CAPACITY: usize = offset_of!(ListBody, items) + ItemBuffer::CAPACITY;
    /// One unit of fuel pays for copying so many items.
    pub const ITEMS_PER_FUEL: usize = allowance::STEPS_PER_FUEL / allowance::BYTES_PER_ITEM;
}

/// An item starts with a `u32`, its [`tag`](item::tag).
pub mod item {
    use super::*;

    pub const SIZE: usize = size_of::<Item>();
    /// Where an integer or the first float is. Four floats can be read there.
    pub const SCALAR: usize = size_of::<u32>();
    pub const TEXT: usize = align_of::<Item>();

    pub const fn tag(ty: Type) -> i32 {
        match ty {
            Type::Integer => TYPE_INTEGER,
            Type::Float => TYPE_FLOAT,
            Type::String => TYPE_STRING,
            Type::Key => TYPE_KEY,
            Type::Vector => TYPE_VECTOR,
            Type::Rotation => TYPE_ROTATION,
            Type::List => TYPE_INVALID,
        }
    }
}

/// The meter's fields in the context, each an `i64`. `Meter` says what they mean.
pub mod meter {
    use super::*;

    const START: usize = offset_of!(Context, heap.meter);
    pub const LIVE: usize = START + Meter::LIVE;
    pub const BARE_ROOM: usize = START + Meter::BARE_ROOM;
    pub const UNCOUNTED: usize = START + Meter::UNCOUNTED;
    pub const ROOM_PAST_PEAK: usize = START + Meter::ROOM_PAST_PEAK;
    pub const SETTLED_LIVE: usize = START + Meter::SETTLED_LIVE;
}
