//! The size of an expression in CIL.

use std::borrow::Cow;

use super::procedures::{NOT, Sizer};
use super::tables::{Entry, RuntimeCall};
use super::temporaries::Waiting;
use crate::check::{Binding, Variable, binary_result};
use crate::syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::{Type, Value, descend};

const INTEGER: u64 = 5;
const FLOAT: u64 = 9;
const TEXT: u64 = 5;
const CALL: u64 = 5;
/// A call of the script's own function also pushes the script.
const USER_CALL: u64 = 6;
const BOXING: u64 = 5;
const INTEGER_TO_FLOAT: u64 = 1;

/// The sizes of the code that reads a variable, and of the code that stores it.
struct Access {
    read: u64,
    store: u64,
    /// What lies under the value that is being stored.
    beneath: Option<Waiting>,
}

impl<'a> Sizer<'a, '_> {
    pub fn expression(&mut self, id: ExprId) -> u64 {
        descend(|| match (&self.script[id].kind, self.analysis[id].binding) {
            (ExprKind::Literal(Value::String(text)), _) => self.literal(text),
            (ExprKind::Literal(value), _) => self.constant(value),
            (_, Binding::Constant(_)) if self.analysis.type_of(id) == Type::Integer => INTEGER,
            (_, Binding::Constant(named)) => self.constant(&self.analysis.value_of(named)),
            (ExprKind::Name { .. }, _) => self.access(id).read,
            (&ExprKind::Parenthesised(inner), _) => self.expression(inner),
            // In a global, and after a cast, the grammar reads the sign as part of the number.
            (&ExprKind::Unary(_, number), _) if self.procedure.is_none() => self.expression(number),
            (&ExprKind::Cast(ty, operand), _) => match self.script[operand].kind {
                ExprKind::Unary(UnaryOp::Negate, number) => self.converted(number, ty),
                _ => self.converted(operand, ty),
            },
            (&ExprKind::Unary(op, operand), _) => {
                let operation = match (op, self.analysis.type_of(operand)) {
                    (UnaryOp::Not, _) => NOT,
                    (_, ty) if ty.is_number() => 1,
                    (_, ty) => self.runtime(RuntimeCall::Negate(ty)),
                };
                self.expression(operand) + operation
            }
            (&ExprKind::Binary { op, left, right, .. }, _) => self.binary(op, left, right),
            (&ExprKind::Assign { op, target, value }, _) => self.assignment(op, target, value),
            (&ExprKind::Step { target, postfix, .. }, _) => {
                let Access { read, store, .. } = self.access(target);
                let one = if self.analysis.type_of(target) == Type::Float { FLOAT } else { 1 };
                read + one + 1 + store + if postfix { read + 1 } else { 0 }
            }
            (ExprKind::Call(name, arguments), callee) => {
                self.call(id, name.text, callee, arguments)
            }
            (&ExprKind::Print(operand), _) => {
                self.converted(operand, Type::String) + self.runtime(RuntimeCall::Print)
            }
            (ExprKind::List(items), _) => {
                let items = self.in_turn(items.iter().copied(), |this, item| {
                    let size = this.expression(item) + this.item(this.analysis.type_of(item));
                    (size, Waiting::BoxedItem)
                });
                items + self.runtime(RuntimeCall::Make(Type::List))
            }
            (ExprKind::Components(parts), _) => {
                let parts = self.arguments(parts, std::iter::repeat(Type::Float));
                parts + self.runtime(RuntimeCall::Make(self.analysis.type_of(id)))
            }
        })
    }

    pub fn converted(&mut self, id: ExprId, wanted: Type) -> u64 {
        self.expression(id) + self.conversion(self.analysis.type_of(id), wanted)
    }

    pub fn default_value(&mut self, ty: Type) -> u64 {
        if ty == Type::Integer { 1 } else { self.constant(&ty.default_value()) }
    }

    pub fn literal(&mut self, text: impl Into<Cow<'a, str>>) -> u64 {
        self.add(Entry::Literal(text.into()));
        TEXT
    }

    pub fn runtime(&mut self, call: RuntimeCall) -> u64 {
        self.add(Entry::Runtime(call));
        CALL
    }

    /// Any integer beside a float or a vector has been made a float already.
    pub fn operator(&mut self, op: BinaryOp, left: Type, right: Type) -> u64 {
        use BinaryOp::*;
        let are_numbers = left.is_number() && right.is_number();
        match op {
            Add | Multiply | BitAnd | BitOr | BitXor if are_numbers => 1,
            Less | Greater | Equal if are_numbers => 2,
            LessOrEqual | GreaterOrEqual => 2 + NOT,
            Or => 7,
            And => 10,
            Equal => {
                self.conversion(left, right) + self.runtime(RuntimeCall::Binary(op, right, right))
            }
            NotEqual if left != Type::List => self.operator(Equal, left, right) + NOT,
            Add if left != Type::List && right == Type::List => {
                boxing(left) + self.runtime(RuntimeCall::Prepend)
            }
            _ => self.runtime(RuntimeCall::Binary(op, left, right)),
        }
    }

    fn constant(&mut self, value: &Value) -> u64 {
        match value {
            Value::Integer(_) => INTEGER,
            Value::Float(_) => FLOAT,
            Value::String(text) => self.literal(text.clone()),
            Value::Key(text) => {
                self.literal(text.clone()) + self.conversion(Type::String, Type::Key)
            }
            Value::Vector(_) => 3 * FLOAT + self.runtime(RuntimeCall::Make(Type::Vector)),
            Value::Rotation(_) => 4 * FLOAT + self.runtime(RuntimeCall::Make(Type::Rotation)),
            Value::List(items) => {
                let items: u64 =
                    items.iter().map(|it| self.constant(it) + self.item(it.ty())).sum();
                items + self.runtime(RuntimeCall::Make(Type::List))
            }
        }
    }

    fn item(&mut self, ty: Type) -> u64 {
        boxing(ty) + self.runtime(RuntimeCall::AddItem)
    }

    fn conversion(&mut self, from: Type, to: Type) -> u64 {
        match (from, to) {
            _ if from == to => 0,
            (Type::Integer, Type::Float) => INTEGER_TO_FLOAT,
            (_, Type::List) => boxing(from) + self.runtime(RuntimeCall::MakeListOfOne),
            _ => self.runtime(RuntimeCall::Convert(from, to)),
        }
    }

    /// The right operand is worked out first, and waits for the left.
    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> u64 {
        let promoted = |own, other| match (self.analysis.type_of(own), self.analysis.type_of(other))
        {
            (Type::Integer, Type::Float | Type::Vector) => Type::Float,
            (ty, _) => ty,
        };
        let types = [promoted(right, left), promoted(left, right)];
        self.arguments(&[right, left], types) + self.operator(op, types[1], types[0])
    }

    fn assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> u64 {
        let (Access { store, beneath, .. }, ty) =
            (self.access(target), self.analysis.type_of(target));
        beneath.into_iter().for_each(|waiting| self.temporaries.push(waiting));
        let new = match op {
            Some(op) => {
                let result = binary_result(op, ty, self.analysis.type_of(value)).unwrap_or(ty);
                self.binary(op, target, value) + self.conversion(result, ty)
            }
            None => self.converted(value, ty),
        };
        self.temporaries.pop(beneath.iter().len());
        new + store
    }

    fn access(&mut self, id: ExprId) -> Access {
        let Binding::Variable { variable, component } = self.analysis[id].binding else {
            unreachable!("a name that is no constant is a variable")
        };
        if let Some(component) = component {
            let ty = match (variable, self.procedure) {
                (Variable::Local(local), Some(procedure)) => {
                    self.analysis.procedures[procedure].locals[local as usize]
                }
                (Variable::Local(global) | Variable::Global(global), _) => {
                    self.script.globals[global as usize].ty
                }
            };
            self.add(Entry::Component(ty, component));
        }
        match (variable, component) {
            (Variable::Local(local), None) => {
                let read = self.local_access(local);
                Access { read, store: read + 1, beneath: None }
            }
            (Variable::Global(_), None) => {
                Access { read: 6, store: 12, beneath: Some(Waiting::Script) }
            }
            (Variable::Local(_), _) => {
                Access { read: 7, store: 14, beneath: Some(Waiting::Address) }
            }
            (Variable::Global(_), _) => {
                Access { read: 11, store: 22, beneath: Some(Waiting::Address) }
            }
        }
    }

    fn call(&mut self, id: ExprId, name: &'a str, callee: Binding, arguments: &[ExprId]) -> u64 {
        let (script, analysis) = (self.script, self.analysis);
        let mut of_library = |parameters: &[Type]| {
            self.add(Entry::Library(name));
            self.arguments(arguments, parameters.iter().copied()) + CALL
        };
        let size = match callee {
            Binding::Builtin(builtin) => of_library(builtin.parameters),
            Binding::Import(import) => of_library(&analysis.imports[import.index()].parameters),
            Binding::Function(index) => {
                let parameters = &script.functions[index as usize].parameters;
                self.temporaries.push(Waiting::Script);
                let size = self.arguments(arguments, parameters.iter().map(|it| it.ty));
                self.temporaries.pop(1);
                size + USER_CALL
            }
            _ => unreachable!("a call is bound to a function"),
        };
        self.yield_points += 1;
        self.temporaries.call(analysis[id].ty);
        size
    }

    fn arguments(&mut self, arguments: &[ExprId], types: impl IntoIterator<Item = Type>) -> u64 {
        self.in_turn(arguments.iter().zip(types), |this, (&argument, ty)| {
            (this.converted(argument, ty), Waiting::Value(ty))
        })
    }

    /// Sums the sizes of `parts`, each of which waits while the later ones are worked out.
    fn in_turn<Part>(
        &mut self,
        parts: impl Iterator<Item = Part>,
        size_of: impl Fn(&mut Self, Part) -> (u64, Waiting),
    ) -> u64 {
        let (mut total, mut count) = (0, 0);
        for part in parts {
            let (size, waiting) = size_of(self, part);
            self.temporaries.push(waiting);
            (total, count) = (total + size, count + 1);
        }
        self.temporaries.pop(count);
        total
    }
}

fn boxing(ty: Type) -> u64 {
    if matches!(ty, Type::String | Type::List) { 0 } else { BOXING }
}
