//! A checked script, and what its proposals need to know of it.

use rustc_hash::FxHashSet;

use crate::Span;
use crate::check::{Analysis, Binding, Variable};
use crate::syntax::ast::{Declaration, Expr, ExprId, ExprKind, Name, Script};

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub text: &'a str,
    pub script: &'a Script<'a>,
    pub analysis: &'a Analysis,
}

/// Where a global is named, after its declaration.
#[derive(Clone, Default)]
pub(super) struct Uses {
    pub spans: Vec<Span>,
    pub is_assigned: bool,
}

impl<'a> Subject<'a> {
    pub fn exprs(self) -> impl Iterator<Item = (ExprId, &'a Expr<'a>)> {
        (0..).map(ExprId).zip(&self.script.exprs)
    }

    pub fn text_of(self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// Whether it is part of a global's initial value, where only constants may stand.
    pub fn is_in_global(self, span: Span) -> bool {
        let globals = &self.script.globals;
        let before = &globals[..globals.partition_point(|it| it.name.span.start < span.start)];
        before.last().and_then(|it| it.value).is_some_and(|it| span.end <= self.script[it].span.end)
    }

    pub fn globals(self) -> impl Iterator<Item = (&'a Declaration<'a>, Uses)> {
        let mut uses = vec![Uses::default(); self.script.globals.len()];
        let global_of = |id| match self.analysis[id].binding {
            Binding::Variable { variable: Variable::Global(global), .. } => Some(global as usize),
            _ => None,
        };
        for (id, expr) in self.exprs() {
            if let Some(global) = global_of(id) {
                uses[global].spans.push(expr.span);
            }
            if let ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } = expr.kind
                && let Some(global) = global_of(target)
            {
                uses[global].is_assigned = true;
            }
        }
        self.script.globals.iter().zip(uses)
    }

    /// From its type to its semicolon.
    pub fn whole_global(self, global: &Declaration<'_>) -> Span {
        let end =
            global.value.map_or(global.name.span, |value| self.script[value].span).range().end;
        let semicolon = self.text[end..].find(';').map_or(end, |distance| end + distance + 1);
        Span::new(self.start_of_type(global.name), semicolon)
    }

    /// The tree does not keep the place of the type before a name.
    pub fn start_of_type(self, name: Name<'_>) -> usize {
        let before = self.text[..name.span.range().start].trim_end();
        before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len()
    }

    /// Every place where a variable or a function is declared or named.
    pub fn name_spans(self) -> impl Iterator<Item = Span> {
        let globals = self.script.globals.iter().map(|global| global.name.span);
        let functions = self.script.functions.iter().map(|function| function.name.span);
        let locals = self.analysis.procedures.iter().flat_map(|facts| &facts.local_names);
        let uses = self.exprs().filter_map(move |(id, expr)| {
            match (&expr.kind, self.analysis[id].binding) {
                (ExprKind::Name { name, .. }, Binding::Variable { .. })
                | (ExprKind::Call(name, _), Binding::Function(_)) => Some(name.span),
                _ => None,
            }
        });
        globals.chain(functions).chain(locals.copied()).chain(uses)
    }

    /// Names of three letters that nothing in the script has.
    pub fn new_names(self) -> impl Iterator<Item = String> {
        let taken = FxHashSet::from_iter(self.name_spans().map(|span| self.text_of(span)));
        let letters = || ('a'..='z').chain('A'..='Z').chain('0'..='9');
        let names = letters().flat_map(move |a| letters().map(move |b| format!("q{a}{b}")));
        names.filter(move |name| !taken.contains(&**name))
    }
}
