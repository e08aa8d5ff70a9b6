//! Resolves names and checks types.
//!
//! In: a syntax tree. Out: an [`Analysis`], which is complete only if no error was reported. An
//! expression that holds an error has no type, and nothing more is reported about what uses it.

mod effects;
mod expressions;
mod globals;
mod names;
mod operators;
mod statements;

use std::ops::Index;

pub use effects::Effects;
pub use operators::binary_result;
pub use statements::always_returns;

use crate::builtins::{Builtin, Event, NamedConstant};
use crate::diagnostic::Diagnostics;
use crate::ir::{Import, ImportId};
use crate::syntax::ast::{ExprId, Procedure, Script, State, StmtId};
use crate::{Type, Value, Vocabulary};
use names::{Meaning, Scopes};

/// What the checker learned about a script.
#[derive(Default)]
pub struct Analysis {
    exprs: Vec<ExprFacts>,
    /// The local that a declaration makes, the label of a label or jump, or the state changed to.
    stmt_targets: Vec<u32>,
    /// The initial value of each global.
    pub globals: Vec<Value>,
    /// In the order of [`Script::procedures`].
    pub procedures: Vec<ProcedureFacts>,
    /// The host's functions that it calls, and the value of each use of the host's constants.
    pub imports: Vec<Import>,
    host_constants: Vec<Value>,
}

#[derive(Clone, Copy, Default)]
pub struct ExprFacts {
    /// `None` for a call that returns nothing.
    pub ty: Option<Type>,
    pub binding: Binding,
    pub effects: Effects,
}

/// What a name or a call refers to.
#[derive(Clone, Copy, Default)]
pub enum Binding {
    #[default]
    None,
    /// `component` counts x, y, z, s from 0.
    Variable {
        variable: Variable,
        component: Option<u8>,
    },
    Constant(Constant),
    Function(u32),
    Builtin(Builtin),
    Import(ImportId),
}

#[derive(Clone, Copy)]
pub enum Constant {
    BuiltIn(NamedConstant),
    Host(u32),
}

#[derive(Clone, Copy)]
pub enum Variable {
    Local(u32),
    Global(u32),
}

#[derive(Default)]
pub struct ProcedureFacts {
    /// The parameters, then one entry for each declaration.
    pub locals: Vec<Type>,
    /// Where each of `locals` is named.
    pub local_names: Vec<crate::Span>,
    pub labels: u32,
    pub event: Option<Event>,
}

impl Analysis {
    /// The type of an expression that is known to have a value.
    pub fn type_of(&self, expr: ExprId) -> Type {
        self[expr].ty.expect("the checker refuses a missing value")
    }

    pub fn value_of(&self, constant: Constant) -> Value {
        match constant {
            Constant::BuiltIn(constant) => constant.value(),
            Constant::Host(index) => self.host_constants[index as usize].clone(),
        }
    }

    pub fn target_of(&self, stmt: StmtId) -> u32 {
        self.stmt_targets[stmt.0 as usize]
    }
}

impl Index<ExprId> for Analysis {
    type Output = ExprFacts;

    fn index(&self, expr: ExprId) -> &ExprFacts {
        &self.exprs[expr.0 as usize]
    }
}

/// Proof that an error has been reported.
#[derive(Clone, Copy)]
struct Reported;

struct Checker<'a, 's> {
    script: &'a Script<'s>,
    extensions: bool,
    vocabulary: &'a Vocabulary,
    diagnostics: &'a mut Diagnostics,
    analysis: Analysis,
    scopes: Scopes<'s>,
    procedure: CurrentProcedure<'s>,
}

#[derive(Default)]
struct CurrentProcedure<'s> {
    facts: ProcedureFacts,
    result: Option<Type>,
    is_function: bool,
    /// How many `if`s and loops enclose the statement being checked.
    conditionals: u32,
    label_names: rustc_hash::FxHashSet<&'s str>,
}

