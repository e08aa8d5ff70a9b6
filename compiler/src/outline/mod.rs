//! The names in one file, and what each stands for. It is for an editor.
//!
//! It is read from the file's own tokens, before any preprocessing or parsing. So it covers a function
//! that is half typed, a macro's body and a branch that is compiled out, and every place is one that
//! can be edited. Names follow the checker's rules of scope.

mod context;
mod reader;

pub use context::{Call, Expecting, call_at, expecting_at};

use crate::syntax::lexer::{Token, tokens};
use crate::{Span, Type};

#[derive(Default)]
pub struct Outline {
    /// Both are in the order of the text.
    pub symbols: Vec<Symbol>,
    pub mentions: Vec<Mention>,
    /// What each `#include` has between its quotes or its angle brackets.
    pub includes: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Global,
    Function,
    State,
    Macro,
    Handler,
    Parameter,
    Local,
    Label,
}

#[derive(Debug)]
pub struct Symbol {
    pub kind: Kind,
    pub name: Span,
    /// A variable's, or a function's result.
    pub ty: Option<Type>,
    /// Its declaration, without any body.
    pub heading: Span,
    /// All of it, or for a local the text in which it can be named.
    pub extent: Span,
    /// The index of the state, the function, the handler or the macro that it is in.
    pub parent: Option<usize>,
}

/// A name that is declared or used.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    /// The symbol's index, unless it is at the top level of this file or another, or is built in.
    pub local: Option<usize>,
}

impl Kind {
    pub fn is_top_level(self) -> bool {
        matches!(self, Kind::Global | Kind::Function | Kind::State | Kind::Macro)
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        reader::read(text)
    }

    /// The name that an offset is in, or just after.
    pub fn mention_at(&self, offset: u32) -> Option<Mention> {
        let index = self.mentions.partition_point(|mention| mention.span.end < offset);
        self.mentions.get(index).copied().filter(|mention| mention.span.start <= offset)
    }

    pub fn parameters_of(&self, symbol: usize) -> impl Iterator<Item = &Symbol> {
        let after = self.symbols[symbol + 1..].iter();
        after.take_while(move |it| it.kind == Kind::Parameter && it.parent == Some(symbol))
    }
}

/// The tokens, as far as they can be read.
fn spanned_tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Span)> {
    tokens(text).map_while(Result::ok).map(|(start, token, end)| (token, Span::new(start, end)))
}
