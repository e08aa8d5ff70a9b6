//! Proposes deleting what nothing uses.

use super::{Proposal, Subject, listed};
use crate::Span;
use crate::lint::Unused;
use crate::syntax::ast::{Declaration, ExprKind, Procedure};

pub(super) fn functions(subject: &Subject<'_>) -> Vec<Proposal> {
    let delete = |function: &Procedure<'_>| {
        let name = function.name;
        let start =
            function.result.map_or(name.span.range().start, |_| subject.start_of_type(name));
        let whole = Span::new(start, subject.script[function.body].span.range().end);
        let change = format!("delete `{}`, which nothing calls", name.text);
        Proposal { kind: "unused-function", change, edits: vec![(whole, String::new())] }
    };
    Unused::in_script(subject.script, subject.analysis).functions.into_iter().map(delete).collect()
}

pub(super) fn variables(subject: &Subject<'_>) -> Vec<Proposal> {
    let Unused { globals, locals, .. } = Unused::in_script(subject.script, subject.analysis);
    let does_nothing = |local: &Declaration<'_>| {
        local.value.is_none_or(|value| {
            let is_literal = matches!(subject.script[value].kind, ExprKind::Literal(_));
            is_literal || subject.analysis[value].effects.is_quiet()
        })
    };
    let globals = globals.into_iter().map(|global| (global, subject.whole_global(global)));
    let locals = locals.into_iter().filter(|(local, _)| does_nothing(local));
    let kinds = [
        ("unused-global", "globals", Vec::from_iter(globals)),
        ("unused-local", "locals", Vec::from_iter(locals)),
    ];
    let delete = |(kind, noun, variables): (_, _, Vec<(&Declaration<'_>, Span)>)| {
        let names = Vec::from_iter(variables.iter().map(|(variable, _)| variable.name.text));
        let edits = variables.iter().map(|&(_, span)| (span, String::new())).collect();
        Proposal { kind, change: format!("delete the unused {noun}: {}", listed(&names)), edits }
    };
    kinds.into_iter().map(delete).collect()
}
