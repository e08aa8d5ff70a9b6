//! The lines that set the stage, and the parts that all lines share.

mod actions;
mod animation;
mod expectations;

use std::path::Path;

use indexmap::IndexSet;
use lslvm_compiler::builtins::{Builtin, NamedConstant};
use lslvm_compiler::{Value, suggest};
use lslvm_world::{HttpFixture, Pattern, Pool, Visitor};

use super::KnownNames;
use super::cursor::{Cursor, Parsed};
use super::step::{Link, Literal, NewObject, Setup, Statement};
use crate::files::extension;

/// The avatar of a scene that names none. In any other scene it stands for the first.
pub const OWNER: &str = "owner";

const MAX_AVATARS: usize = 10_000;

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub names: &'a KnownNames,
    /// What paths are relative to.
    pub folder: &'a Path,
    /// Whether to try every name, which only a mistake's suggestions and completions need.
    pub is_thorough: bool,
}

type Rule = fn(&mut Parser<'_>) -> Parsed<Statement>;

const FIRST_WORDS: [(&str, Rule); 16] = [
    ("avatar", |parser| parser.new_avatar().map(Statement::Setup)),
    ("object", |parser| parser.new_object().map(Statement::Setup)),
    ("region", |parser| parser.region().map(Statement::Setup)),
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

impl Parser<'_> {
    /// `None` for a line that is blank, or all comment.
    pub fn line(&mut self) -> Parsed<Option<Statement>> {
        let statement = match self.cursor.choose(FIRST_WORDS) {
            Some(rule) => rule(self)?,
            None => match self.action()? {
                Some(action) => Statement::Action(action),
                None if self.cursor.peek().is_none() => return Ok(None),
                None => return Err(self.cursor.unexpected()),
            },
        };
        self.cursor.end().map(|()| Some(statement))
    }

    pub fn try_avatar(&mut self) -> Option<String> {
        let first = self.names.avatars.first().map_or(OWNER, String::as_str);
        let choices =
            self.worth_trying(&self.names.avatars).map(|name| (name, name)).chain([(OWNER, first)]);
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
        self.cursor.literal("a value such as 3, \"text\", <1, 2, 3> or [1, 2]", |it| {
            Some(Literal::Value(it))
        })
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

    fn new_name(&mut self) -> Parsed<String> {
        let word = self.cursor.word("a name")?;
        if self.names.contains(&word.text) {
            return Err(word
                .mistake(format!("`{}` is taken", word.text), Some("choose another name".into())));
        }
        Ok(word.text)
    }

    fn new_avatar(&mut self) -> Parsed<Setup> {
        if let Some(word) = self.cursor.peek()
            && (FIRST_WORDS.iter().any(|(keyword, _)| *keyword == word.text) || word.text == "no")
        {
            return Err(word.mistake(
                format!("`{}` is a keyword", word.text),
                Some("choose another name".into()),
            ));
        }
        if let Some(word) = self.cursor.peek().filter(|_| self.names.avatars.len() >= MAX_AVATARS) {
            return Err(word.mistake(format!("a scene has {MAX_AVATARS} avatars at most"), None));
        }
        let mut visitor = Visitor::new(&self.new_name()?);
        visitor.name = self.cursor.optional_text()?.unwrap_or(visitor.name);
        let mut region = None;
        loop {
            if let Some(name) = self.after("in", |cursor| cursor.text())? {
                region = Some(name);
            } else if let Some(position) = self.after("at", |cursor| cursor.vector())? {
                visitor.position = Some(position);
            } else if let Some(group) = self.after("group", |cursor| cursor.text())? {
                visitor.group = Some(group);
            } else if let Some(language) = self.after("language", |cursor| cursor.text())? {
                visitor.language = language;
            } else if let Some(balance) =
                self.after("balance", |it| it.number::<u32>("an amount"))?
            {
                visitor.balance = balance.into();
            } else {
                return Ok(Setup::Avatar(visitor, region));
            }
        }
    }

    fn new_object(&mut self) -> Parsed<Setup> {
        let name = self.new_name()?;
        if self.cursor.peek_second().is_some_and(|word| word.text == "from")
            && self.cursor.take("rezzed")
        {
            self.cursor.require("from")?;
            return Ok(Setup::Rezzed { name, item: self.cursor.text()? });
        }
        let path = self.folder.join(self.cursor.path("the path of a script or a folder")?.0);
        let mut object =
            NewObject { name, path: path.components().collect(), ..NewObject::default() };
        loop {
            if let Some(position) = self.after("at", |cursor| cursor.vector())? {
                object.position = Some(position);
            } else if let Some(name) = self.after("in", |cursor| cursor.text())? {
                object.region = Some(name);
            } else if let Some(worn) = self.cursor.choose([("worn", true), ("owned", false)]) {
                self.cursor.require("by")?;
                object.owner = Some(self.avatar()?);
                object.worn_on = worn.then(|| self.attachment_point()).transpose()?;
            } else {
                return Ok(Setup::Object(object));
            }
        }
    }

    fn save(&mut self) -> Parsed<Setup> {
        let object = self.object()?;
        let (path, word) = self.cursor.path("the path of a `.lslo` file")?;
        if extension(&path) != "lslo" {
            return Err(word.mistake("an object is saved as a `.lslo` file", None));
        }
        Ok(Setup::Save(object, self.folder.join(path)))
    }

    fn pool(&mut self) -> Parsed<Setup> {
        let pools =
            [("region", Pool::Region), ("owner", Pool::Owner), ("attachments", Pool::Attachments)];
        let pool = self.cursor.choose(pools).ok_or_else(|| self.cursor.unexpected())?;
        Ok(Setup::Pool(pool, self.cursor.number("a number of bytes")?))
    }

    fn region(&mut self) -> Parsed<Setup> {
        let name = self.cursor.optional_text()?;
        let height = |cursor: &mut Cursor<'_>| {
            cursor.converted("a height from 0 to 512", |it| {
                it.parse().ok().filter(|it| (0.0..=512.0).contains(it))
            })
        };
        Ok(Setup::Region {
            name,
            ground: self.after("ground", height)?,
            water: self.after("water", height)?,
        })
    }

    fn fixture(&mut self) -> Parsed<Setup> {
        let url = Pattern(self.cursor.text()?);
        self.cursor.require("replies")?;
        let status = self.cursor.integer("a status such as 200")?;
        Ok(Setup::Http(HttpFixture {
            url,
            status,
            body: self.cursor.optional_text()?.unwrap_or_default(),
        }))
    }

    fn stub(&mut self) -> Parsed<Setup> {
        let names = || Builtin::all().map(|function| function.name);
        self.cursor.tried.extend(names().map(str::to_owned));
        let word = self.cursor.word("a function")?;
        let unknown = || {
            word.mistake(
                format!("there is no function `{}`", word.text),
                suggest(&word.text, names()),
            )
        };
        let function = Builtin::named(&word.text).ok_or_else(unknown)?;
        if !lslvm_vm::is_replaceable(function) {
            return Err(word
                .mistake(format!("`{}` needs no world, and cannot be stubbed", word.text), None));
        }
        let Some(ty) = function.result else {
            let help = Some(format!("write `stub {}` alone, and it does nothing", word.text));
            return match self.cursor.end() {
                Ok(()) => Ok(Setup::Stub(function, Literal::Value(Value::Integer(0)))),
                Err(_) => Err(word.mistake(format!("`{}` returns nothing", word.text), help)),
            };
        };
        self.cursor.require("returns")?;
        let first = self.cursor.peek().unwrap_or(word);
        let value = self.value()?;
        let given = match &value {
            Literal::Value(value) => value.ty(),
            Literal::KeyOf(_) => lslvm_compiler::Type::Key,
        };
        if !given.converts_to(ty) {
            return Err(
                first.mistake(format!("`{}` returns {ty}, not {given}", function.name), None)
            );
        }
        Ok(Setup::Stub(function, value))
    }
}
