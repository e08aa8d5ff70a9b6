//! Text to syntax tree.
//!
//! The parser recovers at the end of a statement, so one run reports several syntax errors. The
//! procedures that hold them are marked, and later stages leave those alone.

pub mod ast;
mod chain;
mod errors;
pub mod lexer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/syntax/grammar.rs"
);

use lalrpop_util::ErrorRecovery;

use crate::diagnostic::Diagnostics;
use crate::{Span, Value};
use ast::{Expr, ExprId, ExprKind, Script, Stmt, StmtId, StmtKind};
use lexer::Token;
pub use lexer::{closing_quote, string_literals};

/// How deep an expression or a statement may be. Later stages recurse so far.
const MAX_CHAIN: u32 = 50_000;

/// Parses a script; `None` if a syntax error leaves no tree.
pub fn parse<'s>(text: &'s str, diagnostics: &mut Diagnostics) -> Option<Script<'s>> {
    let mut builder = Builder {
        script: Script::default(),
        text,
        diagnostics,
        broken: false,
        expr_heights: Vec::new(),
        stmt_heights: Vec::new(),
    };
    match grammar::ScriptParser::new().parse(&mut builder, lexer::tokens(text)) {
        Ok(()) => Some(builder.script),
        Err(error) => {
            errors::report(error, text, builder.diagnostics);
            None
        }
    }
}

/// Reads a number, string, vector or rotation, as the table of constants writes them.
pub fn literal(text: &str) -> Option<Value> {
    if let Some(components) = text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
        let components = components.split(',').map(|number| number.trim().parse().ok());
        return Value::from_components(&components.collect::<Option<Vec<_>>>()?);
    }
    let negative = text.starts_with('-');
    match lexer::tokens(text).nth(negative.into())?.ok()?.1 {
        Token::Integer(number) => Some(Value::Integer(if negative { -number } else { number })),
        Token::Float(number) => Some(Value::Float(if negative { -number } else { number })),
        Token::String(raw) => Some(Value::String(lexer::unescape(raw))),
        _ => None,
    }
}

/// Whether the whole of `text` is an identifier, and no keyword.
pub fn is_name(text: &str) -> bool {
    matches!(lexer::tokens(text).next(), Some(Ok((_, Token::Name(name), _))) if name == text)
}

/// What the grammar's actions build the tree with.
pub struct Builder<'s, 'd> {
    script: Script<'s>,
    text: &'s str,
    diagnostics: &'d mut Diagnostics,
    /// Whether the function or handler being parsed has had a syntax error.
    broken: bool,
    /// How many nodes deep each is.
    expr_heights: Vec<u32>,
    stmt_heights: Vec<u32>,
}

impl<'s> Builder<'s, '_> {
    fn expr(&mut self, span: Span, kind: ExprKind<'s>) -> ExprId {
        let of = |id: &ExprId| self.expr_heights[id.0 as usize];
        let below = match &kind {
            ExprKind::Literal(_) | ExprKind::Name { .. } | ExprKind::Step { .. } => 0,
            ExprKind::Parenthesised(only)
            | ExprKind::Unary(_, only)
            | ExprKind::Cast(_, only)
            | ExprKind::Print(only)
            | ExprKind::Assign { value: only, .. } => of(only),
            ExprKind::Binary { left, right, .. } => of(left).max(of(right)),
            ExprKind::Call(_, parts) | ExprKind::List(parts) | ExprKind::Components(parts) => {
                parts.iter().map(of).max().unwrap_or(0)
            }
        };
        self.expr_heights.push(below + 1);
        self.script.exprs.push(Expr { span, kind });
        if below == MAX_CHAIN + 1 {
            self.too_long(span, "operators");
        }
        ExprId(self.script.exprs.len() as u32 - 1)
    }

    fn stmt(&mut self, span: Span, kind: StmtKind<'s>) -> StmtId {
        let of = |id: &StmtId| self.stmt_heights[id.0 as usize];
        let below = match &kind {
            StmtKind::Block(parts) => parts.iter().map(of).max().unwrap_or(0),
            StmtKind::If { then, otherwise, .. } => {
                otherwise.iter().map(of).fold(of(then), u32::max)
            }
            StmtKind::Loop { body, .. } | StmtKind::DoWhile { body, .. } => of(body),
            _ => 0,
        };
        self.stmt_heights.push(below + 1);
        self.script.stmts.push(Stmt { span, kind });
        if below == MAX_CHAIN + 1 {
            self.too_long(span, "statements, such as `else if`,");
        }
        StmtId(self.script.stmts.len() as u32 - 1)
    }

    fn too_long(&mut self, span: Span, what: &str) {
        self.error(span, &format!("more than {MAX_CHAIN} {what} are chained here"));
    }

    fn error(&mut self, span: Span, message: &str) {
        self.broken = true;
        self.diagnostics.error(span, message);
    }

    fn recover(&mut self, recovery: ErrorRecovery<usize, Token<'s>, lexer::TooDeep>) {
        self.broken = true;
        errors::report(recovery.error, self.text, self.diagnostics);
    }
}
