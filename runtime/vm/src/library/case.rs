//! Upper and lower case. Mono maps one character to one, and knows fewer pairs than Unicode does.

use std::ops::RangeInclusive;

use crate::Str;
use crate::allowance::{Allowance, TooLarge};
use crate::routine::bindings;

/// The capitals in these ranges are paired with their small letters, as in Unicode.
#[rustfmt::skip]
const PAIRED: &[RangeInclusive<u32>] = &[
    // Latin
    0x41..=0x12E, 0x132..=0x1A4, 0x1A7..=0x1C4, 0x1C7..=0x1C7, 0x1CA..=0x1CA, 0x1CD..=0x1F1,
    0x1F4..=0x1F4, 0x1FA..=0x216, 0x1E00..=0x1E94, 0x1EA0..=0x1EF8,
    // Greek and Coptic
    0x386..=0x3AB, 0x3E2..=0x3EE, 0x1F08..=0x1F6F, 0x1FB8..=0x1FBB, 0x1FC8..=0x1FCB,
    0x1FD8..=0x1FFB,
    // Cyrillic and Armenian
    0x401..=0x40C, 0x40E..=0x480, 0x490..=0x4BE, 0x4C1..=0x4C3, 0x4C7..=0x4C7, 0x4CB..=0x4CB,
    0x4D0..=0x4EA, 0x4EE..=0x4F4, 0x4F8..=0x4F8, 0x531..=0x556,
    // Roman numerals, circled letters and full-width letters
    0x2160..=0x216F, 0x24B6..=0x24CF, 0xFF21..=0xFF3A,
];

/// Mono lowers these to the modern Georgian alphabet, and does not raise them again.
const GEORGIAN_CAPITALS: RangeInclusive<char> = 'Ⴀ'..='Ⴥ';
const TO_MODERN_GEORGIAN: u32 = 'ა' as u32 - 'Ⴀ' as u32;

const TO_SMALL_CYRILLIC: u32 = 'а' as u32 - 'А' as u32;

const STEPS_PER_LOOKUP: usize = 16;

/// `text` in small letters.
fn to_lower(allowance: &Allowance, text: &Str) -> Result<Str, TooLarge> {
    convert(allowance, text, str::make_ascii_lowercase, lower)
}

/// `text` in capitals.
fn to_upper(allowance: &Allowance, text: &Str) -> Result<Str, TooLarge> {
    convert(allowance, text, str::make_ascii_uppercase, upper)
}

#[inline(always)]
fn convert(
    allowance: &Allowance,
    text: &Str,
    in_ascii: impl Fn(&mut str),
    mapping: impl Fn(char) -> char,
) -> Result<Str, TooLarge> {
    let converted = if text.is_ascii() {
        text.with_ascii_case(in_ascii)
    } else {
        allowance.spend(text.len() * STEPS_PER_LOOKUP);
        let mut converted = String::with_capacity(text.len());
        converted.extend(text.chars().map(mapping));
        converted.into()
    };
    allowance.allow_text(converted.len()).map(|()| converted)
}

/// The commonest letters need no tables.
#[inline]
fn lower(letter: char) -> char {
    match letter {
        '\0'..='\x7F' => letter.to_ascii_lowercase(),
        'А'..='Я' => char::from_u32(u32::from(letter) + TO_SMALL_CYRILLIC).unwrap_or(letter),
        'а'..='я' => letter,
        _ => look_up_lower(letter),
    }
}

#[inline]
fn upper(letter: char) -> char {
    match letter {
        '\0'..='\x7F' => letter.to_ascii_uppercase(),
        'А'..='Я' => letter,
        'а'..='я' => char::from_u32(u32::from(letter) - TO_SMALL_CYRILLIC).unwrap_or(letter),
        _ => look_up_upper(letter),
    }
}

fn look_up_lower(letter: char) -> char {
    if PAIRED.iter().any(|range| range.contains(&letter.into())) {
        letter.to_lowercase().next().unwrap_or(letter)
    } else if GEORGIAN_CAPITALS.contains(&letter) {
        char::from_u32(u32::from(letter) + TO_MODERN_GEORGIAN).unwrap_or(letter)
    } else {
        letter
    }
}

fn look_up_upper(letter: char) -> char {
    let capital = letter.to_uppercase().next().unwrap_or(letter);
    if look_up_lower(capital) == letter || letter == 'ς' { capital } else { letter }
}

bindings! {
    llToLower => to_lower,
    llToUpper => to_upper,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::allowance;

    #[test]
    fn the_common_letters_map_as_the_tables_say() {
        for letter in '\0'..'\u{500}' {
            assert_eq!(
                [lower(letter), upper(letter)],
                [look_up_lower(letter), look_up_upper(letter)]
            );
        }
    }

    #[test]
    fn maps_as_on_the_grid() {
        assert_eq!(to_upper(&allowance(), &"aäßéÿǅ".into()).unwrap().as_str(), "AÄßÉŸǅ");
        assert_eq!(to_lower(&allowance(), &"AÄÉŸǅİ".into()).unwrap().as_str(), "aäéÿǅİ");
    }
}
