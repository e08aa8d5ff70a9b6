//! Proposes cheaper homes for values that never change.

use std::collections::BTreeMap;

use super::subject::Uses;
use super::{Proposal, Subject, listed};
use crate::check::Binding;
use crate::syntax::ast::{Declaration, ExprId, ExprKind, UnaryOp};
use crate::{Span, Type, Value, descend};

/// A shorter text saves too little to be worth a call.
const LEAST_LONG_TEXT: usize = 60;

/// A value is shown up to this many characters.
const SHOWN_CHARACTERS: usize = 30;

/// A literal costs no more than reading a global does, and a text is kept once however often it is
/// written. A long one is not repeated, since that would make the source unreadable.
pub(super) fn fixed_globals(subject: &Subject<'_>) -> Vec<Proposal> {
    let (mut names, mut edits) = (Vec::new(), Vec::new());
    for (global, value, uses) in never_assigned(subject) {
        let literal = match (&subject.script[value].kind, global.ty) {
            (ExprKind::Name { .. }, _) if !is_constant(subject, value) => continue,
            (_, Type::Integer | Type::String) => subject.text_of(subject.script[value].span),
            _ => continue,
        };
        if literal.len() > LEAST_LONG_TEXT && uses.spans.len() > 1 {
            continue;
        }
        names.push(global.name.text);
        edits.push((subject.whole_global(global), String::new()));
        for span in uses.spans {
            let is_bare = subject.is_in_global(span) || !literal.starts_with('-');
            edits.push((span, if is_bare { literal.into() } else { format!("({literal})") }));
        }
    }
    let change = format!(
        "write out, or `#define`, the integer and string globals that never change: {}",
        listed(&names)
    );
    vec![Proposal { kind: "constant-globals", change, edits }]
}

/// A vector, a rotation or a list is built anew by the code at each place where it is written.
pub(super) fn repeated_values(subject: &Subject<'_>) -> Vec<Proposal> {
    let mut places = BTreeMap::<_, (Type, Vec<Span>)>::new();
    for (id, expr) in subject.exprs() {
        if let Some(ty @ (Type::Vector | Type::Rotation | Type::List)) = subject.analysis[id].ty
            && is_constant(subject, id)
            && !subject.is_in_global(expr.span)
        {
            places.entry(subject.text_of(expr.span)).or_insert((ty, Vec::new())).1.push(expr.span);
        }
    }
    let name = subject.new_names().next().unwrap_or_default();
    let share = |(text, (ty, spans)): (&str, (Type, Vec<Span>))| {
        let change = format!(
            "keep `{}`, which is written {} times, in a global with a name of 3 letters",
            shown(text),
            spans.len()
        );
        let uses = spans.into_iter().map(|span| (span, name.clone()));
        let declaration = (Span::default(), format!("{ty} {name} = {text};"));
        Proposal { kind: "repeated-literal", change, edits: uses.chain([declaration]).collect() }
    };
    places.into_iter().filter(|(_, (_, spans))| spans.len() > 1).map(share).collect()
}

pub(super) fn long_texts(subject: &Subject<'_>) -> Vec<Proposal> {
    let mut places = BTreeMap::<_, Vec<Span>>::new();
    for (_, expr) in subject.exprs().filter(|(_, expr)| !subject.is_in_global(expr.span)) {
        if let ExprKind::Literal(Value::String(text)) = &expr.kind
            && text.chars().count() >= LEAST_LONG_TEXT
        {
            places.entry(text).or_default().push(expr.span);
        }
    }
    let store = |(text, spans): (&String, Vec<Span>)| Proposal {
        kind: "long-literal",
        change: format!(
            "read the {} characters of \"{}\" from linkset data, under a key of 1 letter",
            text.chars().count(),
            shown(text)
        ),
        edits: spans.into_iter().map(|it| (it, r#"llLinksetDataRead("~")"#.into())).collect(),
    };
    places.into_iter().map(store).collect()
}

/// Each item of a list pays for its own code and its own text.
pub(super) fn lists_of_text(subject: &Subject<'_>) -> Vec<Proposal> {
    let as_text = |(global, value, uses): (&Declaration<'_>, ExprId, Uses)| {
        let ExprKind::List(items) = &subject.script[value].kind else { return None };
        let field = |&item: &ExprId| {
            let written = subject.text_of(subject.script[item].span);
            let field = written.strip_prefix('"')?.strip_suffix('"')?;
            let is_plain = !field.contains([',', '<', '>', '\\']) && !field.starts_with(' ');
            is_plain.then_some(field)
        };
        let (name, fields) =
            (global.name.text, items.iter().map(field).collect::<Option<Vec<_>>>()?);
        let declaration = format!("string {name} = \"{}\";", fields.join(","));
        let reads = uses.spans.into_iter().map(|span| (span, format!("llCSV2List({name})")));
        (!items.is_empty()).then(|| Proposal {
            kind: "list-as-text",
            change: format!(
                "make `{name}` a string of its items between commas, and read it with `llCSV2List`, \
                which needs room for the list each time"
            ),
            edits: [(subject.whole_global(global), declaration)].into_iter().chain(reads).collect(),
        })
    };
    never_assigned(subject).filter_map(as_text).collect()
}

/// The globals that are read and never written, each with its initial value.
fn never_assigned<'a>(
    subject: &Subject<'a>,
) -> impl Iterator<Item = (&'a Declaration<'a>, ExprId, Uses)> + use<'a> {
    let fixed = subject.globals().filter(|(_, uses)| !uses.is_assigned && !uses.spans.is_empty());
    fixed.filter_map(|(global, uses)| Some((global, global.value?, uses)))
}

/// Whether a global could start with it, and names no other.
fn is_constant(subject: &Subject<'_>, id: ExprId) -> bool {
    match &subject.script[id].kind {
        ExprKind::Literal(_) => true,
        ExprKind::Name { .. } => matches!(subject.analysis[id].binding, Binding::Constant(_)),
        &ExprKind::Unary(UnaryOp::Negate, number) => {
            matches!(subject.script[number].kind, ExprKind::Literal(_))
        }
        ExprKind::List(parts) | ExprKind::Components(parts) => {
            parts.iter().all(|&part| descend(|| is_constant(subject, part)))
        }
        _ => false,
    }
}

fn shown(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace().take(SHOWN_CHARACTERS)).join(" ");
    let is_cut = words.chars().count() > SHOWN_CHARACTERS;
    format!("{words:.SHOWN_CHARACTERS$}{}", if is_cut { "..." } else { "" })
}