pub fn check(
    script: &Script<'_>,
    extensions: bool,
    vocabulary: &Vocabulary,
    diagnostics: &mut Diagnostics,
) -> Analysis {
    let analysis = Analysis {
        exprs: vec![ExprFacts::default(); script.exprs.len()],
        stmt_targets: vec![0; script.stmts.len()],
        ..Analysis::default()
    };
    let (scopes, procedure) = (Scopes::default(), CurrentProcedure::default());
    let mut checker =
        Checker { script, extensions, vocabulary, diagnostics, analysis, scopes, procedure };
    checker.declare_top_level();
    checker.evaluate_globals();
    for function in &script.functions {
        checker.procedure(function, None);
    }
    for state in &script.states {
        checker.state(state);
    }
    checker.analysis
}

impl<'s> Checker<'_, 's> {
    fn fail<T>(&mut self, span: crate::Span, message: impl Into<String>) -> Result<T, Reported> {
        self.diagnostics.error(span, message);
        Err(Reported)
    }

    fn declare_top_level(&mut self) {
        let script = self.script;
        let globals = (0..).zip(&script.globals).map(|(index, global)| {
            (global.name, Meaning::Variable(Variable::Global(index), global.ty))
        });
        let functions = (0..).zip(&script.functions).map(|(i, f)| (f.name, Meaning::Function(i)));
        let states = (0..).zip(&script.states).map(|(i, state)| (state.name, Meaning::State(i)));
        let mut all: Vec<_> = globals.chain(functions).chain(states).collect();
        // In source order, so that a clash is reported at the later name.
        all.sort_by_key(|(name, _)| name.span);
        for (name, meaning) in all {
            self.declare(name, meaning);
        }
    }

    fn state(&mut self, state: &State<'s>) {
        if state.handlers.is_empty() {
            let message = format!("state `{}` needs at least one event handler", state.name.text);
            self.diagnostics.error(state.name.span, message);
        }
        let mut handled = Vec::new();
        for handler in &state.handlers {
            let event = self.event_of(handler);
            if let Ok(event) = event {
                if handled.contains(&event) {
                    let message = format!("this state already handles `{}`", event.name);
                    self.diagnostics.error(handler.name.span, message);
                } else {
                    handled.push(event);
                }
            }
            self.procedure(handler, Some(event));
        }
    }

    fn event_of(&mut self, handler: &Procedure<'s>) -> Result<Event, Reported> {
        let name = handler.name;
        let Some(event) = Event::named(name.text) else {
            let events = Event::all().map(|event| event.name);
            let help = crate::suggest(name.text, events)
                .or_else(|| Some("functions are defined before the `default` state".to_owned()));
            let message = format!("`{}` is not an event", name.text);
            self.diagnostics.error_with_help(name.span, message, help);
            return Err(Reported);
        };
        if !handler.parameters.iter().map(|parameter| &parameter.ty).eq(event.parameters) {
            let wanted = signature(event.name, event.parameters);
            return self.fail(name.span, format!("this handler must be declared as `{wanted}`"));
        }
        Ok(event)
    }

    /// Checks a function or, given its event, a handler.
    fn procedure(&mut self, procedure: &Procedure<'s>, event: Option<Result<Event, Reported>>) {
        self.procedure = CurrentProcedure {
            facts: ProcedureFacts {
                event: event.and_then(Result::ok),
                ..ProcedureFacts::default()
            },
            result: procedure.result,
            is_function: event.is_none(),
            ..CurrentProcedure::default()
        };
        if !procedure.broken {
            self.scopes.open();
            for parameter in &procedure.parameters {
                self.declare_local(parameter);
            }
            self.statement(procedure.body);
            self.scopes.close();
            if let Some(ty) = procedure.result
                && !always_returns(self.script, procedure.body)
            {
                let message =
                    format!("`{}` can end without returning a value", procedure.name.text);
                let help = format!("end it with a `return` that gives {}", a(ty));
                self.diagnostics.error_with_help(procedure.name.span, message, Some(help));
            }
        }
        self.analysis.procedures.push(std::mem::take(&mut self.procedure.facts));
    }
}

fn signature(name: &str, parameters: &[Type]) -> String {
    let parameters: Vec<_> = parameters.iter().map(Type::to_string).collect();
    format!("{name}({})", parameters.join(", "))
}

/// The type's name after its indefinite article.
fn a(ty: Type) -> String {
    if ty == Type::Integer { format!("an {ty}") } else { format!("a {ty}") }
}
