//! The preprocessor's tokens. Unlike LSL's, a name may hold `$`, and nothing is skipped.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use logos::{Lexer, Logos, Skip};
use rustc_hash::FxHashMap;

use crate::Span;
use crate::unit::Origin;

#[derive(Default)]
pub(super) struct State {
    /// Whether a quote has been met that never closes, so that no later one is searched.
    quotes_exhausted: bool,
    line: Line,
}

/// What is known of the line that is being read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Line {
    #[default]
    Empty,
    Hash,
    /// A directive whose tokens can reach a condition, and so may be character constants.
    WithCharacters,
    Other,
}

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
#[logos(extras = State)]
#[logos(skip r"[ \t]+")]
#[logos(skip r"\\[ \t]*\n")]
#[logos(skip("//", line_comment))]
#[logos(skip(r"/\*", block_comment))]
pub(super) enum Kind {
    #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*")]
    Name,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eE][+-][0-9])*")]
    Number,
    #[token("\"", string)]
    #[token("L\"", string)]
    String,
    /// Such as `'a'`. Only conditions have a use for it, so elsewhere its quotes are strays.
    #[token("'", character)]
    Character,
    #[regex(r"[-+*/%<>=!]=?|\+\+|--|<<|>>|&&|\|\||\.\.\.|[(){}\[\];,.@:&|^~]")]
    Sign,
    /// These mean something to the preprocessor alone.
    #[regex(r"##?|\?")]
    Own,
    /// What starts no token.
    Stray,
    #[token("\n")]
    LineEnd,
}

/// A token's text. The first few are the [`WORDS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Symbol(u32);

macro_rules! words {
    ($($name:ident $text:literal)*) => {
        const WORDS: &[&str] = &[$($text),*];
        words!(@number 0; $($name)*);
    };
    (@number $number:expr;) => {};
    (@number $number:expr; $name:ident $($rest:ident)*) => {
        pub(super) const $name: Symbol = Symbol($number);
        words!(@number $number + 1; $($rest)*);
    };
}

words! {
    OPEN "(" CLOSE ")" OPEN_LIST "[" CLOSE_LIST "]" OPEN_BLOCK "{" CLOSE_BLOCK "}"
    COMMA "," SEMICOLON ";" COLON ":" DOT "." ELLIPSIS "..." ASSIGN "=" HASH "#" PASTE "##"
    DEFINED "defined" VA_ARGS "__VA_ARGS__" SWITCH "switch" CASE "case" BREAK "break" DEFAULT "default"
    JUMP "jump" AT "@"
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub symbol: Symbol,
    pub kind: Kind,
    pub follows_space: bool,
    pub starts_line: bool,
    /// It named a macro inside that macro's own expansion, and is never expanded.
    pub is_inert: bool,
    pub origin: Origin,
}

pub(super) struct Symbols {
    texts: Vec<Rc<str>>,
    numbers: FxHashMap<Rc<str>, Symbol>,
}

/// A token before its text is a symbol.
pub(super) struct Lexeme {
    pub kind: Kind,
    pub range: Range<usize>,
    pub follows_space: bool,
    pub starts_line: bool,
}

impl Token {
    pub fn is_stray(self) -> bool {
        matches!(self.kind, Kind::Own | Kind::Stray)
    }
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self { texts: Vec::new(), numbers: FxHashMap::default() };
        WORDS.iter().for_each(|word| _ = symbols.intern(word));
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let symbol = Symbol(self.texts.len() as u32);
            self.numbers.insert(self.texts.push_mut(text.into()).clone(), symbol);
            symbol
        })
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }

    /// Splits a file into tokens. A character that is not ASCII counts as a space.
    pub fn lex(&mut self, text: &str, file: u32) -> Vec<Token> {
        self.lex_from(text, 0, file)
    }

    /// Likewise, from the byte at `start` on.
    pub fn lex_from(&mut self, text: &str, start: usize, file: u32) -> Vec<Token> {
        let text = &text[start..];
        let mut pasted = (false, false);
        let token = |Lexeme { kind, range, follows_space, starts_line }| {
            let span = Span::new(start + range.start, start + range.end);
            let (origin, text) = (Origin { file, span }, &text[range]);
            if kind == Kind::Stray && !text.is_ascii() {
                pasted = (true, pasted.1 || starts_line);
                return None;
            }
            let (after_pasted, on_its_line) = std::mem::take(&mut pasted);
            let symbol =
                self.intern(&if kind == Kind::String { on_one_line(text) } else { text.into() });
            Some(Token {
                symbol,
                kind,
                follows_space: follows_space || after_pasted,
                starts_line: starts_line || on_its_line,
                is_inert: false,
                origin,
            })
        };
        lexemes(text).filter_map(token).collect()
    }

    /// Splits text that the preprocessor has made into tokens, which all stand for `origin`.
    pub fn lex_at(&mut self, text: &str, origin: Origin) -> Vec<Token> {
        let mut tokens = self.lex(text, 0);
        tokens.iter_mut().for_each(|token| token.origin = origin);
        tokens.iter_mut().take(1).for_each(|first| first.starts_line = text.starts_with('\n'));
        tokens
    }
}

