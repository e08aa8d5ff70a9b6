//! Text as values: the casts from `string`. Each reads a prefix, and none can fail.

use lslvm_compiler::{Rotation, Vector};
use uuid::Uuid;

use super::format::POWERS_OF_TEN;

/// `(integer)` of a string. Sizes that fit 32 bits wrap, and larger ones give -1.
pub fn integer(text: &str) -> i32 {
    let (negative, size) = match strip_hex_prefix(text) {
        Some(digits) => (false, leading_number(digits, 16)),
        None => {
            let (negative, digits) = strip_sign(trim_start(text));
            (negative, leading_number(digits, 10))
        }
    };
    match size {
        Some(size) if negative => size.wrapping_neg().cast_signed(),
        Some(size) => size.cast_signed(),
        None => -1,
    }
}

/// `(float)` of a string: what C's `strtod` reads, or 0.0.
pub fn float(text: &str) -> f32 {
    leading_float(text).map_or(0.0, |(value, _)| value)
}

/// `(vector)` of a string, or `ZERO_VECTOR`.
pub fn vector(text: &str) -> Vector {
    components(text).map_or(Vector::ZERO, Vector)
}

/// `(rotation)` of a string, or `ZERO_ROTATION`.
pub fn rotation(text: &str) -> Rotation {
    components(text).map_or(Rotation::IDENTITY, Rotation)
}

/// A key's truth as a condition: it is a UUID with its four dashes, and not all zeros.
pub fn is_valid_key(text: &str) -> bool {
    text.len() == uuid::fmt::Hyphenated::LENGTH
        && Uuid::try_parse(text).is_ok_and(|uuid| !uuid.is_nil())
}

/// Drops leading white space, which for LSL is that of C's `isspace`.
#[inline]
pub fn trim_start(text: &str) -> &str {
    &text[text.bytes().take_while(is_space).count()..]
}

/// Drops trailing white space.
#[inline]
pub fn trim_end(text: &str) -> &str {
    &text[..text.len() - text.bytes().rev().take_while(is_space).count()]
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn components<const N: usize>(mut text: &str) -> Option<[f32; N]> {
    let mut components = [0.0; N];
    let mut before = '<';
    for component in &mut components {
        (*component, text) = leading_float(text.strip_prefix(before)?)?;
        before = ',';
    }
    // Components are read as by `scanf`, which cannot back out of a half-spelled `infinity`.
    let cut_short = components[N - 1].is_infinite() && text.starts_with(['i', 'I']);
    (!cut_short).then_some(components)
}

/// The float that `text` starts with, and what follows it.
fn leading_float(text: &str) -> Option<(f32, &str)> {
    let (negative, text) = strip_sign(trim_start(text));
    let (size, rest) = plain_float(text).or_else(|| any_float(text))?;
    Some((if negative { -size } else { size } as f32, rest))
}

/// Reads a dozen or so digits, with at most a point among them. They and the power of ten are
/// exact in an `f64`, so the one division rounds as `strtod` does.
#[inline(always)]
fn plain_float(text: &str) -> Option<(f64, &str)> {
    let (mut units, mut length, mut point) = (0_u64, 0, None);
    for byte in text.bytes() {
        match byte {
            _ if length == POWERS_OF_TEN.len() - 1 => return None,
            b'0'..=b'9' => units = units * 10 + u64::from(byte - b'0'),
            b'.' if point.is_none() => point = Some(length),
            b'e' | b'E' | b'x' | b'X' => return None,
            _ => break,
        }
        length += 1;
    }
    let decimals = point.map_or(0, |point| length - point - 1);
    let has_digit = length > usize::from(point.is_some());
    has_digit
        .then(|| (units as i64 as f64 / POWERS_OF_TEN[decimals] as i64 as f64, &text[length..]))
}

#[inline(never)]
fn any_float(text: &str) -> Option<(f64, &str)> {
    hex_float(text).or_else(|| decimal_float(text)).or_else(|| word(text))
}

fn decimal_float(text: &str) -> Option<(f64, &str)> {
    let (_, _, rest) = split_mantissa(text, 10)?;
    let (_, rest) = split_exponent(rest, ['e', 'E']);
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

fn hex_float(text: &str) -> Option<(f64, &str)> {
    let (whole, fraction, rest) = split_mantissa(strip_hex_prefix(text)?, 16)?;
    let (exponent, rest) = split_exponent(rest, ['p', 'P']);
    let mut exponent = exponent - 4 * fraction.len() as i64;
    let mut mantissa = 0_u64;
    for digit in whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16)) {
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | u64::from(digit);
        } else {
            // Digits past the precision only decide which way a tie rounds.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    Some((libm::scalbn(mantissa as f64, exponent.clamp(-2000, 2000) as i32), rest))
}

fn word(text: &str) -> Option<(f64, &str)> {
    let words = [("infinity", f64::INFINITY), ("inf", f64::INFINITY), ("nan", f64::NAN)];
    words.into_iter().find_map(|(word, value)| {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some((value, rest))
    })
}

/// The digits before the point, those after it, and the rest; nothing if there is no digit.
fn split_mantissa(text: &str, radix: u32) -> Option<(&str, &str, &str)> {
    let (whole, rest) = split_digits(text, radix);
    let (fraction, rest) =
        rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, radix));
    (!whole.is_empty() || !fraction.is_empty()).then_some((whole, fraction, rest))
}

