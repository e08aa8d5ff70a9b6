//! Writes tokens as LSL that a person can read. Lines are kept, and indented by their blocks.

use super::tokens::{
    CLOSE, CLOSE_BLOCK, CLOSE_LIST, COMMA, Kind, OPEN, OPEN_BLOCK, OPEN_LIST, SEMICOLON, Token,
};
use super::{Attempt, Run, require};
use crate::MAX_SOURCE_BYTES;
use crate::unit::Expansion;

const MAX_INDENT: usize = 16;

impl Run<'_, '_> {
    pub(super) fn print(&self, tokens: &[Token]) -> Attempt<Expansion> {
        let (mut text, mut origins) = (String::new(), Vec::with_capacity(tokens.len()));
        let (mut depth, mut previous) = (0_usize, None::<Token>);
        for &token in tokens {
            depth = depth.saturating_sub((token.symbol == CLOSE_BLOCK).into());
            if let Some(previous) = previous {
                let ends_declaration = depth == 0
                    && matches!(previous.symbol, SEMICOLON | CLOSE_BLOCK)
                    && token.symbol != CLOSE_BLOCK;
                if token.starts_line || ends_declaration {
                    text.push('\n');
                    text.extend(std::iter::repeat_n('\t', depth.min(MAX_INDENT)));
                } else if self.needs_space(previous, token) {
                    text.push(' ');
                }
            }
            // LSL would take it for two names, and complain of the second.
            let is_broken = token.kind == Kind::Name
                && self
                    .text(token)
                    .trim_matches('$')
                    .split_once('$')
                    .is_some_and(|(start, _)| crate::syntax::is_name(start));
            require(!is_broken, token.origin, || {
                format!("`{}` is no macro, and a name in LSL cannot hold `$`", self.text(token))
            })?;
            origins.push((text.len() as u32, token.origin));
            text += self.text(token);
            require(text.len() <= MAX_SOURCE_BYTES, token.origin, || {
                format!("once preprocessed, the script is longer than {MAX_SOURCE_BYTES} bytes")
            })?;
            (depth, previous) = (depth + usize::from(token.symbol == OPEN_BLOCK), Some(token));
        }
        text.push('\n');
        Ok(Expansion { text, origins })
    }

    /// Two tokens that a macro has brought together must not become one.
    fn needs_space(&self, left: Token, right: Token) -> bool {
        let is_word = |token: Token| token.kind != Kind::Sign;
        let is_operator =
            |token: Token| self.text(token).starts_with(|it| "+-*/%<>=!&|".contains(it));
        let is_number_and_dot =
            |a: Token, b: Token| a.kind == Kind::Number && self.text(b).starts_with('.');
        let is_tight = matches!(left.symbol, OPEN | OPEN_LIST)
            || matches!(right.symbol, CLOSE | CLOSE_LIST | COMMA | SEMICOLON);
        !is_tight
            && (right.follows_space
                || left.symbol == COMMA
                || is_word(left) && is_word(right)
                || is_operator(left) && is_operator(right)
                || is_number_and_dot(left, right)
                || is_number_and_dot(right, left))
    }
}
