//! The lines that start with `expect`.

use std::time::Duration;

use lslvm_world::{HappeningKind, Pattern, Region};

use super::Parser;
use crate::language::PATIENCE;
use crate::language::cursor::Parsed;
use crate::language::step::{AvatarCondition, Condition, Filter, ScriptCondition, Statement};

/// In an object's name.
const MAX_DOTS: usize = 64;

impl Parser<'_> {
    pub(super) fn expectation(&mut self) -> Parsed<Statement> {
        let wanted = !self.cursor.take("no");
        // An avatar or an object may be named like a kind, which has a text after it.
        let is_kind = self.cursor.peek_second().is_some_and(|word| word.quoted)
            && self.cursor.peek().is_some_and(|word| HappeningKind::NAMES.contains(&&*word.text));
        if wanted
            && !is_kind
            && let Some(check) = self.check()?
        {
            return Ok(check);
        }
        let filter = self.filter()?;
        Ok(Statement::Watch {
            filter,
            wanted,
            time: self.time(if wanted { "within" } else { "for" })?,
        })
    }

    fn time(&mut self, keyword: &str) -> Parsed<Duration> {
        Ok(self.after(keyword, |cursor| cursor.duration())?.unwrap_or(PATIENCE))
    }

    fn filter(&mut self) -> Parsed<Filter> {
        let kinds = HappeningKind::NAMES.iter().map(|&name| (name, name));
        let kind = self.cursor.choose_named("a kind of happening", kinds);
        let kind = kind.ok_or_else(|| self.cursor.unexpected())?;
        let pattern = Pattern(self.cursor.text()?);
        let mut filter = Filter { kind, pattern, from: None, to: None, number: None };
        loop {
            if self.cursor.take("from") {
                filter.from = Some(match self.try_script() {
                    Some((object, script)) => (object, Some(script)),
                    None => (self.object()?, None),
                });
            } else if HappeningKind::is_addressed(kind) && self.cursor.take("to") {
                filter.to = Some(match self.cursor.optional_text()? {
                    Some(address) => address,
                    None => self.try_object().map_or_else(|| self.avatar(), Ok)?,
                });
            } else if HappeningKind::is_numbered(kind) && self.cursor.take("on") {
                filter.number = Some(self.cursor.integer("a number")?);
            } else {
                return Ok(filter);
            }
        }
    }

    fn check(&mut self) -> Parsed<Option<Statement>> {
        let performer = self
            .try_avatar()
            .map(|it| (it, true))
            .or_else(|| self.try_object().map(|it| (it, false)));
        let wanted = performer.is_none() || !self.cursor.take("not");
        let about_animation = match &performer {
            Some((name, _)) => self.try_performance(name, wanted)?,
            None => self.try_clips()?,
        };
        if let Some(condition) = about_animation {
            return Ok(Some(Statement::CheckAnimation { condition, time: self.time("within")? }));
        }
        let condition = match performer {
            Some((avatar, true)) => Condition::Avatar(avatar, self.avatar_condition(wanted)?),
            Some((object, false)) if wanted => self.object_condition(object)?,
            Some(_) => return Err(self.cursor.unexpected()),
            None => {
                let Some((object, script)) = self.try_script() else { return Ok(None) };
                Condition::Script { object, script, condition: self.script_condition()? }
            }
        };
        Ok(Some(Statement::Check { condition, time: self.time("within")? }))
    }

    /// `OBJECT.SCRIPT`. The script is looked for only when the line is played.
    fn try_script(&mut self) -> Option<(String, String)> {
        self.cursor.tried.extend(self.names.scripts.iter().cloned());
        let word = self.cursor.peek()?;
        let split = |(at, _)| {
            Some((
                self.names.objects.get(&word.text[..at])?.clone(),
                word.text[at + 1..].to_owned(),
            ))
        };
        let names = word.text.match_indices('.').take(MAX_DOTS).find_map(split);
        if let (None, Some((_, script))) =
            (&names, word.text.split_once('.').filter(|_| self.is_thorough))
        {
            self.cursor
                .tried
                .extend(self.names.objects.iter().map(|object| format!("{object}.{script}")));
        }
        names.filter(|_| self.cursor.word("a script").is_ok())
    }

    fn avatar_condition(&mut self, wanted: bool) -> Parsed<AvatarCondition> {
        if self.cursor.take("sitting") {
            Ok(AvatarCondition::Sitting { wanted })
        } else if wanted && self.cursor.take("at") {
            self.cursor.vector().map(AvatarCondition::At)
        } else if wanted && self.cursor.take("balance") {
            self.cursor.require("is")?;
            self.cursor.integer("an amount").map(AvatarCondition::Balance)
        } else {
            Err(self.cursor.unexpected())
        }
    }

    fn object_condition(&mut self, object: String) -> Parsed<Condition> {
        if self.cursor.take("gone") {
            return Ok(Condition::Gone(object));
        }
        let link = self.link_of(object)?;
        let rule = self.try_constant("PRIM_", |name, _| Region::can_read_rule(name));
        let rule = rule.ok_or_else(|| self.cursor.unexpected())?;
        let face = self.after("face", |cursor| cursor.integer("a face's number"))?.unwrap_or(0);
        self.cursor.require("is")?;
        Ok(Condition::Parameter { link, rule, face, value: self.value()? })
    }

    fn script_condition(&mut self) -> Parsed<ScriptCondition> {
        let measures: [(_, fn(u64) -> _); 2] =
            [("memory", ScriptCondition::MemoryBelow), ("peak", ScriptCondition::PeakBelow)];
        if self.cursor.take("state") {
            Ok(ScriptCondition::State(self.cursor.word("a state's name")?.text))
        } else if self.cursor.take("global") {
            let name = self.cursor.word("a global's name")?.text;
            self.cursor.require("is")?;
            Ok(ScriptCondition::Global(name, self.value()?))
        } else if let Some(measure) = self.cursor.choose(measures) {
            self.cursor.require("below")?;
            self.cursor.number("a number of bytes").map(measure)
        } else {
            Err(self.cursor.unexpected())
        }
    }
}