/// The exponent and the rest. A marker without digits is part of the rest.
fn split_exponent(text: &str, markers: [char; 2]) -> (i64, &str) {
    let (negative, unsigned) = strip_sign(text.strip_prefix(markers).unwrap_or_default());
    let (digits, rest) = split_digits(unsigned, 10);
    if digits.is_empty() {
        return (0, text);
    }
    let size = i64::from(leading_number(digits, 10).unwrap_or(u32::MAX));
    (if negative { -size } else { size }, rest)
}

/// The leading digits, and the rest.
#[inline]
pub fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

/// The value of the leading digits, unless it overflows.
#[inline]
fn leading_number(text: &str, radix: u32) -> Option<u32> {
    text.bytes()
        .map_while(|byte| char::from(byte).to_digit(radix))
        .try_fold(0_u32, |number, digit| number.checked_mul(radix)?.checked_add(digit))
}

#[inline]
fn strip_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

#[inline]
fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix('0')?.strip_prefix(['x', 'X'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_read_as_on_the_grid() {
        for (text, expected) in [
            ("+-5", 0),
            ("-2147483649", i32::MAX),
            ("4294967296", -1),
            ("0x100000000", -1),
            ("0x", 0),
            ("０７", 0),
        ] {
            assert_eq!(integer(text), expected, "{text}");
        }
    }

    #[test]
    fn floats_read_as_by_strtod() {
        for (text, expected) in [
            ("1e", 1.0),
            ("-.5e1", -5.0),
            ("0x.8p", 0.5),
            ("0xg", 0.0),
            ("0x100000000000000000p-68", 1.0),
            ("0x1p99999999999", f32::INFINITY),
            ("1e-99999999999", 0.0),
            ("iné", 0.0),
        ] {
            assert_eq!(float(text), expected, "{text}");
        }
    }

    #[test]
    fn the_short_path_reads_what_the_general_one_does() {
        let random = crate::random::Random::new(1);
        let mut taken = 0;
        for _ in 0..20_000 {
            let character = |_| char::from(b"0123456789012345678900..ex, "[random.below(28)]);
            let text: String = (0..random.below(17)).map(character).collect();
            if let Some(read) = plain_float(&text) {
                assert_eq!(Some(read), any_float(&text), "{text}");
                taken += 1;
            }
        }
        assert!(taken > 5000);
    }

    #[test]
    fn only_the_dashed_form_is_a_key() {
        assert!(is_valid_key("AAAAAAAA-0000-0000-0000-000000000001"));
        assert!(!is_valid_key("00000000000000000000000000000001"));
        assert!(!is_valid_key("00000000-0000-0000-0000-000000000000"));
    }
}
