//! Scopes: declaring names and finding them.

use rustc_hash::FxHashMap;

use super::{Checker, Reported, Variable};
use crate::Type;
use crate::builtins::{Builtin, Event, NamedConstant};
use crate::diagnostic::suggest;
use crate::syntax::ast::{Declaration, Name};

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable(Variable, Type),
    Function(u32),
    State(u32),
    Label(u32),
}

impl Meaning {
    fn noun(self) -> &'static str {
        match self {
            Meaning::Variable(..) => "variable",
            Meaning::Function(_) => "function",
            Meaning::State(_) => "state",
            Meaning::Label(_) => "label",
        }
    }
}

#[derive(Default)]
pub struct Scopes<'s> {
    /// Each name's visible meanings, innermost last, with the depth of the scope that gave them.
    meanings: FxHashMap<&'s str, Vec<(usize, Meaning)>>,
    /// The names that each open scope has declared. The top level is never closed, so has no entry.
    open: Vec<Vec<&'s str>>,
}

impl<'s> Scopes<'s> {
    pub fn open(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn close(&mut self) {
        for name in self.open.pop().unwrap_or_default() {
            self.meanings.get_mut(name).and_then(Vec::pop);
        }
    }

    /// The innermost meaning of `name` that `select` accepts: each kind of use sees only its kind.
    pub fn find<T>(&self, name: &str, select: fn(Meaning) -> Option<T>) -> Option<T> {
        self.meanings.get(name)?.iter().rev().find_map(|&(_, meaning)| select(meaning))
    }

    /// Fails with the meaning that the name already has in the innermost scope.
    fn declare(&mut self, name: &'s str, meaning: Meaning) -> Result<(), Meaning> {
        let depth = self.open.len();
        let meanings = self.meanings.entry(name).or_default();
        if let Some(&(_, earlier)) = meanings.last().filter(|(at, _)| *at == depth) {
            return Err(earlier);
        }
        meanings.push((depth, meaning));
        if let Some(scope) = self.open.last_mut() {
            scope.push(name);
        }
        Ok(())
    }
}

impl<'s> Checker<'_, 's> {
    pub(super) fn declare(&mut self, name: Name<'s>, meaning: Meaning) {
        let text = name.text;
        let clash = if NamedConstant::named(text).is_some_and(|it| it.is_reserved) {
            format!("`{text}` is a built-in constant")
        } else if Event::named(text).is_some() {
            format!("`{text}` is the name of an event")
        } else if self.scopes.open.is_empty() && self.builtin(text).is_some_and(|it| it.is_reserved)
        {
            format!("`{text}` is a library function")
        } else if let Err(earlier) = self.scopes.declare(text, meaning) {
            format!("`{text}` is already declared in this scope, as a {}", earlier.noun())
        } else {
            return;
        };
        let help = format!("give this {} another name", meaning.noun());
        self.diagnostics.error_with_help(name.span, clash, Some(help));
    }

    pub(super) fn builtin(&self, name: &str) -> Option<Builtin> {
        Builtin::named(name).filter(|builtin| self.extensions || !builtin.is_extension)
    }

    pub(super) fn declare_local(&mut self, declaration: &Declaration<'s>) -> u32 {
        let local = self.procedure.facts.locals.len() as u32;
        self.procedure.facts.locals.push(declaration.ty);
        self.procedure.facts.local_names.push(declaration.name.span);
        self.declare(declaration.name, Meaning::Variable(Variable::Local(local), declaration.ty));
        local
    }

    /// Reports that no `noun` is called `name`, suggesting one that `select` accepts or a built-in.
    pub(super) fn undeclared<T>(
        &mut self,
        name: Name<'s>,
        noun: &str,
        select: fn(Meaning) -> Option<T>,
        built_in: impl Iterator<Item = &'static str>,
    ) -> Reported {
        if self.diagnostics.is_full() {
            return Reported;
        }
        let text = name.text;
        if noun == "function"
            && text.strip_prefix("os").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        {
            let message = format!(
                "there is no function called `{text}`: OpenSim's extensions are not supported"
            );
            self.diagnostics.error_with_help(
                name.span,
                message,
                Some(
                    "only Second Life's functions, whose names start with `ll`, exist here".into(),
                ),
            );
            return Reported;
        }
        let other_meaning = self.scopes.find(text, Some).map(Meaning::noun);
        let other_meaning = other_meaning.or(self.builtin(text).map(|_| "function"));
        let help = match other_meaning {
            Some(other) => Some(format!("`{text}` is a {other}")),
            None if Builtin::named(text).is_some() => {
                Some("it is an extension, which `--extensions` turns on".into())
            }
            None => {
                let declared = self.scopes.meanings.keys().copied();
                let declared = declared.filter(|name| self.scopes.find(name, select).is_some());
                suggest(text, declared.chain(built_in.map(|name| name as &str)))
            }
        };
        let message = format!("there is no {noun} called `{text}` here");
        self.diagnostics.error_with_help(name.span, message, help);
        Reported
    }
}
