//! What a script's code costs under LSO, computed from the syntax tree.
//!
//! Linden Lab's LSO compiler neither folds nor drops anything, so its output's size is a sum over
//! the tree. The numbers below are the lengths of the instructions that it emits.

use crate::check::{Analysis, Binding, ProcedureFacts, always_returns};
use crate::ir::Module;
use crate::syntax::ast::{ExprId, ExprKind, Procedure, Script, StmtId, StmtKind, UnaryOp};
use crate::{Type, Value, descend};

const HEADER: u64 = 104;
const FUNCTION_TABLE: u64 = 4;
const GLOBAL: u64 = 6;
const FUNCTION: u64 = 11;
const PARAMETER: u64 = 2;
const STATE: u64 = 17;
const HANDLER: u64 = 13;

/// Pushing a number, or loading or storing a variable.
const ACCESS: u64 = 5;
/// An instruction that names its operands' types: arithmetic, comparison, cast.
const TYPED_OPERATION: u64 = 2;
const POP: u64 = 1;
const JUMP: u64 = 5;
const BRANCH: u64 = 6;
const LIBRARY_CALL: u64 = 19;
const USER_CALL: u64 = 21;

/// LSO's header, globals and bytecode.
pub(super) fn code_bytes(module: &Module) -> u64 {
    let types = module.globals.iter().map(|global| global.initial.ty());
    let globals: u64 = types.map(|ty| GLOBAL + u64::from(ty.lso_slot_bytes())).sum();
    let procedures: u64 = module.functions.iter().map(|function| function.code_bytes).sum();
    table_bytes(module) + globals + procedures
}

pub(super) fn table_bytes(module: &Module) -> u64 {
    let handlers: usize = module.states.iter().map(|state| state.handlers.len()).sum();
    HEADER
        + if module.functions.len() > handlers { FUNCTION_TABLE } else { 0 }
        + STATE * module.states.len() as u64
}

/// A function's or a handler's share of LSO's code.
pub(crate) fn procedure_bytes(
    script: &Script<'_>,
    analysis: &Analysis,
    procedure: &Procedure<'_>,
    facts: &ProcedureFacts,
) -> u64 {
    let exit = 1 + POP * facts.locals.len() as u64;
    let header = match facts.event {
        Some(_) => HANDLER,
        None => FUNCTION + PARAMETER * procedure.parameters.len() as u64,
    };
    let closing_exit = if always_returns(script, procedure.body) { 0 } else { exit };
    header + Sizer { script, analysis, exit }.statement(procedure.body) + closing_exit
}

struct Sizer<'a, 's> {
    script: &'a Script<'s>,
    analysis: &'a Analysis,
    /// Popping every local, and returning.
    exit: u64,
}

impl Sizer<'_, '_> {
    fn statement(&self, id: StmtId) -> u64 {
        descend(|| match &self.script[id].kind {
            StmtKind::Empty | StmtKind::Label(_) => 0,
            &StmtKind::Expr(expr) => self.discarded(expr),
            StmtKind::Declare(declaration) => {
                ACCESS
                    + match declaration.value {
                        Some(value) => self.converted(value, declaration.ty),
                        None if matches!(declaration.ty, Type::Vector | Type::Rotation) => {
                            1 + u64::from(declaration.ty.lso_slot_bytes())
                        }
                        None => constant(&declaration.ty.default_value()),
                    }
            }
            StmtKind::Block(body) => body.iter().map(|&stmt| self.statement(stmt)).sum(),
            &StmtKind::If { condition, then, otherwise } => {
                let otherwise = otherwise.map_or(0, |arm| JUMP + self.statement(arm));
                self.expression(condition) + BRANCH + self.statement(then) + otherwise
            }
            StmtKind::Loop { setup, condition, steps, body } => {
                let clauses: u64 = setup.iter().chain(steps).map(|&e| self.discarded(e)).sum();
                clauses + self.expression(*condition) + BRANCH + self.statement(*body) + JUMP
            }
            &StmtKind::DoWhile { body, condition } => {
                self.statement(body) + self.expression(condition) + BRANCH
            }
            StmtKind::Jump(_) => JUMP,
            &StmtKind::Return(value) => {
                let store = |value| if self.analysis[value].ty.is_some() { ACCESS } else { 0 };
                value.map_or(0, |value| self.expression(value) + store(value)) + self.exit
            }
            StmtKind::ChangeState(_) => self.exit + 4,
        })
    }

