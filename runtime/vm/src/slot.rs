//! The unit of frames and of globals.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use lslvm_compiler::ir::{Constant, Ty};
use lslvm_compiler::{Rotation, Vector};

use crate::value::Header;

/// Eight untagged bytes; the IR's types say what they hold. A float is kept widened to a double,
/// so that arithmetic converts nothing. A vector or a rotation takes two slots.
#[derive(Clone, Copy)]
#[repr(C)]
pub union Slot {
    pub(crate) bits: u64,
    /// Text or a list; `None` reads as empty.
    pub(crate) reference: Option<NonNull<Header>>,
    /// The interpreter's links between frames.
    pub(crate) link: *const (),
}

impl Slot {
    /// Zero as a number, and empty as a reference.
    pub(crate) const EMPTY: Self = Self { bits: 0 };

    pub(crate) fn width(ty: Ty) -> usize {
        if matches!(ty, Ty::Vector | Ty::Rotation) { 2 } else { 1 }
    }

    /// The bits of the slots that hold a constant; `None` for text.
    pub(crate) fn bits_of(constant: Constant) -> Option<[u64; 2]> {
        let mut slots = [Self::EMPTY; 2];
        let at = slots.as_mut_ptr();
        // SAFETY: two slots hold any scalar, and all their bytes are initialised.
        unsafe {
            match constant {
                Constant::Int(number) => number.write(at),
                Constant::Float(number) => number.write(at),
                Constant::Vector(vector) => vector.write(at),
                Constant::Rotation(rotation) => rotation.write(at),
                Constant::Text(_) => return None,
            }
            Some(slots.map(|slot| slot.bits))
        }
    }
}

/// A value that lies in slots by itself, with nothing on the heap.
pub(crate) trait Scalar: Copy {
    const TY: Ty;

    /// # Safety
    /// `at` points to as many slots as the type is wide, and a value of the type is in them.
    unsafe fn read(at: *const Slot) -> Self;

    /// # Safety
    /// `at` points to as many writable slots as the type is wide.
    unsafe fn write(self, at: *mut Slot);
}

/// Implements [`Scalar`] for a type, given how it is stored and the conversions to and from that.
macro_rules! scalars {
    ($($type:ty: $ty:ident as $stored:ty, $load:expr, $store:expr;)*) => {$(
        impl Scalar for $type {
            const TY: Ty = Ty::$ty;

            #[inline(always)]
            unsafe fn read(at: *const Slot) -> Self {
                let load: fn($stored) -> Self = $load;
                // SAFETY: the slots hold this type, whose stored form fills them.
                load(unsafe { at.cast::<$stored>().read() })
            }

            #[inline(always)]
            unsafe fn write(self, at: *mut Slot) {
                let store: fn(Self) -> $stored = $store;
                // SAFETY: there are as many slots as the stored form fills, and it needs no more
                // than their alignment.
                unsafe { at.cast::<$stored>().write(store(self)) }
            }
        }
    )*};
}

/// An integer is the first four bytes of its slot.
impl Scalar for i32 {
    const TY: Ty = Ty::Int;

    #[inline(always)]
    unsafe fn read(at: *const Slot) -> Self {
        // SAFETY: the first four bytes have been written. Machine code leaves the others
        // uninitialised, so they are not read.
        unsafe { at.cast::<i32>().read() }
    }

    #[inline(always)]
    unsafe fn write(self, at: *mut Slot) {
        // The whole slot is written, because copying one that was written in part stalls the
        // processor.
        let bits = u64::from(self as u32) << if cfg!(target_endian = "big") { 32 } else { 0 };
        // SAFETY: `at` is one writable slot.
        unsafe { at.write(Slot { bits }) }
    }
}

impl Scalar for bool {
    const TY: Ty = Ty::Int;

    #[inline(always)]
    unsafe fn read(at: *const Slot) -> Self {
        // SAFETY: the slot holds an integer.
        unsafe { i32::read(at) != 0 }
    }

    #[inline(always)]
    unsafe fn write(self, at: *mut Slot) {
        // SAFETY: `at` is one writable slot.
        unsafe { i32::from(self).write(at) }
    }
}

scalars! {
    f32: Float as f64, |double| double as f32, f64::from;
    f64: Double as f64, |double| double, |double| double;
    Vector: Vector as [f32; 4],
        |[x, y, z, _]| Vector([x, y, z]), |Vector([x, y, z])| [x, y, z, 0.0];
    Rotation: Rotation as [f32; 4], Rotation, |rotation| rotation.0;
}
