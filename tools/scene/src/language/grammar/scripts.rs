//! The lines that reach into a script.

use lslvm_compiler::builtins::Event;
use lslvm_compiler::suggest;

use super::Parser;
use crate::language::cursor::{Mistake, Parsed};
use crate::language::step::{Action, Call, Literal, Script, Scripts, Statement};
use crate::wording::signature;

/// In an object's name.
const MAX_DOTS: usize = 64;

impl Parser<'_> {
    pub(super) fn call(&mut self) -> Parsed<Action> {
        let script = self.script()?;
        self.call_in(script).map(Action::Call)
    }

    /// `f(VALUE, ...)`. The function is looked for only when the line is played.
    pub(super) fn call_in(&mut self, script: Script) -> Parsed<Call> {
        let function = self.cursor.called_name("a call such as f(1, \"text\")")?.text;
        let parts = self.cursor.bracketed(['(', ')'])?;
        Ok(Call { script, function, arguments: self.values_in(parts)?, expected: None })
    }

    pub(super) fn set(&mut self) -> Parsed<Action> {
        let script = self.script()?;
        self.cursor.require("global")?;
        let name = self.cursor.word("a global's name")?.text;
        self.cursor.require("to")?;
        Ok(Action::Set(script, name, self.value()?))
    }

    pub(super) fn show(&mut self) -> Parsed<Statement> {
        let script = self.script()?;
        let name = self.after("global", |cursor| Ok(cursor.word("a global's name")?.text))?;
        Ok(Statement::Show(script, name))
    }

    pub(super) fn reset(&mut self) -> Parsed<Action> {
        self.scripts().map(Action::Reset)
    }

    pub(super) fn raise(&mut self) -> Parsed<Action> {
        let scripts = self.scripts()?;
        let names = || Event::all().map(|event| event.name);
        self.cursor.tried.extend(names().map(str::to_owned));
        let word = self.cursor.called_name("an event such as touch_start(1)")?;
        let event = Event::named(&word.text).ok_or_else(|| {
            word.mistake(format!("there is no event `{}`", word.text), suggest(&word.text, names()))
        })?;
        let parts = self.cursor.bracketed(['(', ')'])?;
        let arguments = Literal::all_suited_to(&self.values_in(parts)?, event.parameters);
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty()));
        let suits = types.len() == event.parameters.len()
            && types.iter().zip(event.parameters).all(|(given, &wanted)| given.converts_to(wanted));
        if !suits {
            let (wanted, given) = (signature(event.parameters), signature(&types));
            let message = format!("`{}` takes {wanted}, not {given}", event.name);
            return Err(Mistake {
                range: word.range.end..self.cursor.offset(),
                message,
                help: None,
            });
        }
        let cause = match self.cursor.take("by") {
            true => Some(self.try_object().map_or_else(|| self.avatar(), Ok)?),
            false => None,
        };
        Ok(Action::Raise { scripts, event, arguments, cause })
    }

    fn script(&mut self) -> Parsed<Script> {
        if let Some(script) = self.try_script() {
            return Ok(script);
        }
        let mut ahead = self.cursor.clone();
        let word = ahead.word("a script, as OBJECT.SCRIPT")?;
        let help = suggest(&word.text, self.cursor.tried.iter().map(String::as_str));
        Err(word
            .mistake(format!("expected a script, as OBJECT.SCRIPT, found `{}`", word.text), help))
    }

    fn scripts(&mut self) -> Parsed<Scripts> {
        if let Some(object) = self.try_object() {
            return Ok(Scripts { object, name: None });
        }
        let Script { object, name } = self.try_script().ok_or_else(|| self.cursor.unexpected())?;
        Ok(Scripts { object, name: Some(name) })
    }

    /// `OBJECT.SCRIPT`. The script is looked for only when the line is played.
    pub(super) fn try_script(&mut self) -> Option<Script> {
        self.cursor.tried.extend(self.names.scripts.iter().cloned());
        let word = self.cursor.peek()?;
        let split = |(at, _)| {
            let object = self.names.objects.get(&word.text[..at])?.clone();
            Some(Script { object, name: word.text[at + 1..].to_owned() })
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
}