    fn discarded(&self, id: ExprId) -> u64 {
        self.expression(id) + if self.analysis[id].ty.is_some() { POP } else { 0 }
    }

    fn converted(&self, id: ExprId, wanted: Type) -> u64 {
        self.expression(id) + if self.analysis.type_of(id) == wanted { 0 } else { TYPED_OPERATION }
    }

    fn expression(&self, id: ExprId) -> u64 {
        descend(|| match (&self.script[id].kind, self.analysis[id].binding) {
            (ExprKind::Literal(value), _) => constant(value),
            (_, Binding::Constant(named)) => constant(&self.analysis.value_of(named)),
            (ExprKind::Name { .. }, _) => ACCESS,
            (&ExprKind::Parenthesised(inner), _) => self.expression(inner),
            (&ExprKind::Cast(_, operand), _) => match self.script[operand].kind {
                // After a cast, the grammar reads the sign as part of the number.
                ExprKind::Unary(..) => ACCESS + TYPED_OPERATION,
                _ => self.expression(operand) + TYPED_OPERATION,
            },
            (&ExprKind::Unary(UnaryOp::Negate, operand) | &ExprKind::Print(operand), _) => {
                self.expression(operand) + TYPED_OPERATION
            }
            (&ExprKind::Unary(_, operand), _) => self.expression(operand) + 1,
            (&ExprKind::Binary { op, left, right, .. }, _) => {
                let operation = if op.is_bitwise_or_logical() { 1 } else { TYPED_OPERATION };
                self.expression(left) + self.expression(right) + operation
            }
            (&ExprKind::Assign { op: Some(_), value, .. }, _) => {
                self.expression(value) + 2 * ACCESS + TYPED_OPERATION
            }
            (&ExprKind::Assign { op: None, target, value }, _) => {
                match self.analysis.type_of(target) {
                    Type::Float => self.converted(value, Type::Float) + ACCESS,
                    _ => self.expression(value) + ACCESS,
                }
            }
            (&ExprKind::Step { postfix, .. }, _) => {
                3 * ACCESS + TYPED_OPERATION + if postfix { ACCESS + POP } else { 0 }
            }
            (ExprKind::Call(_, arguments), binding) => {
                let result = u64::from(self.analysis[id].ty.is_some());
                result + self.call(binding, arguments)
            }
            (ExprKind::List(items), _) => {
                ACCESS + items.iter().map(|&item| self.expression(item) + 2).sum::<u64>()
            }
            (ExprKind::Components(parts), _) => {
                parts.iter().map(|&part| self.converted(part, Type::Float)).sum()
            }
        })
    }

    fn call(&self, callee: Binding, arguments: &[ExprId]) -> u64 {
        let pass = |(&argument, ty)| self.converted(argument, ty);
        let (call, types) = match callee {
            Binding::Builtin(builtin) => (LIBRARY_CALL, builtin.parameters),
            Binding::Import(import) => {
                (LIBRARY_CALL, &self.analysis.imports[import.index()].parameters[..])
            }
            Binding::Function(index) => {
                let types = self.script.functions[index as usize].parameters.iter().map(|p| p.ty);
                return USER_CALL + arguments.iter().zip(types).map(pass).sum::<u64>();
            }
            _ => unreachable!("a call is bound to a function"),
        };
        call + arguments.iter().zip(types.iter().copied()).map(pass).sum::<u64>()
    }
}

fn constant(value: &Value) -> u64 {
    match value {
        Value::String(text) | Value::Key(text) => 2 + text.len() as u64,
        Value::Vector(_) => 3 * ACCESS,
        Value::Rotation(_) => 4 * ACCESS,
        Value::Integer(_) | Value::Float(_) | Value::List(_) => ACCESS,
    }
}
