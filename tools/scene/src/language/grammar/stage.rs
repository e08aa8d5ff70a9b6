//! The lines that set the stage, and its fixtures.

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::{Value, suggest};
use lslvm_world::{HttpFixture, Key, Pattern, Pool, Visitor};

use super::{Parser, RESERVED_WORDS};
use crate::files::extension;
use crate::language::cursor::{Cursor, Parsed};
use crate::language::step::{Action, Literal, NewAvatar, NewObject, Setup, Statement};

const MAX_AVATARS: usize = 10_000;

impl Parser<'_> {
    fn new_name(&mut self) -> Parsed<String> {
        let word = self.cursor.word("a name")?;
        if self.names.contains(&word.text) {
            return Err(word
                .mistake(format!("`{}` is taken", word.text), Some("choose another name".into())));
        }
        Ok(word.text)
    }

    pub(super) fn new_avatar(&mut self) -> Parsed<Setup> {
        if let Some(word) = self.cursor.peek()
            && (RESERVED_WORDS.iter().any(|(keyword, _)| *keyword == word.text)
                || word.text == "no")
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
        let (mut region, mut key) = (None, None);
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
            } else if self.cursor.take("key") {
                let parse = |text: &str| Some(Key::parse(text)).filter(|&key| key != Key::NULL);
                key = Some(self.cursor.converted("a UUID that is not the null key", parse)?);
            } else {
                return Ok(Setup::Avatar(NewAvatar { visitor, region, key }));
            }
        }
    }

    pub(super) fn new_object(&mut self) -> Parsed<Setup> {
        let name = self.new_name()?;
        if self.cursor.peek_second().is_some_and(|word| word.text == "from")
            && self.cursor.take("rezzed")
        {
            self.cursor.require("from")?;
            return Ok(Setup::Rezzed { name, item: self.cursor.text()? });
        }
        let path = self.path("the path of a script or a folder")?;
        let mut object = NewObject { name, path, ..NewObject::default() };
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

    pub(super) fn save(&mut self) -> Parsed<Setup> {
        let object = self.object()?;
        let (path, word) = self.cursor.path("the path of a `.lslo` file")?;
        if extension(&path) != "lslo" {
            return Err(word.mistake("an object is saved as a `.lslo` file", None));
        }
        Ok(Setup::Save(object, self.folder.join(path)))
    }

    pub(super) fn pool(&mut self) -> Parsed<Setup> {
        let pools =
            [("region", Pool::Region), ("owner", Pool::Owner), ("attachments", Pool::Attachments)];
        let pool = self.cursor.choose(pools).ok_or_else(|| self.cursor.unexpected())?;
        Ok(Setup::Pool(pool, self.cursor.number("a number of bytes")?))
    }

    pub(super) fn region(&mut self) -> Parsed<Statement> {
        let name = self.cursor.optional_text()?;
        if self.cursor.take("restarts") {
            return Ok(Statement::Action(Action::Restart(name)));
        }
        let height = |cursor: &mut Cursor<'_>| {
            cursor.converted("a height from 0 to 512", |it| {
                it.parse().ok().filter(|it| (0.0..=512.0).contains(it))
            })
        };
        let (ground, water) = (self.after("ground", height)?, self.after("water", height)?);
        Ok(Statement::Setup(Setup::Region { name, ground, water }))
    }

    pub(super) fn fixture(&mut self) -> Parsed<Setup> {
        let url = Pattern(self.cursor.text()?);
        self.cursor.require("replies")?;
        let status = self.cursor.integer("a status such as 200")?;
        let body = self.cursor.optional_text()?.unwrap_or_default();
        let mut fixture = HttpFixture { url, status, body, delay: None, content_type: None };
        loop {
            if let Some(delay) = self.after("after", |cursor| cursor.duration())? {
                fixture.delay = Some(delay.into());
            } else if let Some(named) = self.after("type", |cursor| cursor.text())? {
                fixture.content_type = Some(named);
            } else {
                return Ok(Setup::Http(fixture));
            }
        }
    }

    pub(super) fn stub(&mut self) -> Parsed<Setup> {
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
        let value = self.value()?.suited_to(Some(ty));
        let given = value.ty();
        if !given.converts_to(ty) {
            return Err(
                first.mistake(format!("`{}` returns {ty}, not {given}", function.name), None)
            );
        }
        Ok(Setup::Stub(function, value))
    }
}
