//! The lines that make something happen.

use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::*;
use lslvm_world::{ChatRange, Click, Movement};

use super::Parser;
use crate::language::cursor::{Cursor, Parsed};
use crate::language::step::{Action, AvatarAction, Literal, Sight};
use crate::objects::check_item_name;

type Rule = fn(&mut Parser<'_>) -> Parsed<AvatarAction>;

const VERBS: [(&str, Rule); 28] = [
    ("touches", |parser| parser.touch()),
    ("says", |parser| parser.speech(ChatRange::Say)),
    ("whispers", |parser| parser.speech(ChatRange::Whisper)),
    ("shouts", |parser| parser.speech(ChatRange::Shout)),
    ("presses", |parser| parser.press()),
    ("types", |parser| parser.cursor.text().map(AvatarAction::Type)),
    ("grants", |_| Ok(AvatarAction::Answer { grants: true })),
    ("denies", |_| Ok(AvatarAction::Answer { grants: false })),
    ("sits", |parser| {
        parser.cursor.require("on").and_then(|()| parser.link()).map(AvatarAction::Sit)
    }),
    ("stands", |_| Ok(AvatarAction::Gait(Movement::Standing))),
    ("wears", |parser| Ok(AvatarAction::Wear(parser.object()?, parser.attachment_point()?))),
    ("removes", |parser| parser.object().map(AvatarAction::Remove)),
    ("drops", |parser| parser.object().map(AvatarAction::Drop)),
    ("takes", |parser| parser.object().map(AvatarAction::Take)),
    ("rezzes", |parser| {
        Ok(AvatarAction::Rez(parser.object()?, parser.after("at", |it| it.vector())?))
    }),
    ("moves", |parser| {
        parser.cursor.require("to").and_then(|()| parser.cursor.vector()).map(AvatarAction::MoveTo)
    }),
    ("looks", |parser| parser.sight().map(AvatarAction::Look)),
    ("collapses", |_| Ok(AvatarAction::Ragdoll(true))),
    ("gets", |parser| parser.cursor.require("up").map(|()| AvatarAction::Ragdoll(false))),
    ("walks", |_| Ok(AvatarAction::Gait(Movement::Walking))),
    ("runs", |_| Ok(AvatarAction::Gait(Movement::Running))),
    ("flies", |_| Ok(AvatarAction::Gait(Movement::Flying))),
    ("stops", |_| Ok(AvatarAction::Gait(Movement::Standing))),
    ("holds", |parser| parser.hold()),
    ("bumps", |parser| parser.link().map(AvatarAction::Bump)),
    ("pays", |parser| parser.payment()),
    ("leaves", |_| Ok(AvatarAction::Leave)),
    ("returns", |_| Ok(AvatarAction::Return)),
];

const KEYS: [(&str, i32); 9] = [
    ("forward", CONTROL_FWD),
    ("back", CONTROL_BACK),
    ("left", CONTROL_LEFT),
    ("right", CONTROL_RIGHT),
    ("up", CONTROL_UP),
    ("down", CONTROL_DOWN),
    ("turn_left", CONTROL_ROT_LEFT),
    ("turn_right", CONTROL_ROT_RIGHT),
    ("mouse", CONTROL_LBUTTON),
];

/// Whether a line's second word is something that an avatar or an object does.
pub(super) fn is_verb_second(cursor: &Cursor<'_>) -> bool {
    cursor.peek_second().is_some_and(|word| {
        let mut verbs = VERBS.iter().map(|&(verb, _)| verb).chain(["crosses", "link", "lands"]);
        !word.quoted && verbs.any(|verb| verb == word.text)
    })
}

impl Parser<'_> {
    /// A line that starts with an avatar's name, or an object's.
    pub(super) fn action(&mut self) -> Parsed<Option<Action>> {
        if let Some(avatar) = self.try_avatar() {
            if self.cursor.take("crosses") {
                return self.crossing(avatar).map(Some);
            }
            let rule = self.cursor.choose(VERBS).ok_or_else(|| self.cursor.unexpected())?;
            return Ok(Some(Action::ByAvatar(avatar, rule(self)?)));
        }
        let Some(object) = self.try_object() else { return Ok(None) };
        if self.cursor.take("crosses") {
            return self.crossing(object).map(Some);
        }
        let link = self.link_of(object)?;
        let hits_object = self.cursor.choose([("bumps", true), ("lands", false)]);
        let other = hits_object.ok_or_else(|| self.cursor.unexpected())?.then(|| self.link());
        Ok(Some(Action::Collide(link, other.transpose()?)))
    }

    pub(super) fn send(&mut self) -> Parsed<Action> {
        let (to, number, text) =
            (self.object()?, self.cursor.integer("a number")?, self.cursor.text()?);
        let key = match self.cursor.optional_text()? {
            Some(text) => Literal::Value(Value::Key(text)),
            None if self.is_piece_next() => {
                self.value()?.suited_to(Some(lslvm_compiler::Type::Key))
            }
            None => {
                let name = self.try_avatar().or_else(|| self.try_object());
                name.map_or(Literal::Value(Value::Key(String::new())), Literal::KeyOf)
            }
        };
        Ok(Action::Send { to, number, text, key })
    }

    pub(super) fn request(&mut self) -> Parsed<Action> {
        let to = self.object()?;
        let method =
            self.cursor.choose(["GET", "POST", "PUT", "DELETE", "PATCH"].map(|it| (it, it)));
        let method = method.ok_or_else(|| self.cursor.unexpected())?.into();
        let path = self.cursor.optional_text()?.unwrap_or_default();
        let (body, mut headers) = (self.cursor.optional_text()?.unwrap_or_default(), Vec::new());
        while let Some(header) = self.after("header", |it| Ok((it.text()?, it.text()?)))? {
            headers.push(header);
        }
        Ok(Action::Request { to, method, path, body, headers })
    }

    pub(super) fn put(&mut self) -> Parsed<Action> {
        let (into, path) = (self.link()?, self.path("the path of an item")?);
        let name = self.after("as", |cursor| {
            let word = cursor.word("a name in quotes")?;
            check_item_name(&word.text).map_err(|cause| word.mistake(cause, None))?;
            Ok(word.text)
        })?;
        Ok(Action::Put { into, path, name })
    }

    pub(super) fn delete(&mut self) -> Parsed<Action> {
        Ok(Action::Delete(self.link()?, self.cursor.text()?))
    }

    pub(super) fn email(&mut self) -> Parsed<Action> {
        let to = self.object()?;
        self.cursor.require("from")?;
        Ok(Action::Email {
            to,
            from: self.cursor.text()?,
            subject: self.cursor.text()?,
            body: self.cursor.text()?,
        })
    }

    fn crossing(&mut self, who: String) -> Parsed<Action> {
        self.cursor.require("to")?;
        Ok(Action::Cross {
            who,
            to: self.cursor.text()?,
            at: self.after("at", |cursor| cursor.vector())?,
        })
    }

    fn touch(&mut self) -> Parsed<AvatarAction> {
        let (link, usual) = (self.link()?, Click::default());
        let face =
            self.after("face", |cursor| cursor.integer("a face's number"))?.unwrap_or(usual.face);
        let point = self.after("at", |cursor| cursor.vector())?.unwrap_or(usual.point);
        Ok(AvatarAction::Touch(link, Click { face, point }))
    }

    fn speech(&mut self, range: ChatRange) -> Parsed<AvatarAction> {
        let text = self.cursor.text()?;
        let channel = self.after("on", |cursor| cursor.integer("a channel"))?.unwrap_or(0);
        Ok(AvatarAction::Say { range, channel, text })
    }

    fn sight(&mut self) -> Parsed<Sight> {
        if self.cursor.take("away") {
            return Ok(Sight::Nothing);
        }
        self.cursor.require("at")?;
        match self.try_avatar().or_else(|| self.try_object()) {
            Some(name) => Ok(Sight::Named(name)),
            None => self.cursor.vector().map(Sight::Point),
        }
    }

    fn press(&mut self) -> Parsed<AvatarAction> {
        self.cursor.tried.extend(self.names.buttons.iter().map(|label| format!("{label:?}")));
        self.cursor.text().map(AvatarAction::Press)
    }

    fn hold(&mut self) -> Parsed<AvatarAction> {
        let mut keys = self.key()?;
        while self.cursor.take("and") {
            keys |= self.key()?;
        }
        self.cursor.require("for")?;
        Ok(AvatarAction::Hold(keys, self.cursor.duration()?))
    }

    /// A key also goes by its constant's name, with or without the prefix, in any case.
    fn key(&mut self) -> Parsed<i32> {
        if let Some(key) = self.cursor.choose(KEYS) {
            return Ok(key);
        }
        let mistake = self.cursor.unexpected();
        let constant = |name: &str| {
            let name = format!("CONTROL_{}", name.to_uppercase().trim_start_matches("CONTROL_"));
            match lslvm_compiler::builtins::NamedConstant::named(&name)?.value() {
                Value::Integer(key) => Some(key),
                _ => None,
            }
        };
        self.cursor.converted("a key", constant).map_err(|_| mistake)
    }

    fn payment(&mut self) -> Parsed<AvatarAction> {
        let link = self.link()?;
        let amount = |text: &str| text.trim_start_matches("L$").parse().ok().filter(|&it| it > 0);
        Ok(AvatarAction::Pay(link, self.cursor.converted("an amount above 0", amount)?))
    }
}
