//! The one way in for text. Internal to lslvm: nothing here is a stable interface.
#![forbid(unsafe_code)]

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub struct Decoded<'a> {
    /// It is [normalised](normalise).
    pub text: Cow<'a, str>,
    /// What to warn of, if some characters may be wrong.
    pub doubt: Option<&'static str>,
}

/// Takes UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    // Our files start with an ASCII character, and hold no zeros.
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => marked,
        (None, [1..0x80, 0, ..]) => UTF_16LE,
        (None, [0, 1..0x80, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, is_broken) = encoding.decode_with_bom_removal(bytes);
    let doubt = match is_broken {
        true => Some("some of the file is not valid Unicode, and was read as `\u{FFFD}`"),
        false => (encoding == WINDOWS_1252)
            .then_some("the file is not UTF-8, so it was read as Windows-1252"),
    };
    Decoded { text: normalise(text), doubt }
}

/// Drops a byte-order mark, and makes every line end a line feed.
pub fn normalise(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\r') && !text.starts_with('\u{FEFF}') {
        return text;
    }
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n").into()
}
