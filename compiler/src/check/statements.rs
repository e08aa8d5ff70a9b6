//! Checks statements.

use std::iter;

use super::names::Meaning;
use super::{Checker, a};
use crate::syntax::ast::{ExprId, Name, Script, StmtId, StmtKind};
use crate::{Lint, descend};

/// Second Life's rule, which looks only at how a statement ends: loops never count, and a
/// trailing `;` or label spoils it.
pub fn always_returns(script: &Script<'_>, stmt: StmtId) -> bool {
    descend(|| match &script[stmt].kind {
        StmtKind::Return(_) => true,
        StmtKind::Block(body) => body.last().is_some_and(|&last| always_returns(script, last)),
        &StmtKind::If { then, otherwise: Some(otherwise), .. } => {
            always_returns(script, then) && always_returns(script, otherwise)
        }
        _ => false,
    })
}

impl<'s> Checker<'_, 's> {
    pub(super) fn statement(&mut self, id: StmtId) {
        descend(|| match &self.script[id].kind {
            StmtKind::Empty | StmtKind::Label(_) => {}
            &StmtKind::Expr(expr) => self.discarded(expr),
            StmtKind::Declare(declaration) => {
                if let Some(value) = declaration.value {
                    _ = self.expect(value, declaration.ty);
                }
                let local = self.declare_local(declaration);
                self.set_target(id, local);
            }
            StmtKind::Block(body) => {
                self.scopes.open();
                body.iter().for_each(|&stmt| self.declare_labels(stmt));
                body.iter().for_each(|&stmt| self.statement(stmt));
                self.scopes.close();
            }
            &StmtKind::If { condition, then, otherwise } => {
                _ = self.value(condition);
                iter::once(then).chain(otherwise).for_each(|arm| self.conditional(arm));
            }
            StmtKind::Loop { setup, condition, steps, body } => {
                setup.iter().chain(steps).for_each(|&expr| self.discarded(expr));
                _ = self.value(*condition);
                self.conditional(*body);
            }
            &StmtKind::DoWhile { body, condition } => {
                self.conditional(body);
                _ = self.value(condition);
            }
            &StmtKind::Jump(label) => self.resolve(id, label, "label", |meaning| match meaning {
                Meaning::Label(label) => Some(label),
                _ => None,
            }),
            &StmtKind::Return(value) => self.return_statement(id, value),
            &StmtKind::ChangeState(state) => self.change_state(id, state),
        })
    }

    /// Checks the body of an `if`, an `else` or a loop.
    fn conditional(&mut self, body: StmtId) {
        if let StmtKind::Declare(_) = self.script[body].kind {
            let message = "a declaration cannot be the whole body of an `if`, `else` or loop";
            let help = "put it between `{` and `}`".to_owned();
            self.diagnostics.error_with_help(self.script[body].span, message, Some(help));
        }
        self.procedure.conditionals += 1;
        self.statement(body);
        self.procedure.conditionals -= 1;
    }

    /// A label is visible in its whole block, also when it is the bare body of an `if` or a loop.
    fn declare_labels(&mut self, id: StmtId) {
        descend(|| match self.script[id].kind {
            StmtKind::Label(name) => {
                let label = self.procedure.facts.labels;
                self.procedure.facts.labels += 1;
                self.set_target(id, label);
                self.declare(name, Meaning::Label(label));
                if !self.procedure.label_names.insert(name.text) {
                    let message = format!("a second label is called `{}`", name.text);
                    let help = "rename it: Second Life cannot save this script as Mono, \
                                and under LSO every jump goes to the last such label";
                    self.diagnostics.warning(Lint::DuplicateLabel, name.span, message, help);
                }
            }
            StmtKind::If { then, otherwise, .. } => {
                iter::once(then).chain(otherwise).for_each(|arm| self.declare_labels(arm));
            }
            StmtKind::Loop { body, .. } | StmtKind::DoWhile { body, .. } => {
                self.declare_labels(body);
            }
            _ => {}
        })
    }

    fn return_statement(&mut self, id: StmtId, value: Option<ExprId>) {
        let span = self.script[id].span;
        match (self.procedure.result, value) {
            (None, None) => {}
            (Some(ty), Some(value)) => _ = self.expect(value, ty),
            (Some(ty), None) => {
                self.diagnostics.error(span, format!("this `return` must give {}", a(ty)));
            }
            (None, Some(value)) => match self.expression(value) {
                // Second Life overlooks `return voidCall();` under a condition.
                Ok(None) if self.procedure.conditionals > 0 => {}
                Ok(_) if self.procedure.is_function => self
                    .diagnostics
                    .error(span, "this function has no return type, so cannot return a value"),
                Ok(_) => self.diagnostics.error(span, "an event handler cannot return a value"),
                Err(_) => {}
            },
        }
    }

    fn change_state(&mut self, id: StmtId, state: Name<'s>) {
        if self.procedure.is_function && self.procedure.conditionals == 0 {
            let help = format!("Second Life does accept `if (TRUE) state {};`", state.text);
            let message = "a function cannot change state";
            self.diagnostics.error_with_help(self.script[id].span, message, Some(help));
        }
        self.resolve(id, state, "state", |meaning| match meaning {
            Meaning::State(state) => Some(state),
            _ => None,
        });
    }

    fn resolve(
        &mut self,
        id: StmtId,
        name: Name<'s>,
        noun: &str,
        select: fn(Meaning) -> Option<u32>,
    ) {
        match self.scopes.find(name.text, select) {
            Some(target) => self.set_target(id, target),
            None => _ = self.undeclared(name, noun, select, iter::empty()),
        }
    }

    fn set_target(&mut self, id: StmtId, target: u32) {
        self.analysis.stmt_targets[id.0 as usize] = target;
    }
}
