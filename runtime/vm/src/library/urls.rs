//! Percent-encoding.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::allowance::Allowance;
use crate::routine::bindings;
use crate::value::scan;

/// `text` with every byte but ASCII letters and digits written as `%XX`.
fn escape_url(text: &str) -> String {
    let mut escaped = String::with_capacity(3 * text.len());
    escaped.extend(utf8_percent_encode(text, NON_ALPHANUMERIC));
    escaped
}

/// `url` with each `%XX` read as a byte. A `%` always takes two characters, with non-digits
/// counting as 0; a zero byte ends the text, and each byte of broken UTF-8 becomes `?`.
fn unescape_url(allowance: &Allowance, url: &str) -> String {
    allowance.spend(2 * url.len());
    let mut bytes = Vec::with_capacity(url.len());
    let mut rest = url;
    loop {
        let percent = scan::offsets(rest, |block| block.any_of(*b"%")).next();
        let (plain, escape) = percent.map_or((rest, ""), |at| (&rest[..at], &rest[at + 1..]));
        bytes.extend_from_slice(plain.as_bytes());
        let mut characters = escape.chars();
        let mut digit = || characters.next().map(|digit| digit.to_digit(16).unwrap_or(0) as u8);
        match digit().zip(digit()) {
            None | Some((0, 0)) => break,
            Some((high, low)) => bytes.push(high << 4 | low),
        }
        rest = characters.as_str();
    }
    if bytes.is_ascii() {
        return String::from_utf8(bytes).expect("ASCII is UTF-8");
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    // Mono takes U+FFFE for broken UTF-8 too.
    if text.contains('\u{FFFE}') { text.replace('\u{FFFE}', "???") } else { text }
}

bindings! {
    llEscapeURL => escape_url,
    llUnescapeURL => unescape_url,
}
