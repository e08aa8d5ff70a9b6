//! Variables that are never mentioned, and functions that are never called. Both take memory.

use rustc_hash::FxHashSet;

use crate::check::{Analysis, Binding, Variable};
use crate::diagnostic::Diagnostics;
use crate::syntax::ast::{Declaration, ExprId, Name, Procedure, Script, Stmt, StmtId, StmtKind};
use crate::{Lint, Span};

const HELP: &str = "remove it to save memory, or start its name with `_`";

/// Each kind is in the order of the text.
pub(crate) struct Unused<'a> {
    pub globals: Vec<&'a Declaration<'a>>,
    pub functions: Vec<&'a Procedure<'a>>,
    /// Each with its whole statement.
    pub locals: Vec<(&'a Declaration<'a>, Span)>,
}

pub(super) fn find(script: &Script<'_>, analysis: &Analysis, diagnostics: &mut Diagnostics) {
    let Unused { globals, functions, locals } = Unused::in_script(script, analysis);
    let mut warn = |lint, noun: &str, name: Name<'_>| {
        if !name.text.starts_with('_') {
            let message = format!("the {noun} `{}` is unused", name.text);
            diagnostics.warning(lint, name.span, message, HELP);
        }
    };
    globals.iter().for_each(|global| warn(Lint::UnusedVariable, "global variable", global.name));
    functions.iter().for_each(|function| warn(Lint::UnusedFunction, "function", function.name));
    locals.iter().for_each(|(local, _)| warn(Lint::UnusedVariable, "variable", local.name));
}

impl<'a> Unused<'a> {
    pub fn in_script(script: &'a Script<'a>, analysis: &Analysis) -> Self {
        let starts: Vec<_> =
            script.procedures().map(|procedure| procedure.name.span.start).collect();
        let procedure_at = |span: Span| starts.partition_point(|&start| start < span.start);
        let mut globals = FxHashSet::default();
        let mut locals = FxHashSet::default();
        let mut functions = FxHashSet::default();
        for (id, expr) in (0..).map(ExprId).zip(&script.exprs) {
            match analysis[id].binding {
                Binding::Variable { variable: Variable::Global(global), .. } => {
                    globals.insert(global)
                }
                Binding::Variable { variable: Variable::Local(local), .. } => {
                    locals.insert((procedure_at(expr.span), local))
                }
                Binding::Function(function) if procedure_at(expr.span) != function as usize + 1 => {
                    functions.insert(function)
                }
                _ => continue,
            };
        }

        let unused_local = |(id, stmt): (StmtId, &'a Stmt<'a>)| {
            let StmtKind::Declare(local) = &stmt.kind else { return None };
            let is_used = locals.contains(&(procedure_at(stmt.span), analysis.target_of(id)));
            (!is_used).then_some((local, stmt.span))
        };
        Self {
            globals: all_but(&script.globals, &globals),
            functions: all_but(&script.functions, &functions),
            locals: (0..).map(StmtId).zip(&script.stmts).filter_map(unused_local).collect(),
        }
    }
}

fn all_but<'a, T>(all: &'a [T], used: &FxHashSet<u32>) -> Vec<&'a T> {
    (0..).zip(all).filter(|(index, _)| !used.contains(index)).map(|(_, each)| each).collect()
}
