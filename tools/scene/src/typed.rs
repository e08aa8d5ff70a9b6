//! Values, durations and paths as people type them, in scenes, in `prim.toml` and in options.
//!
//! LSL's own lexer skips what it does not know, and would read `−5` as 5. So a value is made plain,
//! or refused, before that sees it.

use std::path::PathBuf;
use std::time::Duration;

use lslvm_compiler::Value;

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

pub fn with_plain_minus(text: &str) -> String {
    text.replace(MINUS_SIGNS, "-")
}

/// Reads a value that is written as a global's initialiser would be.
pub fn value(text: &str) -> Option<Value> {
    lslvm_compiler::constant(&plain(text).ok()?)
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

/// The value in ASCII, outside its strings. An error is the first character that has no place in it.
fn plain(text: &str) -> Result<String, char> {
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        let closers = closing_quotes(letter);
        if !closers.is_empty() {
            plain.push('"');
            loop {
                match letters.next().ok_or('"')? {
                    '\\' => plain.extend(['\\', letters.next().ok_or('"')?]),
                    closer if closers.contains(&closer) => break plain.push('"'),
                    inner => plain.push(inner),
                }
            }
        } else if MINUS_SIGNS.contains(&letter) {
            plain.push('-');
        } else if letter.is_whitespace() {
            plain.push(' ');
        } else if letter.is_ascii_alphanumeric() || PUNCTUATION.contains(letter) {
            plain.push(letter);
        } else {
            return Err(letter);
        }
    }
    Ok(plain)
}
