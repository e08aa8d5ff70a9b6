//! Tells an odd quote from a string of several lines, in text that is not compiled.
//!
//! C ends a string with its line, so `5" nails` is harmless under `#if 0`. LSL's strings go on, and
//! would swallow the `#endif`. Yet a real string in a dead branch must be skipped whole.

use super::tokens::{Kind, Token, lexemes};

/// The end of the line on which `token` starts, if it is an odd quote that has run on past that.
pub(super) fn line_end(file: &str, token: Token) -> Option<usize> {
    if token.kind != Kind::String {
        return None;
    }
    let range = token.origin.span.range();
    let end = range.start + file[range.clone()].find('\n')?;
    (!can_follow_string(&file[range.end..])).then_some(end)
}

/// An odd quote is closed by the next string's opening one, which leaves that line a quote short.
fn can_follow_string(after: &str) -> bool {
    let line = after.lines().next().unwrap_or_default();
    after.trim_start().starts_with([';', ',', ')', ']', '+'])
        && lexemes(line).all(|lexeme| &line[lexeme.range] != "\"")
}
