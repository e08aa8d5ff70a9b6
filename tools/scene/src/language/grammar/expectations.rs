//! The lines that start with `expect`, and those of them that check the state of things.

use std::time::Duration;

use lslvm_world::{HappeningKind, Pattern, Region};

use super::Parser;
use crate::language::PATIENCE;
use crate::language::cursor::{Parsed, Word};
use crate::language::step::{
    Action, AvatarCondition, Call, Comparison, Condition, Script, ScriptCondition, Statement,
};

impl Parser<'_> {
    pub(super) fn expectation(&mut self) -> Parsed<Statement> {
        if self.cursor.take("no") {
            return self.watch(false);
        }
        // An avatar or an object may be named like a keyword or a kind. What follows tells them apart.
        let is_kind = |word: &Word| HappeningKind::NAMES.contains(&&*word.text);
        let (first, second) = (self.cursor.peek(), self.cursor.peek_second());
        let is_name = first.as_ref().is_some_and(|word| self.names.contains(&word.text));
        let has_text = second.as_ref().is_some_and(|word| word.quoted);
        let has_filter = second.as_ref().is_some_and(is_kind);
        if (!is_name || has_filter) && self.cursor.take("never") {
            return self.never();
        }
        if (!is_name || has_text) && self.cursor.take("transcript") {
            return self.transcript();
        }
        if !(has_text && first.as_ref().is_some_and(is_kind))
            && let Some(check) = self.check()?
        {
            return Ok(check);
        }
        self.watch(true)
    }

    fn time(&mut self) -> Parsed<Duration> {
        Ok(self.after("within", |cursor| cursor.duration())?.unwrap_or(PATIENCE))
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
            return Ok(Some(Statement::CheckAnimation { condition, time: self.time()? }));
        }
        let condition = match performer {
            Some((name, _)) if wanted && self.cursor.take("at") => {
                Condition::At(name, self.cursor.vector()?, self.tolerance()?)
            }
            Some((name, _)) if wanted && self.cursor.take("velocity") => {
                Condition::Velocity(name, self.comparison()?)
            }
            Some((name, _)) if self.cursor.take("asleep") => Condition::Asleep { name, wanted },
            Some((avatar, true)) => Condition::Avatar(avatar, self.avatar_condition(wanted)?),
            Some((object, false)) if wanted => self.object_condition(object)?,
            Some(_) => return Err(self.cursor.unexpected()),
            None => {
                let Some(script) = self.try_script() else { return Ok(None) };
                if self.cursor.take("call") {
                    return self.expected_call(script).map(Some);
                }
                Condition::Script(script, self.script_condition()?)
            }
        };
        Ok(Some(Statement::Check { condition, time: self.time()? }))
    }

    fn expected_call(&mut self, script: Script) -> Parsed<Statement> {
        let call = self.call_in(script)?;
        let expected = Some((self.comparison()?, self.time()?));
        Ok(Statement::Action(Action::Call(Call { expected, ..call })))
    }

    fn comparison(&mut self) -> Parsed<Comparison> {
        if self.cursor.take("is") {
            return Ok(Comparison::Is(self.value()?, self.tolerance()?));
        }
        self.cursor.require("matches")?;
        Ok(Comparison::Matches(Pattern(self.cursor.text()?)))
    }

    fn tolerance(&mut self) -> Parsed<Option<f32>> {
        let size =
            |text: &str| text.parse().ok().filter(|size| (0.0..f32::INFINITY).contains(size));
        let is_given = self.cursor.take_sign("+-");
        is_given.then(|| self.cursor.converted("a number that is not below 0", size)).transpose()
    }

    fn avatar_condition(&mut self, wanted: bool) -> Parsed<AvatarCondition> {
        if self.cursor.take("sitting") {
            Ok(AvatarCondition::Sitting { wanted })
        } else if wanted && self.cursor.take("balance") {
            self.comparison().map(AvatarCondition::Balance)
        } else {
            Err(self.cursor.unexpected())
        }
    }

    fn object_condition(&mut self, object: String) -> Parsed<Condition> {
        if self.cursor.take("gone") {
            return Ok(Condition::Gone(object));
        }
        if let Some(name) = self.after("data", |cursor| cursor.text())? {
            return Ok(Condition::Data { object, name, comparison: self.comparison()? });
        }
        let link = self.link_of(object)?;
        let rule = self.try_constant("PRIM_", |name, _| Region::can_read_rule(name));
        let rule = rule.ok_or_else(|| self.cursor.unexpected())?;
        let face = self.after("face", |cursor| cursor.integer("a face's number"))?.unwrap_or(0);
        Ok(Condition::Parameter { link, rule, face, comparison: self.comparison()? })
    }

    fn script_condition(&mut self) -> Parsed<ScriptCondition> {
        let measures: [(_, fn(u64) -> _); 2] =
            [("memory", ScriptCondition::MemoryBelow), ("peak", ScriptCondition::PeakBelow)];
        if self.cursor.take("state") {
            Ok(ScriptCondition::State(self.cursor.word("a state's name")?.text))
        } else if self.cursor.take("global") {
            let name = self.cursor.word("a global's name")?.text;
            Ok(ScriptCondition::Global(name, self.comparison()?))
        } else if let Some(measure) = self.cursor.choose(measures) {
            self.cursor.require("below")?;
            self.cursor.number("a number of bytes").map(measure)
        } else {
            Err(self.cursor.unexpected())
        }
    }
}
