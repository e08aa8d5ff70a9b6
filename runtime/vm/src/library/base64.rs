//! Base64, and the functions that XOR it. Decoding stops at the first character outside the
//! alphabet, and needs no padding.

use ::base64::Engine;
use ::base64::alphabet::STANDARD;
use ::base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::allowance::Allowance;
use crate::routine::bindings;

const ENGINE: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// A character that is not ASCII is checked by itself.
const STEPS_PER_SEQUENCE: usize = 16;

/// The UTF-8 of `text` in Base64.
fn string_to_base64(text: &str) -> String {
    encode(text.as_bytes())
}

/// The text that `base64` encodes. Most control characters and broken UTF-8 become `?`.
fn base64_to_string(allowance: &Allowance, base64: &str) -> String {
    allowance.spend(base64.len());
    let bytes = decode(base64);
    // Looking at every byte, with no early end, lets the compiler look at many at once.
    if bytes.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte)) {
        return String::from_utf8(bytes).expect("ASCII is UTF-8");
    }
    let mut rest = bytes.strip_suffix(b"\0").unwrap_or(&bytes);
    let mut text = String::with_capacity(rest.len());
    let mut sequences = 0;
    while let [first, ..] = *rest {
        let length = match first {
            b'\t' | b'\n' | 0x0F | 0x1F..=0x7F => {
                text.push(first.into());
                1
            }
            0xC0..=0xFD => {
                sequences += 1;
                push_sequence(&mut text, rest)
            }
            _ => {
                text.push('?');
                1
            }
        };
        rest = &rest[length..];
    }
    allowance.spend(sequences * STEPS_PER_SEQUENCE);
    text
}

/// Appends the multi-byte character that `bytes` starts with, and says how many bytes it took.
///
/// Second Life checks twice. A short or overlong sequence fails the first check and becomes one
/// `?`; one that is well formed but no character fails the second, and becomes a `?` a byte.
fn push_sequence(text: &mut String, bytes: &[u8]) -> usize {
    let announced = bytes[0].leading_ones() as usize;
    let continuations = bytes[1..].iter().take(announced - 1).take_while(|&&byte| byte >> 6 == 2);
    let sequence = &bytes[..1 + continuations.count()];
    let overlong = matches!(
        sequence,
        [0xC0 | 0xC1, ..]
            | [0xE0, ..0xA0, ..]
            | [0xF0, ..0x90, ..]
            | [0xF8, ..0x88, ..]
            | [0xFC, ..0x84, ..]
    );
    match str::from_utf8(sequence) {
        _ if overlong || sequence.len() < announced => text.push('?'),
        Ok(character) if character != "\u{FFFE}" => text.push_str(character),
        _ => text.extend(sequence.iter().map(|_| '?')),
    }
    sequence.len()
}

/// The four bytes of `value`, most significant first, in Base64.
fn integer_to_base64(value: i32) -> String {
    encode(&value.to_be_bytes())
}

/// The integer in the first four bytes, missing ones being zero; 0 for over eight characters.
fn base64_to_integer(base64: &str) -> i32 {
    if base64.chars().nth(8).is_some() {
        return 0;
    }
    let bytes = decode(base64);
    i32::from_be_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)))
}

/// The bytes of `data` XORed with those of `key`, repeated as needed.
fn xor_base64(allowance: &Allowance, data: &str, key: &str) -> String {
    xor_bytes(allowance, data, key, <[u8]>::len)
}

/// As `llXorBase64`, except that the key ends at its first zero byte after the first.
fn xor_base64_strings_correct(allowance: &Allowance, data: &str, key: &str) -> String {
    xor_bytes(allowance, data, key, |key| {
        (1..key.len()).find(|&at| key[at] == 0).unwrap_or(key.len())
    })
}

fn xor_bytes(
    allowance: &Allowance,
    data: &str,
    key: &str,
    period: impl Fn(&[u8]) -> usize,
) -> String {
    if key.is_empty() {
        return data.to_owned();
    }
    allowance.spend(2 * (data.len() + key.len()));
    let (mut data, key) = (decode(data), decode(key));
    let key = &key[..period(&key)];
    for chunk in data.chunks_mut(key.len().max(1)) {
        chunk.iter_mut().zip(key).for_each(|(byte, mask)| *byte ^= mask);
    }
    encode(&data)
}

/// The digits of `data` XORed with those of `key`, which starts again at its first non-digit.
/// A non-digit of `data` becomes `=`.
fn xor_base64_strings(allowance: &Allowance, data: &str, key: &str) -> String {
    allowance.spend(2 * (data.len() + key.len()));
    let mut masks: Vec<Option<u8>> = key.chars().map(digit_value).collect();
    let Some(first) = masks.first_mut() else {
        return data.to_owned();
    };
    // A key that opens with a non-digit has it read as -2 (`=`) or -1, of which six bits remain.
    let first = *first.get_or_insert(if key.starts_with('=') { 62 } else { 63 });
    let mut next = 0;
    let xor = |digit| {
        let mask = masks[next];
        next = (next + 1) % masks.len();
        let Some(value) = digit_value(digit) else {
            return '=';
        };
        if mask.is_none() {
            next = 1;
        }
        STANDARD.as_str().as_bytes()[usize::from(value ^ mask.unwrap_or(first))].into()
    };
    data.chars().map(xor).collect()
}

pub fn encode(bytes: &[u8]) -> String {
    ENGINE.encode(bytes)
}

/// The bytes that the leading digits of `base64` encode.
pub fn decode(base64: &str) -> Vec<u8> {
    // Most Base64 is valid, and needs no search for the end of its digits.
    if let Ok(bytes) = ENGINE.decode(base64.trim_end_matches('=')) {
        return bytes;
    }
    let digits = base64.bytes().map_while(|byte| digit_value(byte.into())).count();
    // A last digit that is alone in its group holds no whole byte.
    ENGINE.decode(&base64[..digits - usize::from(digits % 4 == 1)]).unwrap_or_default()
}

#[inline]
fn digit_value(digit: char) -> Option<u8> {
    match digit {
        'A'..='Z' => Some(digit as u8 - b'A'),
        'a'..='z' => Some(digit as u8 - b'a' + 26),
        '0'..='9' => Some(digit as u8 - b'0' + 52),
        '+' => Some(62),
        '/' => Some(63),
        _ => None,
    }
}

bindings! {
    llStringToBase64 => string_to_base64,
    llBase64ToString => base64_to_string,
    llIntegerToBase64 => integer_to_base64,
    llBase64ToInteger => base64_to_integer,
    llXorBase64 => xor_base64,
    llXorBase64StringsCorrect => xor_base64_strings_correct,
    llXorBase64Strings => xor_base64_strings,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::allowance;

    #[test]
    fn broken_input_decodes_as_on_the_grid() {
        for (base64, text) in [("/w==", "?"), ("a!b", ""), ("YWJjZA", "abcd"), ("YQBi", "a?b")] {
            assert_eq!(base64_to_string(&allowance(), base64), text);
        }
        assert_eq!(base64_to_integer("AQ=="), 16_777_216);
    }
}
