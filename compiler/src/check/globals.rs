//! Evaluates the initial values of globals, which LSL restricts to constants.

use super::{Binding, Checker, Constant, Reported, Variable};
use crate::syntax::ast::{ExprId, ExprKind, UnaryOp};
use crate::{Type, Value, descend};

/// Bounds the compiler's memory: each use of a global copies its value.
const MAX_INITIAL_BYTES: u64 = 64 << 20;

impl Checker<'_, '_> {
    pub(super) fn evaluate_globals(&mut self) {
        let mut bytes_left = MAX_INITIAL_BYTES;
        for global in &self.script.globals {
            let value = global.value.and_then(|value| {
                self.expect(value, global.ty).ok()?;
                self.constant(value, &mut bytes_left).ok()?.convert(global.ty)
            });
            self.analysis.globals.push(value.unwrap_or_else(|| global.ty.default_value()));
        }
    }

    /// The value of an expression whose types have been checked.
    fn constant(&mut self, id: ExprId, bytes_left: &mut u64) -> Result<Value, Reported> {
        let expr = &self.script[id];
        let mut all = |checker: &mut Self, parts: &[ExprId]| -> Result<Vec<Value>, Reported> {
            parts.iter().map(|&part| descend(|| checker.constant(part, bytes_left))).collect()
        };
        let value = match (&expr.kind, self.analysis[id].binding) {
            (ExprKind::Literal(value), _) => Some(value.clone()),
            (_, Binding::Constant(constant)) => Some(self.analysis.value_of(constant)),
            (_, Binding::Variable { variable: Variable::Global(index), component: None }) => {
                return self.earlier_global(id, index, bytes_left);
            }
            (&ExprKind::Unary(UnaryOp::Negate, operand), _) => match self.signable(operand) {
                Some(Value::Integer(number)) => Some(Value::Integer(number.wrapping_neg())),
                Some(Value::Float(number)) => Some(Value::Float(-number)),
                _ => None,
            },
            (ExprKind::List(items), _) => Some(Value::List(all(self, items)?)),
            (ExprKind::Components(components), _) => {
                let numbers = all(self, components)?.into_iter().filter_map(|component| {
                    let Value::Float(number) = component.convert(Type::Float)? else { return None };
                    Some(number)
                });
                Value::from_components(&numbers.collect::<Vec<_>>())
            }
            _ => None,
        };
        value.ok_or_else(|| {
            let message = "a global can only start as a literal, a constant or an earlier global";
            let help = "compute the value in `state_entry`".to_owned();
            self.diagnostics.error_with_help(expr.span, message, Some(help));
            Reported
        })
    }

    fn earlier_global(
        &mut self,
        used_at: ExprId,
        index: u32,
        bytes_left: &mut u64,
    ) -> Result<Value, Reported> {
        let span = self.script[used_at].span;
        let Some(value) = self.analysis.globals.get(index as usize) else {
            let name = self.script.globals[index as usize].name.text;
            return self
                .fail(span, format!("`{name}` must be declared before this global uses it"));
        };
        match bytes_left.checked_sub(crate::lso_heap::of_value(value)) {
            Some(left) => *bytes_left = left,
            None => return self.fail(span, "the globals' initial values are far too large"),
        }
        Ok(value.clone())
    }

    /// The value of what Second Life's grammar lets a minus sign precede in a global or a cast:
    /// a number or a numeric constant, except `TRUE` and `FALSE`, which are keywords to it.
    pub(super) fn signable(&self, id: ExprId) -> Option<Value> {
        let value = match (&self.script[id].kind, self.analysis[id].binding) {
            (ExprKind::Literal(value), _) => value.clone(),
            (_, Binding::Constant(Constant::BuiltIn(it)))
                if matches!(it.name, "TRUE" | "FALSE") =>
            {
                return None;
            }
            (_, Binding::Constant(constant)) => self.analysis.value_of(constant),
            _ => return None,
        };
        value.ty().is_number().then_some(value)
    }
}
