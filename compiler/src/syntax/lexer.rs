//! Text to tokens. As in Second Life, whatever starts no token is skipped in silence.

use std::ops::Range;

use logos::{Filter, Lexer, Logos, Skip};

use crate::Type;

/// How deep brackets may nest. Recovering from a syntax error costs time in proportion.
pub const MAX_NESTING: usize = 10_000;

/// The bracket at this offset is nested past [`MAX_NESTING`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooDeep(pub usize);

/// Set at a quote that never closes: no later quote can close either, so none is searched.
#[derive(Default)]
pub struct QuotesExhausted(bool);

#[rustfmt::skip]
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(extras = QuotesExhausted)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip("//", line_comment))]
#[logos(skip(r"/\*", block_comment))]
pub enum Token<'s> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'s str),
    #[regex("[0-9]+", |lexer| integer(lexer.slice(), 10))]
    #[regex("0[xX][0-9a-fA-F]+", |lexer| integer(&lexer.slice()[2..], 16))]
    Integer(i32),
    #[regex(r"[0-9]+[eE][+-]?[0-9]+", float)]
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[fF]?", float)]
    Float(f32),
    /// A string's text with its escapes still in it.
    String(&'s str),
    /// Never emitted: it is how a string starts.
    #[token("\"", string)]
    #[token("L\"", string)]
    Quote,

    #[token("integer", |_| Type::Integer)]
    #[token("float", |_| Type::Float)]
    #[token("string", |_| Type::String)]
    #[token("key", |_| Type::Key)]
    #[token("vector", |_| Type::Vector)]
    #[token("rotation", |_| Type::Rotation)]
    #[token("quaternion", |_| Type::Rotation)]
    #[token("list", |_| Type::List)]
    Type(Type),

    #[token("default")] Default,
    #[token("state")] State,
    #[token("jump")] Jump,
    #[token("return")] Return,
    #[token("if")] If,
    #[token("else")] Else,
    #[token("for")] For,
    #[token("do")] Do,
    #[token("while")] While,
    #[token("print")] Print,
    /// Tokens that Second Life knows and no rule accepts.
    #[token("event")] #[token(":")] Reserved,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(";")] Semicolon,
    #[token(",")] Comma,
    #[token(".")] Dot,
    #[token("@")] At,

    #[token("=")] Assign,
    #[token("+=")] PlusAssign,
    #[token("-=")] MinusAssign,
    #[token("*=")] StarAssign,
    #[token("/=")] SlashAssign,
    #[token("%=")] PercentAssign,
    #[token("++")] Increment,
    #[token("--")] Decrement,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight,
    #[token("<")] Less,
    #[token("<=")] LessOrEqual,
    /// A `>` that an operand follows, and so is a comparison.
    #[token(">")] Greater,
    /// Any other `>`, which may close a vector.
    CloseAngle,
    #[token(">=")] GreaterOrEqual,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("&")] Ampersand,
    #[token("^")] Caret,
    #[token("|")] Bar,
    #[token("&&")] And,
    #[token("||")] Or,
    #[token("!")] Bang,
    #[token("~")] Tilde,
}

impl Token<'_> {
    /// Whether a `>` before this token compares. `-` and `<` also follow a closed vector.
    fn starts_compared_operand(&self) -> bool {
        use Token::*;
        matches!(self, Name(_) | Integer(_) | Float(_) | String(_) | Print)
            || matches!(self, OpenParen | OpenBracket | Bang | Tilde | Increment | Decrement)
    }
}

/// The tokens of `text`, each between its offsets, in the form that the parser takes.
pub fn tokens(text: &str) -> impl Iterator<Item = Result<(usize, Token<'_>, usize), TooDeep>> {
    let mut known = Token::lexer(text)
        .spanned()
        .filter_map(|(token, span)| Some((token.ok()?, span)))
        .peekable();
    let mut depth = 0usize;
    std::iter::from_fn(move || {
        let (mut token, span) = known.next()?;
        let operand_follows = known.peek().is_some_and(|(next, _)| next.starts_compared_operand());
        match token {
            Token::Greater if !operand_follows => token = Token::CloseAngle,
            Token::OpenParen | Token::OpenBracket | Token::OpenBrace => depth += 1,
            Token::CloseParen | Token::CloseBracket | Token::CloseBrace => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        Some(if depth > MAX_NESTING {
            Err(TooDeep(span.start))
        } else {
            Ok((span.start, token, span.end))
        })
    })
}

/// Where the string literals of plain LSL are, with their quotes.
pub fn string_literals(text: &str) -> impl Iterator<Item = Range<usize>> {
    let tokens = Token::lexer(text).spanned();
    tokens.filter_map(|(token, span)| matches!(token, Ok(Token::String(_))).then_some(span))
}

/// The value of a string token: `\n` is a newline, `\t` four spaces, any other `\c` just `c`.
pub fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let mut after = escape.chars();
        match after.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push_str("    "),
            other => text.extend(other),
        }
        rest = after.as_str();
    }
    text + rest
}

/// Literals are read as unsigned 32 bits, and larger ones as all ones.
fn integer(digits: &str, radix: u32) -> i32 {
    u32::from_str_radix(digits, radix).unwrap_or(u32::MAX) as i32
}

fn float<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> Option<f32> {
    let double: f64 = lexer.slice().trim_end_matches(['f', 'F']).parse().ok()?;
    Some(double as f32)
}

fn string<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> Filter<Token<'s>> {
    let closing = if lexer.extras.0 { None } else { closing_quote(lexer.remainder()) };
    let Some(length) = closing else {
        lexer.extras.0 = true;
        return if lexer.slice() == "\"" { Filter::Skip } else { Filter::Emit(Token::Name("L")) };
    };
    lexer.bump(length + 1);
    // Second Life drops one character at each end, so `L"ab"` keeps its opening quote.
    let literal = lexer.slice();
    Filter::Emit(Token::String(&literal[1..literal.len() - 1]))
}

pub fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

fn line_comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> Skip {
    skip_past(lexer, "\n")
}

fn block_comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> Skip {
    skip_past(lexer, "*/")
}

fn skip_past<'s>(lexer: &mut Lexer<'s, Token<'s>>, end: &str) -> Skip {
    let rest = lexer.remainder();
    lexer.bump(rest.find(end).map_or(rest.len(), |at| at + end.len()));
    Skip
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    fn lex(text: &str) -> Vec<Token<'_>> {
        tokens(text).map(|token| token.unwrap().1).collect()
    }

    #[test]
    fn numbers() {
        assert_eq!(lex("010 4294967295 4294967296"), [Integer(10), Integer(-1), Integer(-1)]);
        assert_eq!(lex("0x1e+1"), [Integer(30), Plus, Integer(1)]);
        assert_eq!(lex("1. .5f 1e39"), [Float(1.0), Float(0.5), Float(f32::INFINITY)]);
        assert_eq!(lex("1f 1e3f"), [Integer(1), Name("f"), Float(1e3), Name("f")]);
        assert_eq!(lex("1e+ 0x"), [Integer(1), Name("e"), Plus, Integer(0), Name("x")]);
    }

    #[test]
    fn strays_and_unclosed_things_are_skipped() {
        assert_eq!(lex("$a é#b \"c"), [Name("a"), Name("b"), Name("c")]);
        assert_eq!(lex("L\"a /* b"), [Name("L"), Name("a")]);
    }

    #[test]
    fn a_greater_sign_compares_only_before_an_operand() {
        assert_eq!(lex("> a > -"), [Greater, Name("a"), CloseAngle, Minus]);
    }
}