/// The lexemes of `text`, without any [`Kind::LineEnd`].
pub(super) fn lexemes(text: &str) -> impl Iterator<Item = Lexeme> {
    let (mut lexer, mut end, mut starts_line) = (Kind::lexer(text), 0, true);
    std::iter::from_fn(move || {
        let mut kind = lexer.next()?.unwrap_or(Kind::Stray);
        while kind == Kind::LineEnd {
            (starts_line, lexer.extras.line) = (true, Line::Empty);
            kind = lexer.next()?.unwrap_or(Kind::Stray);
        }
        lexer.extras.line = match (lexer.extras.line, lexer.slice()) {
            (known @ (Line::WithCharacters | Line::Other), _) => known,
            (Line::Empty, "#") => Line::Hash,
            (Line::Hash, "if" | "elif" | "define") => Line::WithCharacters,
            (line, pasted) if kind == Kind::Stray && !pasted.is_ascii() => line,
            _ => Line::Other,
        };
        let range = lexer.span();
        let follows_space = std::mem::replace(&mut end, range.end) < range.start;
        Some(Lexeme { kind, range, follows_space, starts_line: std::mem::take(&mut starts_line) })
    })
}

/// For each opening bracket the place of its closing one, and the other way round.
pub(super) fn partners(tokens: &[Token]) -> Vec<Option<u32>> {
    let (mut partners, mut open) = (vec![None; tokens.len()], Vec::new());
    for (index, token) in (0..).zip(tokens) {
        match token.symbol {
            OPEN => open.push((index, CLOSE)),
            OPEN_LIST => open.push((index, CLOSE_LIST)),
            OPEN_BLOCK => open.push((index, CLOSE_BLOCK)),
            closer => {
                if let Some((opener, _)) = open.pop_if(|(_, wanted)| *wanted == closer) {
                    (partners[opener as usize], partners[index as usize]) =
                        (Some(index), Some(opener));
                }
            }
        }
    }
    partners
}

/// A backslash joins a string's lines, and any other line break in it stays one.
fn on_one_line(string: &str) -> Cow<'_, str> {
    if !string.contains('\n') {
        return string.into();
    }
    let join = |line: &str| {
        let Some(line) = line.strip_suffix('\n') else { return line.to_owned() };
        let backslashes = line.len() - line.trim_end_matches('\\').len();
        if backslashes % 2 == 1 { line[..line.len() - 1].to_owned() } else { format!("{line}\\n") }
    };
    string.split_inclusive('\n').map(join).collect()
}

fn string(lexer: &mut Lexer<'_, Kind>) -> Option<()> {
    let length = (!lexer.extras.quotes_exhausted)
        .then(|| crate::syntax::closing_quote(lexer.remainder()))
        .flatten();
    lexer.extras.quotes_exhausted = length.is_none();
    length.map(|length| lexer.bump(length + 1))
}

/// It holds one character, or one escape.
fn character(lexer: &mut Lexer<'_, Kind>) -> Option<()> {
    let rest = lexer.remainder().as_bytes();
    let length = match rest {
        _ if lexer.extras.line != Line::WithCharacters => return None,
        [b'\\', b' '..=b'~', after @ ..] => {
            2 + after.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
        }
        [b'\t' | b' '..=b'~', ..] if rest[0] != b'\'' => 1,
        _ => return None,
    };
    (rest.get(length) == Some(&b'\'')).then(|| lexer.bump(length + 1))
}

/// As in C, a backslash carries it on to the next line.
fn line_comment(lexer: &mut Lexer<'_, Kind>) -> Skip {
    let rest = lexer.remainder();
    let end = rest.match_indices('\n').map(|(at, _)| at).find(|&at| !rest[..at].ends_with('\\'));
    lexer.bump(end.unwrap_or(rest.len()));
    Skip
}

fn block_comment(lexer: &mut Lexer<'_, Kind>) -> Skip {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + 2));
    Skip
}
