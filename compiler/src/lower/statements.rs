//! Lowers statements, and places the checks of fuel and of Mono's memory limit.
//!
//! Mono's limit is tested where no temporaries are alive: before a statement that calls the
//! world, on each turn of a loop that allocates, and on leaving a procedure that has allocated.

use super::Lowering;
use super::blocks::Label;
use crate::ir::{Exit, Instr, Operand, Place, Probe, Register, Routine, StateId};
use crate::syntax::ast::{ExprId, StmtId, StmtKind};
use crate::{Span, descend};

/// One of the script's labels.
#[derive(Clone, Copy)]
pub struct JumpTarget {
    label: Label,
    allocations_before: u32,
}

impl JumpTarget {
    pub fn new(label: Label) -> Self {
        Self { label, allocations_before: 0 }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let span = self.script[id].span;
        let target = self.analysis.target_of(id);
        if !matches!(
            self.script[id].kind,
            StmtKind::Empty | StmtKind::Block(_) | StmtKind::Label(_)
        ) {
            self.visit(Probe::Statement, span);
        }
        descend(|| match &self.script[id].kind {
            StmtKind::Empty => {}
            &StmtKind::Expr(expr) => self.effects_of(&[expr]),
            StmtKind::Declare(declaration) => {
                let local = Some(Place::Register(Register(target)));
                let value = match declaration.value {
                    Some(value) => {
                        self.check_before(value);
                        self.converted(value, declaration.ty, local)
                    }
                    None => self.constant(&declaration.ty.default_value(), local, span),
                };
                self.copy(value, local, span);
                self.open_scope(target, span);
            }
            StmtKind::Block(body) => {
                let outer_end = std::mem::replace(&mut self.scope_end, span.end);
                body.iter().for_each(|&stmt| self.statement(stmt));
                self.scope_end = outer_end;
            }
            &StmtKind::If { condition, then, otherwise } => {
                self.if_else(condition, then, otherwise)
            }
            StmtKind::Loop { setup, condition, steps, body } => {
                self.effects_of(setup);
                self.repeat(true, *body, steps, *condition, span);
            }
            &StmtKind::DoWhile { body, condition } => {
                self.repeat(false, body, &[], condition, span)
            }
            StmtKind::Label(_) => {
                self.labels[target as usize].allocations_before = self.allocations;
                self.blocks.place(self.labels[target as usize].label);
            }
            StmtKind::Jump(_) => {
                let JumpTarget { label, allocations_before } = self.labels[target as usize];
                if self.blocks.at(label).is_some() {
                    self.make_loop_head(label, self.allocations > allocations_before, span);
                }
                self.blocks.end(Exit::Jump(label));
            }
            &StmtKind::Return(value) => self.return_statement(value, span),
            StmtKind::ChangeState(_) => {
                // In a function this only returns: the caller runs on until the handler ends.
                self.perform(Routine::ChangeState(StateId(target)), Vec::new(), span);
                self.return_default(span);
            }
        })
    }

    fn effects_of(&mut self, exprs: &[ExprId]) {
        for &expr in exprs {
            self.check_before(expr);
            self.discard(expr);
        }
    }

    fn condition(&mut self, condition: ExprId, then: Label, otherwise: Label) {
        self.check_before(condition);
        self.branch(condition, then, otherwise);
    }

    fn if_else(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        let (then_label, else_label, end) = (self.label(), self.label(), self.label());
        self.condition(condition, then_label, else_label);
        self.blocks.place(then_label);
        self.statement(then);
        if let Some(otherwise) = otherwise {
            self.blocks.end(Exit::Jump(end));
            self.blocks.place(else_label);
            self.statement(otherwise);
            self.blocks.place(end);
        } else {
            self.blocks.place(else_label);
        }
    }

    /// A loop tests at its foot, so that a turn takes one branch. `while` and `for` repeat the
    /// test before the first turn.
    fn repeat(
        &mut self,
        tests_first: bool,
        body: StmtId,
        steps: &[ExprId],
        condition: ExprId,
        span: Span,
    ) {
        let (head, end) = (self.label(), self.label());
        if self.loop_depth == 0 {
            self.check_memory_if_allocated(span);
        }
        if tests_first {
            self.condition(condition, head, end);
        }
        self.blocks.place(head);
        self.make_loop_head(head, false, span);
        let allocations_before = self.allocations;
        self.loop_depth += 1;
        let first_site = self.module.sites.len();
        self.statement(body);
        self.mark_pass(first_site);
        self.effects_of(steps);
        self.probe(Probe::Turn, self.script[condition].span);
        self.condition(condition, head, end);
        self.loop_depth -= 1;
        self.make_loop_head(head, self.allocations > allocations_before, span);
        self.blocks.place(end);
    }

    /// Makes the block at `head` start with a tick and, if the loop allocates, a memory check.
    fn make_loop_head(&mut self, head: Label, allocates: bool, span: Span) {
        let mut instrs = std::mem::take(self.blocks.at(head).expect("it is placed"));
        if !matches!(instrs.first(), Some(Instr::Tick(_))) {
            instrs.insert(0, Instr::Tick(self.site(span)));
        }
        if allocates
            && !matches!(instrs.get(1), Some(Instr::Run { routine: Routine::CheckMemory, .. }))
        {
            let (routine, site) = (Routine::CheckMemory, self.site(span));
            instrs.insert(1, Instr::Run { routine, result: None, operands: Vec::new(), site });
        }
        *self.blocks.at(head).expect("it is placed") = instrs;
    }

    fn return_statement(&mut self, value: Option<ExprId>, span: Span) {
        let (Some(value), Some(ty)) = (value, self.result) else {
            self.effects_of(value.as_slice());
            return self.return_default(span);
        };
        if self.allocations > 0 || self.analysis[value].effects.calls_world {
            self.perform(Routine::CheckMemory, Vec::new(), span);
        }
        let value = self.converted(value, ty, None);
        self.leave(value, span);
    }

    /// Returns nothing, or the default value of the function's type.
    pub(super) fn return_default(&mut self, span: Span) {
        self.check_memory_if_allocated(span);
        match self.result {
            Some(ty) => {
                let value = self.constant(&ty.default_value(), None, span);
                self.leave(value, span);
            }
            None => self.blocks.end(Exit::Return(None)),
        }
    }

    fn leave(&mut self, value: Operand, span: Span) {
        let value = match self.rounded(value) {
            // The local is about to be let go anyway.
            Operand::Read(Place::Register(local)) if self.function[local].is_reference() => {
                Operand::Take(local)
            }
            other => self.owned(other, span),
        };
        self.free(&[value]);
        self.blocks.end(Exit::Return(Some(value)));
    }

    fn check_before(&mut self, expr: ExprId) {
        if self.analysis[expr].effects.calls_world {
            self.perform(Routine::CheckMemory, Vec::new(), self.script[expr].span);
        }
    }

    fn check_memory_if_allocated(&mut self, span: Span) {
        if self.allocations > 0 {
            self.perform(Routine::CheckMemory, Vec::new(), span);
        }
    }
}
