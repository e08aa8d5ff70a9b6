//! What is being typed at an offset, judged by the tokens before it.

use super::spanned_tokens;
use crate::Span;
use crate::syntax::lexer::Token;

/// A call whose brackets are open.
pub struct Call {
    pub name: Span,
    /// Which of its arguments, from 0.
    pub argument: u32,
}

/// What a name would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expecting {
    /// It is in a comment or a string, or a name is being declared.
    Nothing,
    Component,
    State,
    Label,
    Anything,
}

/// The innermost call that an offset is in.
pub fn call_at(text: &str, offset: u32) -> Option<Call> {
    // Each open bracket, with the name before it and the commas after it.
    let mut open: Vec<(Token<'_>, Option<Span>, u32)> = Vec::new();
    let mut previous = (Token::Semicolon, Span::default());
    for (token, span) in spanned_tokens(text).take_while(|(_, span)| span.start < offset) {
        let follows_operand = matches!(
            previous.0,
            Token::Name(_)
                | Token::Integer(_)
                | Token::Float(_)
                | Token::CloseBracket
                | Token::CloseParen
        );
        let is_in_vector = matches!(open.last(), Some((Token::Less, ..)));
        match token {
            Token::OpenParen => {
                open.push((token, matches!(previous.0, Token::Name(_)).then_some(previous.1), 0))
            }
            Token::OpenBracket => open.push((token, None, 0)),
            Token::Less if !follows_operand => open.push((token, None, 0)),
            Token::CloseAngle if is_in_vector => _ = open.pop(),
            Token::CloseParen | Token::CloseBracket => {
                while open.pop().is_some_and(|(opener, ..)| opener == Token::Less) {}
            }
            Token::Comma => open.last_mut().into_iter().for_each(|(.., commas)| *commas += 1),
            Token::Semicolon | Token::OpenBrace | Token::CloseBrace => open.clear(),
            _ => {}
        }
        previous = (token, span);
    }
    open.into_iter().rev().find_map(|(_, name, argument)| Some(Call { name: name?, argument }))
}

pub fn expecting_at(text: &str, offset: u32) -> Expecting {
    let before = text[..offset as usize]
        .trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    let last =
        spanned_tokens(text).take_while(|(_, span)| (span.start as usize) < before.len()).last();
    let Some(gap) = before.get(last.map_or(0, |(_, span)| span.end as usize)..) else {
        return Expecting::Nothing;
    };
    let line = gap.rsplit('\n').next().unwrap_or_default();
    // A quote that never closes is no token.
    if line.contains("//")
        || gap.rfind("/*") > gap.rfind("*/")
        || line.rsplit("*/").next().is_some_and(|rest| rest.contains('"'))
    {
        return Expecting::Nothing;
    }
    match last.map(|(token, _)| token) {
        Some(Token::Type(_) | Token::At) => Expecting::Nothing,
        Some(Token::Float(_)) if gap.is_empty() => Expecting::Nothing,
        Some(Token::Dot) => Expecting::Component,
        Some(Token::State) => Expecting::State,
        Some(Token::Jump) => Expecting::Label,
        _ => Expecting::Anything,
    }
}
