//! Splitting text into lists, and joining lists into text.

use crate::allowance::{Allowance, TooLarge};
use crate::routine::bindings;
use crate::value::format::{self, Style};
use crate::value::scan::{self, Block, Mask};
use crate::value::{Item, Str};

/// Only this many separators, and this many spacers, are looked at.
const MOST_DELIMITERS: usize = 8;

/// Each field is a new string, beyond the item that holds it.
const STEPS_PER_FIELD: usize = 4;

/// Most texts that are split have no more pieces than this.
const USUAL_PIECES: usize = 8;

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
    let is_ascii = scan::is_ascii(text);
    let field = |field: &str| {
        let field = field.strip_prefix(' ').unwrap_or(field);
        Item::String(if is_ascii { Str::from_ascii(field) } else { field.into() })
    };
    let mut fields = Vec::with_capacity(USUAL_PIECES);
    let (mut start, mut depth) = (0, 0_usize);
    for offset in scan::offsets(text, |block| block.any_of(*b"<>,")) {
        match text.as_bytes()[offset] {
            b'<' => depth += 1,
            b'>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => {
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
    if let ([Item::String(only)], []) = (separators, spacers)
        && let &[byte] = only.as_bytes()
    {
        // This is by far the commonest case, and needs no walk through the lists.
        let at_candidate = |_: &[u8], steps: &mut usize| {
            *steps += 1;
            Some(Delimiter::Separator(1))
        };
        return split_at(allowance, text, keep_empty, |block| block.any_of([byte]), at_candidate);
    }
    let (mut first_bytes, mut count) = ([0; 2 * MOST_DELIMITERS], 0);
    delimiters(separators).chain(delimiters(spacers)).for_each(|delimiter| {
        first_bytes[count] = delimiter.as_bytes()[0];
        count += 1;
    });
    let candidates = |block: Block| {
        first_bytes[..count].iter().fold(0, |mask, &byte| mask | block.any_of([byte]))
    };
    split_at(allowance, text, keep_empty, candidates, |rest, steps| {
        let mut is_here = |delimiter: &&Str| {
            *steps += 1 + delimiter.len() / 16;
            let wanted = delimiter.as_bytes();
            wanted[0] == rest[0] && (wanted.len() == 1 || rest.starts_with(wanted))
        };
        let separator = delimiters(separators).find(&mut is_here);
        let separator = separator.map(|found| Delimiter::Separator(found.len()));
        separator.or_else(|| delimiters(spacers).find(is_here).map(Delimiter::Spacer))
    })
}

enum Delimiter<'a> {
    /// It is dropped, so only its length in bytes matters.
    Separator(usize),
    Spacer(&'a Str),
}

/// `candidates` picks the bytes at which a delimiter may start. `delimiter_at` is given the text from
/// such a byte on, and counts the steps that it takes.
#[inline(always)]
fn split_at<'a>(
    allowance: &Allowance,
    text: &Str,
    keep_empty: bool,
    candidates: impl Fn(Block) -> Mask,
    delimiter_at: impl Fn(&[u8], &mut usize) -> Option<Delimiter<'a>>,
) -> Vec<Item> {
    let mut pieces = Vec::with_capacity(USUAL_PIECES);
    let (mut start, mut steps) = (0, text.len());
    for offset in scan::offsets(text.as_str(), candidates) {
        if offset < start {
            continue;
        }
        let Some(delimiter) = delimiter_at(&text.as_bytes()[offset..], &mut steps) else {
            continue;
        };
        if keep_empty || start < offset {
            pieces.push(Item::String(text.part(start..offset)));
        }
        start = offset
            + match delimiter {
                Delimiter::Separator(length) => length,
                Delimiter::Spacer(spacer) => {
                    pieces.push(Item::String(spacer.clone()));
                    spacer.len()
                }
            };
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
