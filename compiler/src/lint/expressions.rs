//! Expressions that do not do what they seem to.

use crate::builtins::constants::PERMISSION_TRIGGER_ANIMATION;
use crate::check::{Analysis, Binding};
use crate::diagnostic::Diagnostics;
use crate::syntax::ast::{BinaryOp, Expr, ExprId, ExprKind, Script};
use crate::{Lint, Type, Value};

/// The deprecated functions that have a replacement, each with that replacement.
const SUCCESSORS: [(&str, &str); 13] = [
    ("llMakeExplosion", "llParticleSystem"),
    ("llMakeFire", "llParticleSystem"),
    ("llMakeFountain", "llParticleSystem"),
    ("llMakeSmoke", "llParticleSystem"),
    ("llReleaseCamera", "llClearCameraParams"),
    ("llRemoteLoadScript", "llRemoteLoadScriptPin"),
    ("llSetLinkPrimitiveParams", "llSetLinkPrimitiveParamsFast"),
    ("llSetPrimitiveParams", "llSetLinkPrimitiveParamsFast"),
    ("llSound", "llPlaySound"),
    ("llSoundPreload", "llPreloadSound"),
    ("llTakeCamera", "llSetCameraParams"),
    ("llXorBase64Strings", "llXorBase64"),
    ("llXorBase64StringsCorrect", "llXorBase64"),
];

pub(super) fn find(script: &Script<'_>, analysis: &Analysis, diagnostics: &mut Diagnostics) {
    for Expr { span, kind } in script.conditions().map(|condition| &script[condition]) {
        if let ExprKind::Assign { op: None, .. } = kind {
            let help = "`==` compares; if it is meant, put it in a second pair of brackets";
            diagnostics.warning(
                Lint::AssignmentAsCondition,
                *span,
                "this condition is an assignment",
                help,
            );
        }
    }
    let is_empty_list = |id| matches!(&script[script.unbracketed(id)].kind, ExprKind::List(items) if items.is_empty());
    let (mut started, mut may_animate) = (None, false);
    for (id, expr) in (0..).map(ExprId).zip(&script.exprs) {
        match (&expr.kind, analysis[id].binding) {
            (
                &ExprKind::Binary {
                    op: BinaryOp::Equal | BinaryOp::NotEqual,
                    op_span,
                    left,
                    right,
                },
                _,
            ) if analysis[left].ty == Some(Type::List)
                && !is_empty_list(left)
                && !is_empty_list(right) =>
            {
                let help = "to compare their items, test `llListFindList(a, b) == 0` too; if it is meant, use `llGetListLength`";
                diagnostics.warning(
                    Lint::ListComparison,
                    op_span,
                    "lists are compared only by their length",
                    help,
                );
            }
            (
                &ExprKind::Binary {
                    op: op @ (BinaryOp::And | BinaryOp::Or), op_span, left, ..
                },
                _,
            ) if matches!(script[left].kind, ExprKind::Binary { op: inner @ (BinaryOp::And | BinaryOp::Or), .. } if inner != op) =>
            {
                let help = "in LSL they have one precedence, and group from the left; add brackets";
                diagnostics.warning(
                    Lint::MixedLogic,
                    op_span,
                    "`&&` and `||` are mixed without brackets",
                    help,
                );
            }
            (ExprKind::Call(name, arguments), Binding::Builtin(function)) => match function.name {
                "llStartAnimation" => started = started.or(Some(name.span)),
                "llRequestPermissions" => {
                    may_animate |=
                        may_have_bit(script, analysis, arguments[1], PERMISSION_TRIGGER_ANIMATION)
                }
                "llRequestExperiencePermissions" | "llSitOnLink" => may_animate = true,
                old if function.is_deprecated => {
                    let help = SUCCESSORS
                        .iter()
                        .find(|it| it.0 == old)
                        .map(|(_, new)| format!("use `{new}`"));
                    diagnostics.warning(
                        Lint::Deprecated,
                        name.span,
                        format!("`{old}` is deprecated"),
                        &help.unwrap_or_default(),
                    );
                }
                _ => {}
            },
            _ => {}
        }
    }
    if let Some(span) = started.filter(|_| !may_animate) {
        let message = "the script starts an animation, and never requests the permission to";
        diagnostics.warning(
            Lint::MissingPermission,
            span,
            message,
            "call `llRequestPermissions` with `PERMISSION_TRIGGER_ANIMATION` first",
        );
    }
}

/// `false` only for constants that are joined by `|`, and all lack it.
fn may_have_bit(script: &Script<'_>, analysis: &Analysis, mask: ExprId, bit: i32) -> bool {
    let mut parts = vec![mask];
    while let Some(part) = parts.pop() {
        match (&script[script.unbracketed(part)].kind, super::constant(script, analysis, part)) {
            (&ExprKind::Binary { op: BinaryOp::BitOr, left, right, .. }, _) => {
                parts.extend([left, right])
            }
            (_, Some(Value::Integer(bits))) if bits & bit == 0 => {}
            _ => return true,
        }
    }
    false
}
