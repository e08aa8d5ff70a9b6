//! The parts of shortcuts that machine code leaves to Rust. They take their arguments in registers.

use crate::Str;
use crate::allowance::Allowance;
use crate::backend::{Context, Slot};
use crate::library::strings;
use crate::value::Piece;

/// `llSubStringIndex`. Gives the index in the low half, and the fuel that it costs in the high.
///
/// # Safety
/// Both are UTF-8 of the given lengths, and the text has so many characters.
pub unsafe extern "C" fn index_of(
    text: *const u8,
    length: usize,
    chars: usize,
    pattern: *const u8,
    pattern_length: usize,
) -> u64 {
    // SAFETY: as above.
    let [text, pattern] =
        [(text, length), (pattern, pattern_length)].map(|(start, length)| unsafe {
            str::from_utf8_unchecked(std::slice::from_raw_parts(start, length))
        });
    let (text, allowance) =
        (Piece { text, chars: chars as u32, utf16_units: 0 }, Allowance::new(0));
    let index = strings::index_of(&allowance, text, pattern);
    allowance.take_fuel() << 32 | u64::from(index.cast_unsigned())
}

/// Puts a new text of one ASCII character in a slot. The meter is known to have room for it.
///
/// # Safety
/// `context` is the running instance's, and `slot` is a valid text slot.
pub unsafe extern "C" fn store_character(context: *mut Context, slot: *mut Slot, code: usize) {
    // SAFETY: no routine is running that could borrow the slot or the heap.
    unsafe {
        let text = Str::from(char::from(code as u8 & 0x7F));
        let heap = &mut (*context).heap;
        let value = heap.add_holder(text);
        heap.replace(slot, Some(value));
    }
}
