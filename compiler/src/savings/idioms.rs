//! Proposes shorter code that means the same.

use super::{Proposal, Subject};
use crate::syntax::ast::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};
use crate::{Span, Type, Value};

/// What rewrites one place. It leaves the operands alone, since they may be rewritten too.
type Edits = [(Span, String); 2];

pub(super) fn all(subject: &Subject<'_>) -> Vec<Proposal> {
    let script = subject.script;
    let everywhere = || subject.exprs().map(|(id, _)| id);
    let discarded = script.stmts.iter().flat_map(|stmt| match &stmt.kind {
        &StmtKind::Expr(expr) => vec![expr],
        StmtKind::Loop { setup, steps, .. } => [&setup[..], steps].concat(),
        _ => Vec::new(),
    });
    let idioms: [(_, Vec<_>); 4] = [
        (
            "`(l != [])` for `llGetListLength(l)`",
            everywhere().filter_map(|it| length(subject, it)).collect(),
        ),
        (
            "`l + (x)` for `l + [x]`, and so with `+=`",
            everywhere().filter_map(|it| one_item(subject, it)).collect(),
        ),
        (
            "`++i` for an `i++` whose value is not used",
            discarded.filter_map(|it| step(subject, it)).collect(),
        ),
        (
            "`~(i)` and `!~(i)` for the conditions `i != -1` and `i == -1`",
            script.conditions().filter_map(|it| minus_one(subject, it)).collect(),
        ),
    ];
    let propose = |(idiom, places): (&str, Vec<Edits>)| Proposal {
        kind: "idiom",
        change: match places.len() {
            1 => format!("write {idiom}"),
            count => format!("write {idiom}, in {count} places"),
        },
        edits: places.concat(),
    };
    idioms.into_iter().map(propose).collect()
}

fn length(subject: &Subject<'_>, id: ExprId) -> Option<Edits> {
    let ExprKind::Call(name, arguments) = &subject.script[id].kind else { return None };
    let &[list] = &arguments[..] else { return None };
    (name.text == "llGetListLength").then(|| around(subject, id, list, ["((", ") != [])"]))
}

fn one_item(subject: &Subject<'_>, id: ExprId) -> Option<Edits> {
    let (ExprKind::Binary { op: BinaryOp::Add, left, right, .. }
    | ExprKind::Assign { op: Some(BinaryOp::Add), target: left, value: right }) =
        subject.script[id].kind
    else {
        return None;
    };
    let ExprKind::List(items) = &subject.script[right].kind else { return None };
    let &[item] = &items[..] else { return None };
    (subject.analysis[left].ty == Some(Type::List))
        .then(|| around(subject, right, item, ["(", ")"]))
}

fn step(subject: &Subject<'_>, id: ExprId) -> Option<Edits> {
    let ExprKind::Step { op, target, postfix: true } = subject.script[id].kind else { return None };
    Some(around(subject, id, target, [&op.symbol().repeat(2), ""]))
}

fn minus_one(subject: &Subject<'_>, id: ExprId) -> Option<Edits> {
    let ExprKind::Binary { op, left, right, .. } = subject.script[id].kind else { return None };
    let ExprKind::Unary(UnaryOp::Negate, one) = subject.script[right].kind else { return None };
    let opening = match (op, subject.analysis[left].ty?, &subject.script[one].kind) {
        (BinaryOp::NotEqual, Type::Integer, ExprKind::Literal(Value::Integer(1))) => "~(",
        (BinaryOp::Equal, Type::Integer, ExprKind::Literal(Value::Integer(1))) => "!~(",
        _ => return None,
    };
    Some(around(subject, id, left, [opening, ")"]))
}

/// Replaces what `whole` has before and after its `part`.
fn around(subject: &Subject<'_>, whole: ExprId, part: ExprId, [before, after]: [&str; 2]) -> Edits {
    let [whole, part] = [whole, part].map(|id| subject.script[id].span.range());
    [
        (Span::new(whole.start, part.start), before.into()),
        (Span::new(part.end, whole.end), after.into()),
    ]
}
