//! Splitting text into lists, and joining lists into text.

use crate::allowance::{Allowance, TooLarge};
use crate::routine::bindings;
use crate::value::format::{self, Style};
use crate::value::{Item, Str};

/// Only this many separators, and this many spacers, are looked at.
const MOST_DELIMITERS: usize = 8;

/// Each field is a new string, beyond the item that holds it.
const STEPS_PER_FIELD: usize = 4;

/// The items with `separator` between them.
fn dump_list_to_string(
    allowance: &Allowance,
    list: &[Item],
    separator: &str,
) -> Result<Str, TooLarge> {
    format::join(allowance, list, separator, Style::Dump)
}

/// The items with a comma and a space between them. Nothing is quoted.
fn list_to_csv(allowance: &Allowance, list: &[Item]) -> Result<Str, TooLarge> {
    format::join(allowance, list, ", ", Style::Exact)
}

/// The strings between the commas outside `<` and `>`, each less one leading space.
fn csv_to_list(allowance: &Allowance, text: &str) -> Vec<Item> {
    let field = |field: &str| Item::String(field.strip_prefix(' ').unwrap_or(field).into());
    let mut fields = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => {
                fields.push(field(&text[start..offset]));
                start = offset + 1;
            }
            _ => {}
        }
    }
    fields.push(field(&text[start..]));
    allowance.spend(fields.len() * STEPS_PER_FIELD);
    fields
}

/// The non-empty strings between separators, which are dropped, and spacers, which are kept.
/// Where several start at one place, the first separator wins, or else the first spacer.
fn parse_string_to_list(
    allowance: &Allowance,
    text: &Str,
    separators: &[Item],
    spacers: &[Item],
) -> Vec<Item> {
    split(allowance, text, separators, spacers, false)
}

/// As `llParseString2List`, with the empty strings kept.
fn parse_string_keep_nulls(
    allowance: &Allowance,
    text: &Str,
    separators: &[Item],
    spacers: &[Item],
) -> Vec<Item> {
    split(allowance, text, separators, spacers, true)
}

fn split(
    allowance: &Allowance,
    text: &Str,
    separators: &[Item],
    spacers: &[Item],
    keep_empty: bool,
) -> Vec<Item> {
    let mut opens_delimiter = [false; 256];
    for delimiter in delimiters(separators).chain(delimiters(spacers)) {
        opens_delimiter[usize::from(delimiter.as_bytes()[0])] = true;
    }
    let bytes = text.as_bytes();
    let mut pieces = Vec::new();
    let (mut start, mut offset, mut steps) = (0, 0, text.len());
    while let Some(gap) = bytes[offset..].iter().position(|&byte| opens_delimiter[byte as usize]) {
        offset += gap;
        let mut is_here = |delimiter: &&Str| {
            steps += 1 + delimiter.len() / 16;
            let wanted = delimiter.as_bytes();
            wanted[0] == bytes[offset] && (wanted.len() == 1 || bytes[offset..].starts_with(wanted))
        };
        let separator = delimiters(separators).find(&mut is_here);
        let Some(delimiter) = separator.or_else(|| delimiters(spacers).find(is_here)) else {
            offset += 1;
            continue;
        };
        if keep_empty || start < offset {
            pieces.push(Item::String(text.part(start..offset)));
        }
        if separator.is_none() {
            pieces.push(Item::String(delimiter.clone()));
        }
        offset += delimiter.len();
        start = offset;
    }
    if keep_empty || start < text.len() {
        pieces.push(Item::String(text.part(start..text.len())));
    }
    allowance.spend(steps);
    pieces
}

/// The usable delimiters. Empty strings and other types are skipped, but count towards the limit.
#[inline]
fn delimiters(list: &[Item]) -> impl Iterator<Item = &Str> {
    list.iter().take(MOST_DELIMITERS).filter_map(|item| match item {
        Item::String(text) if !text.is_empty() => Some(text),
        _ => None,
    })
}

bindings! {
    llDumpList2String => dump_list_to_string,
    llList2CSV => list_to_csv,
    llCSV2List => csv_to_list,
    llParseString2List => parse_string_to_list,
    llParseStringKeepNulls => parse_string_keep_nulls,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::{allowance, list};

    #[test]
    fn delimiters_must_be_strings_and_match_whole_characters() {
        assert_eq!(parse_string_to_list(&allowance(), &"a1b".into(), &list("1"), &[]), list("a1b"));
        assert_eq!(
            parse_string_to_list(&allowance(), &"èéê".into(), &[], &list("é")),
            list("è é ê")
        );
    }

    #[test]
    fn a_long_separator_counts_against_the_budget() {
        let dumped = dump_list_to_string(&allowance(), &list("1 2 3 4"), &"-".repeat(30_000));
        assert_eq!(dumped, Err(TooLarge(90_004)));
    }
}
