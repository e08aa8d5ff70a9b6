//! Statements that follow a `return`, a `jump` or a change of state.

use crate::Lint;
use crate::diagnostic::Diagnostics;
use crate::syntax::ast::{Script, StmtId, StmtKind};

/// What is known of a statement.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// It never reaches its own end.
    leaves: bool,
    /// A jump from outside it can land in it.
    is_labelled: bool,
}

pub(super) fn find(script: &Script<'_>, diagnostics: &mut Diagnostics) {
    // A statement's parts come before it.
    let mut flows: Vec<Flow> = Vec::with_capacity(script.stmts.len());
    for stmt in &script.stmts {
        let of = |id: StmtId| flows[id.0 as usize];
        let flow = match stmt.kind {
            StmtKind::Return(_) | StmtKind::Jump(_) | StmtKind::ChangeState(_) => {
                Flow { leaves: true, is_labelled: false }
            }
            StmtKind::Label(_) => Flow { leaves: false, is_labelled: true },
            StmtKind::If { then, otherwise, .. } => {
                let (then, otherwise) = (of(then), otherwise.map(of).unwrap_or_default());
                Flow {
                    leaves: then.leaves && otherwise.leaves,
                    is_labelled: then.is_labelled || otherwise.is_labelled,
                }
            }
            // LSL wants a `return` even after an endless loop.
            StmtKind::Loop { body, .. } | StmtKind::DoWhile { body, .. } => {
                Flow { leaves: false, ..of(body) }
            }
            StmtKind::Block(ref body) => {
                let (mut has_left, mut has_warned) = (false, false);
                for &id in body {
                    if of(id).is_labelled {
                        (has_left, has_warned) = (false, false);
                    }
                    // A `break` is written out of habit, and a declaration may serve a later label.
                    let is_idle = matches!(&script[id].kind, StmtKind::Empty | StmtKind::Jump(_))
                        || matches!(&script[id].kind, StmtKind::Declare(it) if it.value.is_none());
                    if has_left && !is_idle && !std::mem::replace(&mut has_warned, true) {
                        let help = "the statement before it always returns, jumps or changes state";
                        diagnostics.warning(
                            Lint::UnreachableCode,
                            script[id].span,
                            "this code is unreachable",
                            help,
                        );
                    }
                    has_left |= of(id).leaves;
                }
                Flow { leaves: has_left, is_labelled: false }
            }
            StmtKind::Empty | StmtKind::Expr(_) | StmtKind::Declare(_) => Flow::default(),
        };
        flows.push(flow);
    }
}
