//! The tokens of the text form, and reading its smallest parts.

use std::borrow::Cow;
use std::str::FromStr;

use logos::{Lexer, Logos};

use super::names::{Names, TYPES};
use crate::{Diagnostic, Span, Type, Value, suggest};

pub(super) type Parsed<T = ()> = Result<T, Diagnostic>;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub(super) enum Token {
    #[regex("[A-Za-z_][A-Za-z0-9_.]*")]
    Word,
    #[regex("-?[0-9]+")]
    Integer,
    #[regex(r"-?[0-9]+(\.[0-9]+|(\.[0-9]+)?[eE][+-]?[0-9]+)|-inf")]
    Float,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r"->|[(){}<>\[\],:=@+]")]
    Sign,
    #[token("\n")]
    LineEnd,
    Stray,
    End,
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    lexer: Lexer<'a, Token>,
    pub token: Token,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self { lexer: Token::lexer(text), token: Token::End };
        cursor.advance();
        cursor
    }

    /// The text of the next token.
    pub fn text(&self) -> &'a str {
        self.lexer.slice()
    }

    pub fn span(&self) -> Span {
        Span::new(self.lexer.span().start, self.lexer.span().end)
    }

    pub fn advance(&mut self) -> &'a str {
        let text = self.text();
        self.token = self.lexer.next().map_or(Token::End, |it| it.unwrap_or(Token::Stray));
        text
    }

    pub fn second(&self) -> &'a str {
        let mut ahead = self.clone();
        ahead.advance();
        ahead.text()
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.token {
            Token::LineEnd => "the end of the line".to_owned(),
            Token::End => "the end of the file".to_owned(),
            _ => format!("`{:.40}`", self.text()),
        };
        Diagnostic::error(self.span(), format!("expected {what}, found {found}"))
    }

    pub fn take(&mut self, text: &str) -> bool {
        (self.text() == text).then(|| self.advance()).is_some()
    }

    pub fn require(&mut self, text: &str) -> Parsed {
        if self.take(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// What follows `word`, if that comes next.
    pub fn after<T>(
        &mut self,
        word: &str,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.take(word).then(|| read(self)).transpose()
    }

    pub fn is_at_line_end(&self) -> bool {
        matches!(self.token, Token::LineEnd | Token::End)
    }

    pub fn end_line(&mut self) -> Parsed {
        if !self.is_at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        while self.take("\n") {}
        Ok(())
    }

    pub fn word(&mut self, what: &str) -> Parsed<&'a str> {
        if self.token == Token::Word { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    pub fn named<T: Clone>(&mut self, what: &str, names: Names<T>) -> Parsed<T> {
        match names.iter().find(|(name, _)| *name == self.text()) {
            Some((_, value)) => Ok((self.advance(), value.clone()).1),
            None => Err(self.unknown(what, names.iter().map(|&(name, _)| name))),
        }
    }

    pub fn unknown<'k>(&self, what: &str, known: impl Iterator<Item = &'k str>) -> Diagnostic {
        Diagnostic { help: suggest(self.text(), known), ..self.expected(what) }
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        let number = self.text().parse().map_err(|_| self.expected(what))?;
        self.advance();
        Ok(number)
    }

    /// The number in a word such as `r3`, if one with this letter comes next.
    pub fn peek_id(&self, letter: char) -> Option<u32> {
        self.text().strip_prefix(letter)?.parse().ok()
    }

    pub fn id(&mut self, letter: char, what: &str) -> Parsed<u32> {
        let id = self.peek_id(letter);
        let id = id.ok_or_else(|| self.expected(&format!("{what}, such as `{letter}0`")))?;
        self.advance();
        Ok(id)
    }

    /// Things are numbered in the order of their declarations.
    pub fn new_id(&mut self, letter: char, declared: usize) -> Parsed {
        if self.peek_id(letter) != Some(declared as u32) {
            return Err(self.expected(&format!("`{letter}{declared}`, the next in order")));
        }
        self.advance();
        Ok(())
    }

    /// One or more, with commas between. A line may end after a comma.
    pub fn commas<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            while self.take("\n") {}
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn bracketed<T>(
        &mut self,
        [open, close]: [&str; 2],
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.require(open)?;
        let items = if self.text() == close { Vec::new() } else { self.commas(item)? };
        self.require(close).map(|()| items)
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        self.named("one of LSL's types", TYPES)
    }

    pub fn quoted(&mut self) -> Parsed<Cow<'a, str>> {
        if self.token != Token::Text {
            return Err(self.expected("a text in quotes"));
        }
        let bad = r#"a text whose escapes are `\n`, `\r`, `\t`, `\0`, `\\`, `\"` or `\u{HEX}`"#;
        let text =
            unescape(&self.text()[1..self.text().len() - 1]).ok_or_else(|| self.expected(bad))?;
        self.advance();
        Ok(text)
    }

    /// A vector or a rotation.
    pub fn components(&mut self) -> Parsed<Value> {
        let start = self.span();
        let numbers = self.bracketed(["<", ">"], |it| it.number("a number"))?;
        Value::from_components(&numbers)
            .ok_or_else(|| Diagnostic::error(start, "expected three components, or four"))
    }

    pub fn value(&mut self) -> Parsed<Value> {
        match self.text() {
            "[" => self.bracketed(["[", "]"], Self::item).map(Value::List),
            _ => self.item(),
        }
    }

    fn item(&mut self) -> Parsed<Value> {
        Ok(match (self.token, self.text()) {
            (Token::Integer, _) => Value::Integer(self.number("a 32-bit integer")?),
            (Token::Text, _) => Value::String(self.quoted()?.into()),
            (_, "<") => self.components()?,
            _ if self.take("key") => Value::Key(self.quoted()?.into()),
            _ => Value::Float(self.number("a value")?),
        })
    }
}

fn unescape(mut raw: &str) -> Option<Cow<'_, str>> {
    if !raw.contains('\\') {
        return Some(raw.into());
    }
    let mut text = String::new();
    while let Some((plain, escape)) = raw.split_once('\\') {
        let (letter, rest) = match escape.split_at_checked(1)? {
            ("n", rest) => ('\n', rest),
            ("r", rest) => ('\r', rest),
            ("t", rest) => ('\t', rest),
            ("0", rest) => ('\0', rest),
            ("\\", rest) => ('\\', rest),
            ("\"", rest) => ('"', rest),
            ("u", rest) => {
                let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest)
            }
            _ => return None,
        };
        text.push_str(plain);
        text.push(letter);
        raw = rest;
    }
    Some((text + raw).into())
}
