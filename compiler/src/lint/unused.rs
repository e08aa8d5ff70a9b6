//! Variables that are never mentioned, and functions that are never called. Both take memory.

use rustc_hash::FxHashSet;

use crate::check::{Analysis, Binding, Variable};
use crate::diagnostic::Diagnostics;
use crate::syntax::ast::{ExprId, Name, Script, StmtId, StmtKind};
use crate::{Lint, Span};

const HELP: &str = "remove it to save memory, or start its name with `_`";

pub(super) fn find(script: &Script<'_>, analysis: &Analysis, diagnostics: &mut Diagnostics) {
    let starts: Vec<_> = script.procedures().map(|procedure| procedure.name.span.start).collect();
    let procedure_at = |span: Span| starts.partition_point(|&start| start < span.start);
    let mut globals = FxHashSet::default();
    let mut locals = FxHashSet::default();
    let mut functions = FxHashSet::default();
    for (id, expr) in (0..).map(ExprId).zip(&script.exprs) {
        match analysis[id].binding {
            Binding::Variable { variable: Variable::Global(global), .. } => globals.insert(global),
            Binding::Variable { variable: Variable::Local(local), .. } => {
                locals.insert((procedure_at(expr.span), local))
            }
            Binding::Function(function) if procedure_at(expr.span) != function as usize + 1 => {
                functions.insert(function)
            }
            _ => continue,
        };
    }

    let mut warn = |lint, noun: &str, name: Name<'_>| {
        if !name.text.starts_with('_') {
            diagnostics.warning(
                lint,
                name.span,
                format!("the {noun} `{}` is unused", name.text),
                HELP,
            );
        }
    };
    for (_, global) in (0..).zip(&script.globals).filter(|(index, _)| !globals.contains(index)) {
        warn(Lint::UnusedVariable, "global variable", global.name);
    }
    for (_, function) in
        (0..).zip(&script.functions).filter(|(index, _)| !functions.contains(index))
    {
        warn(Lint::UnusedFunction, "function", function.name);
    }
    for (id, stmt) in (0..).map(StmtId).zip(&script.stmts) {
        if let StmtKind::Declare(local) = &stmt.kind
            && !locals.contains(&(procedure_at(stmt.span), analysis.target_of(id)))
        {
            warn(Lint::UnusedVariable, "variable", local.name);
        }
    }
}
