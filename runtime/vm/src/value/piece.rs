//! Borrowed text whose characters have been counted.

/// It is what a [`Str`](super::Str) is made of and lends, so that nothing is counted twice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Piece<'a> {
    pub text: &'a str,
    pub chars: u32,
    pub utf16_units: u32,
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub fn ascii(text: &'a str) -> Self {
        debug_assert!(text.is_ascii());
        Self { text, chars: text.len() as u32, utf16_units: text.len() as u32 }
    }

    #[inline]
    pub fn counted(text: &'a str) -> Self {
        if text.is_ascii() {
            return Self::ascii(text);
        }
        Self::of_chars(text, text.chars().count())
    }

    #[inline(always)]
    pub fn of_char(character: char, room: &'a mut [u8; 4]) -> Self {
        let utf16_units = character.len_utf16() as u32;
        Self { text: character.encode_utf8(room), chars: 1, utf16_units }
    }

    /// Text that is known to have so many characters.
    #[inline]
    pub fn of_chars(text: &'a str, chars: usize) -> Self {
        let surrogate_pairs = text.bytes().filter(|&byte| byte >= 0xF0).count();
        Self { text, chars: chars as u32, utf16_units: (chars + surrogate_pairs) as u32 }
    }

    #[inline(always)]
    pub fn is_ascii(self) -> bool {
        self.chars as usize == self.text.len()
    }

    /// How many characters start before this offset.
    #[inline]
    pub fn chars_before(self, offset: usize) -> usize {
        let (words, rest) = self.text.as_bytes()[..offset].as_chunks();
        let in_words: usize = words.iter().map(|&word| starts_among(word)).sum();
        in_words + rest.iter().filter(|&&byte| is_start(byte)).count()
    }

    #[inline(always)]
    pub fn equals(self, other: Piece<'_>) -> bool {
        // Texts of one length mostly differ at one end or the other, and comparing is a call.
        let (a, b) = (self.text.as_bytes(), other.text.as_bytes());
        a.len() == b.len()
            && a.last() == b.last()
            && a.first() == b.first()
            && (a.len() <= 2 || a == b)
    }
}

/// The offset of the character after the one at `offset`.
#[inline(always)]
pub(super) fn next_start(text: &str, offset: usize) -> usize {
    offset + text.as_bytes()[offset].leading_ones().max(1) as usize
}

/// The offset of the character that is `count` characters after the one at `offset`.
#[inline]
pub(super) fn skip_forward(text: &str, mut offset: usize, mut count: usize) -> usize {
    let bytes = text.as_bytes();
    while count >= 8
        && let Some(&word) = bytes[offset..].first_chunk()
    {
        (offset, count) = (offset + 8, count - starts_among(word));
    }
    while let Some(&byte) = bytes.get(offset)
        && (count > 0 || !is_start(byte))
    {
        (offset, count) = (offset + 1, count - usize::from(is_start(byte)));
    }
    offset
}

/// The offset of the character that is `count` characters before the one at `offset`.
#[inline]
pub(super) fn skip_back(text: &str, mut offset: usize, mut count: usize) -> usize {
    let bytes = text.as_bytes();
    while count > 8
        && let Some(&word) = bytes[..offset].last_chunk()
    {
        (offset, count) = (offset - 8, count - starts_among(word));
    }
    while count > 0 {
        (offset, count) = (offset - 1, count - usize::from(is_start(bytes[offset - 1])));
    }
    offset
}

#[inline(always)]
fn is_start(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// How many of eight bytes start a character.
#[inline(always)]
fn starts_among(bytes: [u8; 8]) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let word = u64::from_ne_bytes(bytes);
    (((!word >> 7 | word >> 6) & ONES).wrapping_mul(ONES) >> 56) as usize
}
