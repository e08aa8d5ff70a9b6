//! The size of a procedure's statements in CIL, and of the code that suspends it.

use rustc_hash::FxHashSet;

use super::tables::{Entry, RuntimeCall, Tables};
use super::temporaries::Temporaries;
use crate::check::{Analysis, always_returns};
use crate::syntax::ast::{BinaryOp, Declaration, ExprId, Procedure, Script, StmtId, StmtKind};
use crate::{Type, descend};

const BRANCH: u64 = 5;
const RETURN: u64 = 1;
const POP: u64 = 1;
/// Comparing with zero.
pub(super) const NOT: u64 = 3;
/// The constructor, which sets the globals, has this much besides.
const CONSTRUCTOR: u64 = 7;
/// Storing a global's initial value.
const INITIALISE: u64 = 6;
/// A global's or a parameter's row in the tables.
const ROW: u64 = 6;

/// A procedure that has no yield point is left as it is.
const PLAIN_PROCEDURE: u64 = 26;
/// This and the next are fitted.
const SUSPENDABLE_PROCEDURE: u64 = 285;
const SAVED_VARIABLE: u64 = 48;
/// A call, a change of state, a loop or a jump backward.
const YIELD_POINT: u64 = 35;

/// Sizes the globals, or one procedure.
pub(super) struct Sizer<'a, 't> {
    pub script: &'a Script<'a>,
    pub analysis: &'a Analysis,
    tables: &'t mut Tables<'a>,
    /// `None` for the globals.
    pub procedure: Option<usize>,
    parameters: u32,
    result: Option<Type>,
    passed_labels: FxHashSet<u32>,
    pub yield_points: u64,
    pub temporaries: Temporaries,
}

impl<'a, 't> Sizer<'a, 't> {
    pub fn new(
        script: &'a Script<'a>,
        analysis: &'a Analysis,
        tables: &'t mut Tables<'a>,
        procedure: Option<usize>,
    ) -> Self {
        Self {
            script,
            analysis,
            tables,
            procedure,
            parameters: 0,
            result: None,
            passed_labels: FxHashSet::default(),
            yield_points: 0,
            temporaries: Temporaries::default(),
        }
    }

    pub fn globals(mut self) -> u64 {
        let globals = self.script.globals.iter();
        let sizes = globals.map(|it| self.row(it) + self.initial_value(it) + INITIALISE);
        CONSTRUCTOR + sizes.sum::<u64>()
    }

    /// `state` is the name of a handler's state.
    pub fn procedure(mut self, procedure: &'a Procedure<'a>, state: Option<&str>) -> u64 {
        (self.parameters, self.result) = (procedure.parameters.len() as u32, procedure.result);
        let name = match state {
            Some(state) => ["e", state, event_name(procedure.name.text)].concat(),
            None => ["g", procedure.name.text].concat(),
        };
        self.add(Entry::Name(name.into()));
        let rows: u64 = procedure.parameters.iter().map(|parameter| self.row(parameter)).sum();
        let end = if always_returns(self.script, procedure.body) { 0 } else { RETURN };
        let code = self.statement(procedure.body) + end;
        if self.yield_points == 0 {
            return rows + code + PLAIN_PROCEDURE;
        }
        let number = self.procedure.expect("it is sizing a procedure");
        let variables = self.analysis.procedures[number].locals.len() as u64;
        let saving = SAVED_VARIABLE * (variables + self.temporaries.count());
        rows + code + SUSPENDABLE_PROCEDURE + saving + YIELD_POINT * self.yield_points
    }

    pub fn add(&mut self, entry: Entry<'a>) {
        self.tables.add(entry, self.procedure);
    }

    /// The size of an instruction that names a local or a parameter. The first four locals have
    /// instructions of their own.
    pub fn local_access(&self, variable: u32) -> u64 {
        if (self.parameters..self.parameters + 4).contains(&variable) { 1 } else { 2 }
    }

    fn row(&mut self, variable: &'a Declaration<'a>) -> u64 {
        self.add(Entry::Name(variable.name.text.into()));
        ROW
    }

    fn initial_value(&mut self, variable: &Declaration<'_>) -> u64 {
        match variable.value {
            Some(value) => self.converted(value, variable.ty),
            None => self.default_value(variable.ty),
        }
    }

    fn statement(&mut self, id: StmtId) -> u64 {
        descend(|| match &self.script[id].kind {
            StmtKind::Empty => 0,
            &StmtKind::Expr(expr) => self.discarded(expr),
            StmtKind::Declare(local) => {
                self.initial_value(local) + self.local_access(self.analysis.target_of(id))
            }
            StmtKind::Block(body) => body.iter().map(|&stmt| self.statement(stmt)).sum(),
            &StmtKind::If { condition, then, otherwise } => {
                let otherwise = otherwise.map_or(0, |arm| BRANCH + self.statement(arm));
                self.condition(condition) + self.statement(then) + otherwise
            }
            StmtKind::Loop { setup, condition, steps, body } => {
                self.yield_points += 1;
                let clauses: u64 = setup.iter().chain(steps).map(|&it| self.discarded(it)).sum();
                clauses + self.condition(*condition) + self.statement(*body) + BRANCH
            }
            &StmtKind::DoWhile { body, condition } => {
                self.yield_points += 1;
                self.statement(body) + self.condition(condition)
            }
            StmtKind::Label(_) => {
                self.passed_labels.insert(self.analysis.target_of(id));
                0
            }
            StmtKind::Jump(_) => {
                let is_backward = self.passed_labels.contains(&self.analysis.target_of(id));
                self.yield_points += u64::from(is_backward);
                BRANCH
            }
            &StmtKind::Return(value) => match (value, self.result) {
                (Some(value), Some(ty)) => self.converted(value, ty) + RETURN,
                _ => value.map_or(0, |value| self.discarded(value)) + RETURN,
            },
            StmtKind::ChangeState(state) => {
                self.yield_points += 1;
                let change = 1 + self.literal(state.text) + self.runtime(RuntimeCall::ChangeState);
                change + self.result.map_or(0, |ty| self.default_value(ty)) + RETURN
            }
        })
    }

    fn discarded(&mut self, id: ExprId) -> u64 {
        self.expression(id) + if self.analysis[id].ty.is_some() { POP } else { 0 }
    }

    fn condition(&mut self, id: ExprId) -> u64 {
        let test = match self.analysis.type_of(id) {
            Type::Integer => 0,
            Type::Key => self.runtime(RuntimeCall::IsTrueKey),
            ty => self.default_value(ty) + self.operator(BinaryOp::Equal, ty, ty) + NOT,
        };
        self.expression(id) + test + BRANCH
    }
}

/// Second Life's compiler has its own names for some events.
fn event_name(event: &str) -> &str {
    match event {
        "listen" => "chat",
        "on_rez" => "rez",
        "run_time_permissions" => "run_time_perms",
        "remote_data" => "remote_event",
        other => other,
    }
}
