//! What text and lists have in common on the heap.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::offset_of;

/// Stands for the line that made a value, in a script that surveys itself; otherwise 0.
pub(crate) type Origin = u16;

/// The start of every heap value, string or list.
#[repr(C)]
pub(crate) struct Header {
    holders: Cell<u32>,
    pub shape: Shape,
    /// Whether `+` made the value; LSO's allocator leaves a hole behind such values.
    pub appended: Cell<bool>,
    pub origin: Cell<Origin>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Text,
    List,
}

/// As a type parameter, says that a heap value is text.
pub enum Text {}

/// As a type parameter, says that a heap value is a list.
pub enum List {}

impl Header {
    pub const HOLDERS: usize = offset_of!(Self, holders);

    pub const fn new(shape: Shape, holders: u32) -> Self {
        let holders = Cell::new(holders);
        Self { holders, shape, appended: Cell::new(false), origin: Cell::new(0) }
    }

    /// How many slots hold the value, and under Mono how many items of lists. It is charged while
    /// this is above zero.
    #[inline(always)]
    pub fn holders(&self) -> u32 {
        self.holders.get()
    }

    /// # Safety
    /// `holders` is how many holds there are, since releasing the last one frees the value.
    #[inline(always)]
    pub unsafe fn set_holders(&self, holders: u32) {
        self.holders.set(holders);
    }
}
