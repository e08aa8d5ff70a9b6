//! Values, durations and paths as people type them, in scenes, in `prim.toml` and in options.
//!
//! LSL's own lexer skips what it does not know, and would read `−5` as 5. So a value is made plain,
//! or refused, before that sees it.

use std::ffi::OsString;
use std::num::IntErrorKind;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use lslvm_compiler::{Value, suggest};

/// The minus sign and the en dash, which editors and web pages put in place of `-`.
const MINUS_SIGNS: [char; 2] = ['\u{2212}', '\u{2013}'];

/// The marks that are a token of LSL's, or a part of one.
const PUNCTUATION: &str = "_.,+-<>[]()*/%=!~&|^;:@{}";

/// The quotes that can end a text which `opener` starts; none if it starts no text.
///
/// Between straight quotes a curly one is an ordinary character.
pub fn closing_quotes(opener: char) -> &'static [char] {
    match opener {
        '"' => &['"'],
        '“' | '”' => &['”', '"'],
        '„' => &['“', '”', '"'],
        _ => &[],
    }
}

/// Each character of a line with its offset, and whether it is in quotes or is one.
pub fn letters(line: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut closers, mut is_escaped): (&[char], _) = (&[], false);
    line.char_indices().map(move |(at, letter)| {
        let was_quoted = !closers.is_empty();
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if was_quoted => is_escaped = true,
            _ if closers.contains(&letter) => closers = &[],
            _ if !was_quoted => closers = closing_quotes(letter),
            _ => {}
        }
        (at, letter, was_quoted || !closers.is_empty())
    })
}

/// The parts of `text` between the commas that are in no quotes and no brackets. They end at the
/// first bracket that closes nothing, and the offset of that comes with them.
pub fn comma_separated(text: &str) -> (Vec<Range<usize>>, Option<usize>) {
    let (mut parts, mut start, mut depth, mut closer) = (Vec::new(), 0, 0_usize, None);
    for (at, letter, _) in letters(text).filter(|&(.., is_quoted)| !is_quoted) {
        match letter {
            '(' | '[' | '<' => depth += 1,
            ')' | ']' if depth == 0 => {
                closer = Some(at);
                break;
            }
            ')' | ']' | '>' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => parts.push(std::mem::replace(&mut start, at + 1)..at),
            _ => {}
        }
    }
    let last = start..closer.unwrap_or(text.len());
    if !(parts.is_empty() && text[last.clone()].trim().is_empty()) {
        parts.push(last);
    }
    (parts, closer)
}

pub fn with_plain_minus(text: &str) -> String {
    text.replace(MINUS_SIGNS, "-")
}

/// Reads a value that is written as a global's initialiser would be.
pub fn value(text: &str) -> Option<Value> {
    let Plain { text, outside_strings } = plain(text).ok()?;
    let mut words =
        outside_strings.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
    if words.any(is_oversized_integer) { None } else { lslvm_compiler::constant(&text) }
}

/// Reads integers and integer constants that are joined by `|`.
pub fn flags(text: &str) -> Option<i32> {
    text.split('|').try_fold(0, |all, part| match value(part.trim())? {
        Value::Integer(bits) => Some(all | bits),
        _ => None,
    })
}

/// Names the character that keeps `text` from being a value, if that may be hard to recognise.
pub fn stray_character(text: &str) -> Option<String> {
    let stray = plain(text).err().filter(|stray| !stray.is_ascii_graphic())?;
    Some(format!("`{}` (U+{:04X}) cannot be part of a value", stray.escape_debug(), stray as u32))
}

/// An error says what is wrong.
pub fn duration(text: &str) -> Result<Duration, String> {
    match ambiguous_unit(text) {
        Some(cause) => Err(cause),
        None => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }
}

/// Says why a duration could be misread, if it could.
pub fn ambiguous_unit(duration: &str) -> Option<String> {
    let mut units = duration.split(|letter: char| !letter.is_alphabetic());
    units
        .any(|unit| unit == "M")
        .then(|| "`M` could mean minutes or months: write `m` or `months`".into())
}

/// A path whose parts may be separated as on Windows.
pub fn path(text: &str) -> PathBuf {
    text.replace('\\', "/").into()
}

/// The path with each misspelt part put right, if it has any and each is near to a name that is there.
///
/// `names_in` gives what a folder holds. A part with a `*` stays, and so does all after it.
pub fn respelt(path: &Path, names_in: impl Fn(&Path) -> Option<Vec<OsString>>) -> Option<PathBuf> {
    let (mut found, mut is_pattern) = (PathBuf::new(), false);
    for part in path.components() {
        let written = part.as_os_str().to_string_lossy();
        is_pattern |= written.contains('*');
        let is_name = matches!(part, Component::Normal(_)) && !is_pattern;
        let Some(names) = is_name.then(|| names_in(&found)).flatten() else {
            found.push(part);
            continue;
        };
        let names = names.iter().filter_map(|name| name.to_str());
        let near = names
            .filter(|&name| name == written || suggest(&written, [name].into_iter()).is_some());
        found.push(near.min_by_key(|&name| (strsim::osa_distance(&written, name), name))?);
    }
    (found != path).then_some(found)
}

/// LSL reads an integer of more than 32 bits as -1.
fn is_oversized_integer(word: &str) -> bool {
    let hexadecimal = word.strip_prefix("0x").or(word.strip_prefix("0X"));
    let (digits, radix) = hexadecimal.map_or((word, 10), |digits| (digits, 16));
    digits.chars().all(|digit| digit.is_digit(radix))
        && u32::from_str_radix(digits, radix)
            .is_err_and(|error| *error.kind() == IntErrorKind::PosOverflow)
}

/// A value that is in ASCII, but for its strings.
#[derive(Default)]
struct Plain {
    text: String,
    outside_strings: String,
}

/// An error is the first character that has no place in a value.
fn plain(text: &str) -> Result<Plain, char> {
    let mut plain = Plain::default();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        let closers = closing_quotes(letter);
        if closers.is_empty() {
            let letter = plain_letter(letter).ok_or(letter)?;
            plain.text.push(letter);
            plain.outside_strings.push(letter);
            continue;
        }
        plain.text.push('"');
        loop {
            match letters.next().ok_or('"')? {
                '\\' => plain.text.extend(['\\', letters.next().ok_or('"')?]),
                closer if closers.contains(&closer) => break plain.text.push('"'),
                inner => plain.text.push(inner),
            }
        }
    }
    Ok(plain)
}

fn plain_letter(letter: char) -> Option<char> {
    match letter {
        _ if MINUS_SIGNS.contains(&letter) => Some('-'),
        _ if letter.is_whitespace() => Some(' '),
        _ => (letter.is_ascii_alphanumeric() || PUNCTUATION.contains(letter)).then_some(letter),
    }
}
