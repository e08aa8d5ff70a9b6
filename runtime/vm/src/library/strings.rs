//! Cutting, searching and editing text. Indices count code points.

use memchr::memmem;

use super::span::{self, Span};
use crate::allowance::{Allowance, TooLarge};
use crate::routine::bindings;
use crate::value::{Piece, Str, parse, search};

const STRING_TRIM_HEAD: i32 = 1;
const STRING_TRIM_TAIL: i32 = 2;

/// The number of characters.
fn string_length(text: &Str) -> i32 {
    text.char_count() as i32
}

/// The characters from `start` to `end`, both included; an inverted range keeps the two ends.
fn get_sub_string(allowance: &Allowance, text: &Str, start: i32, end: i32) -> Str {
    select(allowance, text, Span::new(start, end, text.char_count()))
}

/// The characters that `llGetSubString` would leave out.
fn delete_sub_string(allowance: &Allowance, text: &Str, start: i32, end: i32) -> Str {
    select(allowance, text, Span::new(start, end, text.char_count()).complement())
}

/// `text` with `insertion` before the character at `index`. Negative indices mean the start.
fn insert_string(allowance: &Allowance, text: &Str, index: i32, insertion: &str) -> Str {
    let index = span::boundary(index.into(), text.char_count());
    let (head, tail) = text.split_at(byte_offset(allowance, text, index));
    Str::concat(&[head, insertion, tail])
}

/// The index of the first `pattern` in `text`, or -1. An empty pattern is at 0.
fn sub_string_index(allowance: &Allowance, text: &Str, pattern: &str) -> i32 {
    index_of(allowance, text.piece(), pattern)
}

#[inline(always)]
pub fn index_of(allowance: &Allowance, text: Piece<'_>, pattern: &str) -> i32 {
    let found = search::find(text.text.as_bytes(), pattern.as_bytes());
    allowance.spend(found.unwrap_or(text.text.len()) + pattern.len());
    match found {
        Some(offset) if text.is_ascii() => offset as i32,
        Some(offset) => text.chars_before(offset) as i32,
        None => -1,
    }
}

/// `text` with the first `count` occurrences of `pattern` replaced: the last ones if `count` is
/// negative, and all if it is 0. An empty pattern occurs nowhere.
fn replace_sub_string(
    allowance: &Allowance,
    text: &Str,
    pattern: &str,
    replacement: &str,
    count: i32,
) -> Result<Str, TooLarge> {
    if pattern.is_empty() {
        return Ok(text.clone());
    }
    let limit = if count == 0 { usize::MAX } else { count.unsigned_abs() as usize };
    let mut offsets: Vec<usize>;
    if count < 0 {
        offsets = memmem::rfind_iter(text.as_bytes(), pattern).take(limit).collect();
        offsets.reverse();
    } else {
        offsets = memmem::find_iter(text.as_bytes(), pattern).take(limit).collect();
    }
    allowance.spend(text.len() + pattern.len() + offsets.len() * 8);
    if offsets.is_empty() {
        return Ok(text.clone());
    }
    let kept = text.len() - offsets.len() * pattern.len();
    let length = kept.saturating_add(offsets.len().saturating_mul(replacement.len()));
    allowance.allow_text(length)?;
    let mut replaced = String::with_capacity(length);
    let mut copied = 0;
    for offset in offsets {
        replaced.extend([&text[copied..offset], replacement]);
        copied = offset + pattern.len();
    }
    replaced.push_str(&text[copied..]);
    Ok(replaced.into())
}

/// `text` without ASCII white space at the ends that `ends` names.
fn string_trim(allowance: &Allowance, text: &Str, ends: i32) -> Str {
    let mut trimmed = text.as_str();
    if ends & STRING_TRIM_HEAD != 0 {
        trimmed = parse::trim_start(trimmed);
    }
    if ends & STRING_TRIM_TAIL != 0 {
        trimmed = parse::trim_end(trimmed);
    }
    allowance.spend(text.len() - trimmed.len());
    if trimmed.len() == text.len() { text.clone() } else { trimmed.into() }
}

/// The character with code point `code`: nothing for 0, and U+FFFD if there is none.
fn character(code: i32) -> Str {
    match char::from_u32(code.cast_unsigned()) {
        Some('\0') => Str::default(),
        Some('\u{FFFE}' | '\u{FFFF}') | None => "\u{FFFD}".into(),
        Some(character) => character.into(),
    }
}

/// The code point of the character at `index`, or 0 if there is none.
fn ord(allowance: &Allowance, text: &Str, index: i32) -> i32 {
    span::position(index, text.char_count())
        .and_then(|index| text[byte_offset(allowance, text, index)..].chars().next())
        .map_or(0, |character| character as i32)
}

#[inline(always)]
fn select(allowance: &Allowance, text: &Str, Span { middle, inverted }: Span) -> Str {
    pay_for_seeking(allowance, text, middle.start);
    pay_for_seeking(allowance, text, middle.end);
    let length = text.char_count();
    match inverted {
        true if middle.is_empty() => text.clone(),
        true => Str::join(&[text.chars_at(0..middle.start), text.chars_at(middle.end..length)]),
        false if middle.len() == length => text.clone(),
        false => Str::join(&[text.chars_at(middle)]),
    }
}

/// Where the character at `index` starts. `index` is at most the number of characters.
#[inline(always)]
fn byte_offset(allowance: &Allowance, text: &Str, index: usize) -> usize {
    pay_for_seeking(allowance, text, index);
    text.offset_of_char(index)
}

#[inline(always)]
fn pay_for_seeking(allowance: &Allowance, text: &Str, index: usize) {
    allowance.spend(seeking_steps(text, index));
}

/// The price of finding a character is that of walking from the start, however it is really found.
#[inline(always)]
pub fn seeking_steps(text: &Str, index: usize) -> usize {
    if text.is_ascii() || index == text.char_count() { 0 } else { index }
}

bindings! {
    llStringLength => string_length,
    llGetSubString => get_sub_string,
    llDeleteSubString => delete_sub_string,
    llInsertString => insert_string,
    llSubStringIndex => sub_string_index,
    llReplaceSubString => replace_sub_string,
    llStringTrim => string_trim,
    llChar => character,
    llOrd => ord,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::allowance;

    #[test]
    fn extreme_indices_lie_outside_the_text() {
        let text = Str::from("a😀b");
        assert_eq!(get_sub_string(&allowance(), &text, i32::MIN, i32::MAX), text);
        assert_eq!(get_sub_string(&allowance(), &text, i32::MAX, i32::MIN).as_str(), "");
        assert_eq!(ord(&allowance(), &text, i32::MIN), 0);
    }

    #[test]
    fn overlapping_occurrences_are_taken_from_the_end_that_count_names() {
        let replace =
            |count| replace_sub_string(&allowance(), &"aaa-b-aaa".into(), "aa", "y", count);
        assert_eq!(replace(0), Ok("ya-b-ya".into()));
        assert_eq!(replace(-1), Ok("aaa-b-ay".into()));
    }

    #[test]
    fn a_huge_replacement_is_refused_before_it_is_built() {
        let text = Str::from("x".repeat(10_000));
        let replaced = replace_sub_string(&allowance(), &text, "x", &text, 0);
        assert_eq!(replaced, Err(TooLarge(100_000_000)));
    }

    #[test]
    fn a_fruitless_search_costs_fuel() {
        let allowance = allowance();
        assert_eq!(sub_string_index(&allowance, &"x".repeat(10_000).into(), "y"), -1);
        assert!(allowance.take_fuel() > 100);
    }
}
