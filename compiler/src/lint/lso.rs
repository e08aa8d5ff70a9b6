//! Warns of what LSO would refuse, or run differently from Mono, where the source shows it.

use rustc_hash::FxHashMap;

use crate::check::{Analysis, Binding, Variable};
use crate::diagnostic::Diagnostics;
use crate::syntax::ast::{BinaryOp, ExprId, ExprKind, Script, StmtId, StmtKind, UnaryOp};
use crate::{Lint, Type, Value};

pub fn compare_with_lso(script: &Script<'_>, analysis: &Analysis, diagnostics: &mut Diagnostics) {
    let mut linter = Linter { script, analysis, diagnostics };
    linter.global_lists();
    linter.jumps();
    let is_truth = linter.truth_values();
    for id in (0..script.exprs.len() as u32).map(ExprId) {
        linter.expression(id, is_truth[id.0 as usize]);
    }
}

struct Linter<'a, 's> {
    script: &'a Script<'s>,
    analysis: &'a Analysis,
    diagnostics: &'a mut Diagnostics,
}

impl Linter<'_, '_> {
    fn warn(&mut self, id: ExprId, message: &str, help: &str) {
        self.diagnostics.warning(Lint::LsoDifference, self.script[id].span, message, help);
    }

    fn global_lists(&mut self) {
        let values = self.script.globals.iter().filter_map(|global| global.value);
        for value in values {
            let ExprKind::List(items) = &self.script[value].kind else { continue };
            for &item in items {
                let Binding::Variable { variable: Variable::Global(index), .. } =
                    self.analysis[item].binding
                else {
                    continue;
                };
                let global = &self.script.globals[index as usize];
                if global.value.is_none() {
                    self.warn(
                        item,
                        "LSO refuses a global with no value in a global list",
                        "give it a value",
                    );
                } else if global.ty == Type::Key {
                    self.warn(
                        item,
                        "under LSO this key becomes a string in the list",
                        "build the list in `state_entry`",
                    );
                }
            }
        }
    }

    fn jumps(&mut self) {
        let starts: Vec<_> = self.script.procedures().map(|it| it.name.span.start).collect();
        let mut previous = FxHashMap::default();
        for (id, stmt) in (0..).map(StmtId).zip(&self.script.stmts) {
            let StmtKind::Jump(label) = stmt.kind else { continue };
            let procedure = starts.partition_point(|&start| start < stmt.span.start);
            if let Some(span) = previous.insert((procedure, self.analysis.target_of(id)), stmt.span)
            {
                let message = format!("under LSO only the last jump to `{}` works", label.text);
                self.diagnostics.warning(
                    Lint::LsoDifference,
                    span,
                    message,
                    "give each jump a label of its own",
                );
            }
        }
    }

    /// For each expression, whether all that matters of it is whether it is true.
    fn truth_values(&self) -> Vec<bool> {
        let mut tested: Vec<_> = self.script.conditions().collect();
        for expr in &self.script.exprs {
            match expr.kind {
                ExprKind::Unary(UnaryOp::Not, operand) => tested.push(operand),
                ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, right, .. } => {
                    tested.extend([left, right])
                }
                _ => {}
            }
        }
        let mut is_truth = vec![false; self.script.exprs.len()];
        tested.into_iter().for_each(|id| is_truth[self.script.unbracketed(id).0 as usize] = true);
        is_truth
    }

    fn expression(&mut self, id: ExprId, is_truth: bool) {
        let (script, analysis) = (self.script, self.analysis);
        let calls = |id, name| matches!(analysis[script.unbracketed(id)].binding, Binding::Builtin(it) if it.name == name);
        match script[id].kind {
            _ if is_truth && analysis[id].ty == Some(Type::List) => {
                self.warn(id, "under LSO a list of one item is false", "compare it with `[]`");
            }
            ExprKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, left, right, .. }
                if [[left, right], [right, left]]
                    .into_iter()
                    .any(|[a, b]| calls(a, "llList2Key") && self.is_no_key(b)) =>
            {
                let message = "past a list's end, `llList2Key` gives `NULL_KEY` under LSO and \"\" under Mono";
                self.warn(id, message, "use the key itself as the condition");
            }
            ExprKind::Binary { op: BinaryOp::NotEqual, left, .. }
                if !is_truth && analysis.type_of(left).is_text() =>
            {
                self.warn(id, "under LSO this `!=` gives -1, 0 or 1", "write `!(a == b)`");
            }
            ExprKind::Call(_, ref arguments)
                if calls(id, "llToUpper") || calls(id, "llToLower") =>
            {
                if matches!(self.constant(arguments[0]), Some(Value::String(text)) if !text.is_ascii())
                {
                    self.warn(
                        id,
                        "under LSO only ASCII letters change case",
                        "write the text in the case that you want",
                    );
                }
            }
            ExprKind::Call(..) if calls(id, "llTextBox") => {
                self.warn(
                    id,
                    "under LSO `llTextBox` sleeps for a second",
                    "under Mono it does not sleep",
                );
            }
            ExprKind::Cast(Type::String, operand) => {
                if matches!(self.constant(operand), Some(Value::Float(number)) if prints_differently(number))
                {
                    self.warn(
                        id,
                        "under LSO this float is written with more digits",
                        "Mono keeps seven significant digits",
                    );
                }
            }
            _ => {}
        }
    }

    fn is_no_key(&self, id: ExprId) -> bool {
        let is_null = |text: &str| text.bytes().all(|byte| matches!(byte, b'0' | b'-'));
        matches!(self.constant(id), Some(Value::String(text) | Value::Key(text)) if is_null(&text))
    }

    fn constant(&self, id: ExprId) -> Option<Value> {
        super::constant(self.script, self.analysis, id)
    }
}

fn prints_differently(number: f32) -> bool {
    let seven_digits: f64 = format!("{number:.6e}").parse().unwrap_or_default();
    format!("{seven_digits:.6}") != format!("{number:.6}")
}
