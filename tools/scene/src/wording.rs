//! Pieces of text that a scene's messages and the command's output share.

use std::fmt::{self, Display};

use lslvm_compiler::Type;
use lslvm_world::Happening;
use thousands::Separable;

/// A happening's text is cut after this many bytes.
const SHOWN_TEXT_BYTES: usize = 300;

/// A number with its thousands separated.
pub fn grouped(number: impl Into<u64>) -> String {
    number.into().separate_with_commas()
}

/// A happening on one line, under the kind that an expectation would name.
pub fn happening_line(Happening { time, origin, kind }: &Happening) -> String {
    let whole = kind.main_text();
    let (text, cut) = shown_part(&whole);
    let to = kind.recipient().map_or(String::new(), |to| format!(" to {to}"));
    let on = kind.number().map_or(String::new(), |number| format!(" on {number}"));
    let (object, script) = (Printable(&origin.object), Printable(&origin.script));
    format!("{:.2}s {} {text:?}{cut} from {object}.{script}{to}{on}", time.seconds(), kind.name())
}

/// A text that is cut if it is long.
pub(crate) fn shortened(whole: &str) -> String {
    let (text, cut) = shown_part(whole);
    [text, cut].concat()
}

/// The start of a text, and dots if there is more.
fn shown_part(whole: &str) -> (&str, &'static str) {
    let text = &whole[..whole.floor_char_boundary(SHOWN_TEXT_BYTES)];
    (text, if text.len() < whole.len() { "..." } else { "" })
}

/// The types of a call's arguments, such as `(integer, string)`.
pub(crate) fn signature(types: &[Type]) -> String {
    format!("({})", Vec::from_iter(types.iter().map(Type::to_string)).join(", "))
}

/// Whether a character could drive a terminal, or turn the rest of a line round.
pub fn is_unsafe(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\t')
        || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Text with its control characters escaped, so that a script cannot drive the terminal.
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = 0;
        for (at, control) in self.0.match_indices(is_unsafe) {
            write!(formatter, "{}{}", &self.0[written..at], control.escape_unicode())?;
            written = at + control.len();
        }
        formatter.write_str(&self.0[written..])
    }
}
