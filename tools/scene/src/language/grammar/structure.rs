//! The lines that say which others are played, and those that give variables.

use std::ops::Range;

use lslvm_compiler::Value;

use super::{Parser, actions};
use crate::language::KnownNames;
use crate::language::cursor::{Cursor, Mistake, Parsed};
use crate::language::step::{Literal, Statement, Structure};
use crate::language::variables::{Variable, is_variable_name};
use crate::typed;

/// What a line does to the nesting of blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Opens,
    Ends,
    Plain,
}

/// It needs no names: an avatar that is called `test` or `end` has a verb after it.
pub fn role_of(line: &str) -> Role {
    if !line.trim_start().starts_with(['r', 'f', 't', 'e']) {
        return Role::Plain;
    }
    let cursor = Cursor::new(line);
    let names_a_block = |word: &str| ["repeat", "for", "test"].contains(&word);
    match cursor.peek().as_ref().map(|word| &*word.text) {
        Some("repeat" | "for" | "test") if !actions::is_verb_second(&cursor) => Role::Opens,
        Some("end") if cursor.peek_second().is_none_or(|word| names_a_block(&word.text)) => {
            Role::Ends
        }
        _ => Role::Plain,
    }
}

/// Where the action of a `whenever` line starts, and for any other line its end.
pub fn start_of_reply(line: &str, names: &KnownNames) -> usize {
    if !line.trim_start().starts_with("whenever") {
        return line.len();
    }
    let words = Vec::from_iter(Cursor::new(line).words());
    let keyword = words.array_windows().find(|[before, word]| {
        let wants_name = ["from", "to"].contains(&&*before.text) && names.contains("do");
        word.text == "do" && !word.quoted && !wants_name && before.text != "as"
    });
    keyword.map_or(line.len(), |[_, word]| word.range.end)
}

/// The bytes of the word that is a path, in a line whose variables are yet to be filled in.
pub fn path_in(line: &str) -> Option<Range<usize>> {
    let cursor = Cursor::new(line);
    let words = Vec::from_iter(cursor.words().take(5));
    let index = match Vec::from_iter(words.iter().map(|word| &*word.text))[..] {
        ["expect", "transcript", ..] | ["object" | "save", ..] => 2,
        _ if actions::is_verb_second(&cursor) => return None,
        ["include", ..] => 1,
        ["put", _, "link", _, _] => 4,
        ["put", ..] => 2,
        _ => return None,
    };
    Some(words.get(index)?.range.clone())
}

impl Parser<'_> {
    pub(super) fn include(&mut self) -> Parsed<Structure> {
        self.path("the path of a scene").map(Structure::Include)
    }

    pub(super) fn repeat(&mut self) -> Parsed<Structure> {
        let count = self.cursor.number("a count")?;
        Ok(Structure::Repeat(count, self.after("as", variable_name)?))
    }

    pub(super) fn each(&mut self) -> Parsed<Structure> {
        let name = variable_name(&mut self.cursor)?;
        self.cursor.require("in")?;
        self.cursor.clone().word("a value")?;
        let rest = self.cursor.take_rest();
        let (values, closer) = typed::comma_separated(self.cursor.source(rest.clone()));
        if let Some(at) = closer.map(|at| rest.start + at) {
            return Err(Mistake {
                range: at..at + 1,
                message: "this closes nothing".into(),
                help: None,
            });
        }
        let values =
            values.into_iter().map(|value| rest.start + value.start..rest.start + value.end);
        Ok(Structure::For(name, values.collect()))
    }

    pub(super) fn test(&mut self) -> Parsed<Structure> {
        let word = self.cursor.word("a name in quotes")?;
        if word.text.trim().is_empty() {
            return Err(word.mistake("a test needs a name", None));
        }
        Ok(Structure::Test(word.text))
    }

    pub(super) fn binding(&mut self) -> Parsed<Statement> {
        let name = variable_name(&mut self.cursor)?;
        self.cursor.require("=")?;
        let first = self.cursor.clone().word("a value")?;
        let is_bracketed = self.cursor.source(first.range.clone()).starts_with(['<', '[']);
        let value = match self.value() {
            Ok(Literal::Piece(_, text)) => Variable::Piece(text),
            Ok(Literal::KeyOf(name)) => Variable::Name(name),
            Ok(Literal::Value(Value::String(text))) if first.quoted => Variable::Text(text),
            Err(mistake) if is_bracketed || first.quoted => return Err(mistake),
            // Any other word may be a duration, a path, or a name that is yet to be given.
            _ => {
                Variable::Source(self.cursor.source(first.range.start..self.cursor.offset()).into())
            }
        };
        Ok(Statement::Let(name, value))
    }
}

pub(super) fn variable_name(cursor: &mut Cursor<'_>) -> Parsed<String> {
    let word = cursor.word("a variable's name")?;
    if !is_variable_name(&word.text) {
        let help = match word.text.contains('=') {
            true => "put spaces round the `=`",
            false => "it may have letters, digits and `_`",
        };
        return Err(
            word.mistake(format!("`{}` is no variable's name", word.text), Some(help.into()))
        );
    }
    Ok(word.text)
}
