//! Which rule reads a line, and the parts that all lines share.

mod actions;
mod animation;
mod expectations;
mod filters;
mod scripts;
mod stage;
mod structure;

use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::NamedConstant;
pub use structure::{Role, path_in, role_of, start_of_reply};

use super::KnownNames;
use super::cursor::{Cursor, Parsed};
use super::step::{Link, Literal, Setup, Statement, Structure};

/// The avatar of a scene that names none. In any other scene it stands for the first.
pub const OWNER: &str = "owner";

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub names: &'a KnownNames,
    /// What paths are relative to.
    pub folder: &'a Path,
    /// The bytes of the line that have come from happenings. Each can be a value, or text.
    pub pieces: &'a [Range<usize>],
    /// Whether to try every name, which only a mistake's suggestions and completions need.
    pub is_thorough: bool,
}

type Rule = fn(&mut Parser<'_>) -> Parsed<Statement>;

/// The first words that no avatar can be called.
const RESERVED_WORDS: [(&str, Rule); 16] = [
    ("avatar", |parser| parser.new_avatar().map(Statement::Setup)),
    ("object", |parser| parser.new_object().map(Statement::Setup)),
    ("region", |parser| parser.region()),
    ("experience", |parser| Ok(Statement::Setup(Setup::Experience(parser.cursor.text()?)))),
    ("pool", |parser| parser.pool().map(Statement::Setup)),
    ("http", |parser| parser.fixture().map(Statement::Setup)),
    ("stub", |parser| parser.stub().map(Statement::Setup)),
    ("animate", |parser| parser.animate().map(Statement::Setup)),
    ("load", |parser| {
        Ok(Statement::Setup(Setup::Package { object: parser.object()?, loaded: true }))
    }),
    ("unload", |parser| {
        Ok(Statement::Setup(Setup::Package { object: parser.object()?, loaded: false }))
    }),
    ("save", |parser| parser.save().map(Statement::Setup)),
    ("send", |parser| parser.send().map(Statement::Action)),
    ("request", |parser| parser.request().map(Statement::Action)),
    ("email", |parser| parser.email().map(Statement::Action)),
    ("wait", |parser| parser.cursor.duration().map(Statement::Wait)),
    ("expect", |parser| parser.expectation()),
];

/// The first words that give way to an avatar or an object of the same name, if a verb follows.
const OTHER_WORDS: [(&str, Rule); 14] = [
    ("call", |parser| parser.call().map(Statement::Action)),
    ("set", |parser| parser.set().map(Statement::Action)),
    ("show", |parser| parser.show()),
    ("raise", |parser| parser.raise().map(Statement::Action)),
    ("reset", |parser| parser.reset().map(Statement::Action)),
    ("put", |parser| parser.put().map(Statement::Action)),
    ("delete", |parser| parser.delete().map(Statement::Action)),
    ("whenever", |parser| parser.whenever()),
    ("let", |parser| parser.binding()),
    ("include", |parser| parser.include().map(Statement::Structure)),
    ("repeat", |parser| parser.repeat().map(Statement::Structure)),
    ("for", |parser| parser.each().map(Statement::Structure)),
    ("test", |parser| parser.test().map(Statement::Structure)),
    ("end", |_| Ok(Statement::Structure(Structure::End))),
];

impl Parser<'_> {
    pub fn line(&mut self) -> Parsed<Statement> {
        let is_name = self.cursor.peek().is_some_and(|word| self.names.contains(&word.text));
        let rule = self.cursor.choose(RESERVED_WORDS).or_else(|| {
            let is_actor = is_name && !self.is_keyword_despite_name();
            if is_actor { None } else { self.cursor.choose(OTHER_WORDS) }
        });
        let statement = match rule {
            Some(rule) => rule(self)?,
            None => Statement::Action(self.action()?.ok_or_else(|| self.cursor.unexpected())?),
        };
        self.cursor.end().map(|()| statement)
    }

    fn is_keyword_despite_name(&self) -> bool {
        let is_keyword = |word: &str| OTHER_WORDS.iter().any(|(keyword, _)| *keyword == word);
        self.cursor.peek().is_some_and(|word| is_keyword(&word.text) && !word.quoted)
            && !actions::is_verb_second(&self.cursor)
    }

    pub fn try_avatar(&mut self) -> Option<String> {
        let first = self.names.avatars.first().map_or(OWNER, String::as_str);
        let owner = (!self.names.avatars.contains(OWNER)).then_some((OWNER, first));
        let choices = self.worth_trying(&self.names.avatars).map(|name| (name, name)).chain(owner);
        self.cursor.choose_named("an avatar", choices).map(str::to_owned)
    }

    pub fn try_object(&mut self) -> Option<String> {
        let choices = self.worth_trying(&self.names.objects).map(|name| (name, name));
        self.cursor
            .choose_named("an object that an `object` line has named", choices)
            .map(str::to_owned)
    }

    fn worth_trying<'n>(
        &self,
        names: &'n IndexSet<String>,
    ) -> impl Iterator<Item = &'n str> + use<'n> {
        let next = self.cursor.peek().and_then(|word| names.get(&word.text));
        next.into_iter()
            .chain(names.iter().take(if self.is_thorough { usize::MAX } else { 0 }))
            .map(String::as_str)
    }

    pub fn avatar(&mut self) -> Parsed<String> {
        self.try_avatar().ok_or_else(|| self.cursor.unexpected())
    }

    pub fn object(&mut self) -> Parsed<String> {
        self.try_object().ok_or_else(|| self.cursor.unexpected())
    }

    pub fn link(&mut self) -> Parsed<Link> {
        let object = self.object()?;
        self.link_of(object)
    }

    pub fn link_of(&mut self, object: String) -> Parsed<Link> {
        Ok(Link { object, number: self.after("link", |cursor| cursor.integer("a link number"))? })
    }

    /// What follows `keyword`, if that comes next.
    pub fn after<T>(
        &mut self,
        keyword: &str,
        read: impl FnOnce(&mut Cursor<'_>) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.cursor.take(keyword).then(|| read(&mut self.cursor)).transpose()
    }

    /// An avatar's or an object's name stands for its key.
    pub fn value(&mut self) -> Parsed<Literal> {
        if self.cursor.peek().is_none_or(|word| !word.quoted)
            && let Some(name) = self.try_avatar().or_else(|| self.try_object())
        {
            return Ok(Literal::KeyOf(name));
        }
        let mut ahead = self.cursor.clone();
        let plain = self.cursor.literal("a value such as 3, \"text\", <1, 2, 3> or [1, 2]", |it| {
            Some(Literal::Value(it))
        });
        let written = ahead.peek().map_or(0, |word| word.range.start)..self.cursor.offset();
        let mistake = match plain {
            Ok(Literal::Value(value)) if self.pieces.contains(&written) => {
                return Ok(Literal::Piece(value, self.cursor.source(written).into()));
            }
            Ok(literal) => return Ok(literal),
            Err(mistake) => mistake,
        };
        // LSL knows none of the scene's names, which a list may hold.
        let items = ahead.bracketed(['[', ']']).ok().filter(|items| {
            items.iter().all(|item| !ahead.source(item.clone()).trim_start().starts_with('['))
        });
        let items = items.and_then(|items| self.values_in(items).ok()).ok_or(mistake)?;
        self.cursor = ahead;
        Ok(Literal::List(items))
    }

    fn is_piece_next(&self) -> bool {
        let next = self.cursor.peek().map(|word| word.range.start);
        self.pieces.iter().any(|piece| Some(piece.start) == next)
    }

    /// One value from each of these parts of the line.
    pub fn values_in(&self, parts: Vec<Range<usize>>) -> Parsed<Vec<Literal>> {
        let value = |part| {
            let mut parser = Parser { cursor: self.cursor.part(part), ..*self };
            let value = parser.value()?;
            parser.cursor.end().map(|()| value)
        };
        parts.into_iter().map(value).collect()
    }

    /// A path, relative to the file that the line is in.
    pub fn path(&mut self, what: &str) -> Parsed<PathBuf> {
        Ok(self.folder.join(self.cursor.path(what)?.0).components().collect())
    }

    /// One of LSL's integer constants whose names start with `prefix`, and whose value `fits`.
    pub fn try_constant(&mut self, prefix: &str, fits: impl Fn(&str, i32) -> bool) -> Option<i32> {
        let choices = NamedConstant::all().filter(|it| it.name.starts_with(prefix));
        let choices = choices.filter_map(|constant| match constant.value() {
            Value::Integer(number) if fits(constant.name, number) => Some((constant.name, number)),
            _ => None,
        });
        self.cursor.choose_named(&format!("a `{prefix}*` constant"), choices)
    }

    /// `on ATTACH_*`. Without it the point is 0, which stands for the usual one.
    pub fn attachment_point(&mut self) -> Parsed<i32> {
        if !self.cursor.take("on") {
            return Ok(0);
        }
        self.try_constant("ATTACH_", |_, point| point > 0).ok_or_else(|| self.cursor.unexpected())
    }
}
