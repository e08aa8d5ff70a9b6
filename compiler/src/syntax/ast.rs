//! The syntax tree. Nodes live in flat arrays, so later stages keep what they learn in arrays
//! beside them, and dropping a deep tree does not recurse.

use std::ops::Index;

use crate::{Span, Type, Value};

#[derive(Debug, Default)]
pub struct Script<'s> {
    pub globals: Vec<Declaration<'s>>,
    pub functions: Vec<Procedure<'s>>,
    /// `default` comes first.
    pub states: Vec<State<'s>>,
    pub exprs: Vec<Expr<'s>>,
    pub stmts: Vec<Stmt<'s>>,
}

impl<'s> Script<'s> {
    /// The functions, then each state's handlers: the order of the IR's functions.
    pub fn procedures(&self) -> impl Iterator<Item = &Procedure<'s>> {
        self.functions.iter().chain(self.states.iter().flat_map(|state| &state.handlers))
    }

    /// The condition of every `if` and every loop.
    pub fn conditions(&self) -> impl Iterator<Item = ExprId> {
        self.stmts.iter().filter_map(|stmt| match stmt.kind {
            StmtKind::If { condition, .. }
            | StmtKind::Loop { condition, .. }
            | StmtKind::DoWhile { condition, .. } => Some(condition),
            _ => None,
        })
    }

    pub fn unbracketed(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Parenthesised(inner) = self[id].kind {
            id = inner;
        }
        id
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

/// A global, a local or a parameter.
#[derive(Debug)]
pub struct Declaration<'s> {
    pub ty: Type,
    pub name: Name<'s>,
    pub value: Option<ExprId>,
}

/// A function or an event handler.
#[derive(Debug)]
pub struct Procedure<'s> {
    pub result: Option<Type>,
    pub name: Name<'s>,
    pub parameters: Vec<Declaration<'s>>,
    pub body: StmtId,
    /// Whether a syntax error took part of the body.
    pub broken: bool,
}

#[derive(Debug)]
pub struct State<'s> {
    pub name: Name<'s>,
    pub handlers: Vec<Procedure<'s>>,
}

#[derive(Clone, Copy, Debug)]
pub struct StmtId(pub u32);

#[derive(Debug)]
pub struct Stmt<'s> {
    pub span: Span,
    pub kind: StmtKind<'s>,
}

#[derive(Debug)]
pub enum StmtKind<'s> {
    Empty,
    Expr(ExprId),
    Declare(Declaration<'s>),
    Block(Vec<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// `for`, and `while` as a `for` with empty lists.
    Loop {
        setup: Vec<ExprId>,
        condition: ExprId,
        steps: Vec<ExprId>,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    Label(Name<'s>),
    Jump(Name<'s>),
    Return(Option<ExprId>),
    ChangeState(Name<'s>),
}

#[derive(Clone, Copy, Debug)]
pub struct ExprId(pub u32);

#[derive(Debug)]
pub struct Expr<'s> {
    pub span: Span,
    pub kind: ExprKind<'s>,
}

#[derive(Debug)]
pub enum ExprKind<'s> {
    Literal(Value),
    /// A variable or a named constant, or one component of a variable.
    Name {
        name: Name<'s>,
        member: Option<Name<'s>>,
    },
    Parenthesised(ExprId),
    Unary(UnaryOp, ExprId),
    Binary {
        op: BinaryOp,
        op_span: Span,
        left: ExprId,
        right: ExprId,
    },
    /// `target = value`, or `target op= value`. The target is a `Name`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    /// `++` (`Add`) or `--` (`Subtract`). The target is a `Name`.
    Step {
        op: BinaryOp,
        target: ExprId,
        postfix: bool,
    },
    Cast(Type, ExprId),
    Call(Name<'s>, Vec<ExprId>),
    Print(ExprId),
    List(Vec<ExprId>),
    /// A vector or a rotation.
    Components(Vec<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            UnaryOp::Negate => "-",
            UnaryOp::Not => "!",
            UnaryOp::Complement => "~",
        }
    }
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Remainder => "%",
            BinaryOp::ShiftLeft => "<<",
            BinaryOp::ShiftRight => ">>",
            BinaryOp::Less => "<",
            BinaryOp::LessOrEqual => "<=",
            BinaryOp::Greater => ">",
            BinaryOp::GreaterOrEqual => ">=",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitXor => "^",
            BinaryOp::BitOr => "|",
            BinaryOp::And => "&&",
            BinaryOp::Or => "||",
        }
    }

    /// Whether the operator takes nothing but integers.
    pub fn is_bitwise_or_logical(self) -> bool {
        use BinaryOp::*;
        matches!(self, ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr | And | Or)
    }
}

impl<'s> Index<ExprId> for Script<'s> {
    type Output = Expr<'s>;

    fn index(&self, id: ExprId) -> &Expr<'s> {
        &self.exprs[id.0 as usize]
    }
}

impl<'s> Index<StmtId> for Script<'s> {
    type Output = Stmt<'s>;

    fn index(&self, id: StmtId) -> &Stmt<'s> {
        &self.stmts[id.0 as usize]
    }
}
