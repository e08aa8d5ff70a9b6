//! Checks expressions, and records each one's type, binding and effects.

use super::names::Meaning;
use super::operators::{binary_result, unary_result};
use super::{Binding, Checker, Constant, Effects, ExprFacts, Reported, Variable, a, signature};
use crate::builtins::{Builtin, NamedConstant};
use crate::ir::ImportId;
use crate::syntax::ast::{BinaryOp, ExprId, ExprKind, Name, UnaryOp};
use crate::{Span, Type, descend};

impl<'s> Checker<'_, 's> {
    /// Checks an expression whose value, if it has one, is not used.
    pub(super) fn discarded(&mut self, id: ExprId) {
        _ = self.expression(id);
    }

    /// Checks an expression that must have a value.
    pub(super) fn value(&mut self, id: ExprId) -> Result<Type, Reported> {
        let span = self.script[id].span;
        let Some(ty) = self.expression(id)? else {
            return self.fail(span, "this call returns nothing, but a value is needed here");
        };
        if self.is_integer_times_float(id) {
            let help = "the script faults when it gets here; use the variable after the assignment";
            self.diagnostics.warning(
                crate::Lint::IntegerTimesFloat,
                span,
                "`integer *= float` has no usable value",
                help,
            );
        }
        Ok(ty)
    }

    /// Checks an expression that must have the type `wanted`, or convert to it.
    pub(super) fn expect(&mut self, id: ExprId, wanted: Type) -> Result<(), Reported> {
        let found = self.value(id)?;
        if found.converts_to(wanted) {
            return Ok(());
        }
        let message = format!("expected {}, found {}", a(wanted), a(found));
        let help = found.casts_to(wanted).then(|| format!("convert it with `({wanted})`"));
        self.diagnostics.error_with_help(self.script[id].span, message, help);
        Err(Reported)
    }

    pub(super) fn expression(&mut self, id: ExprId) -> Result<Option<Type>, Reported> {
        let ty = descend(|| self.infer(id))?;
        let effects = self.effects(id, ty);
        let facts = self.facts(id);
        (facts.ty, facts.effects) = (ty, effects);
        Ok(ty)
    }

    fn facts(&mut self, id: ExprId) -> &mut ExprFacts {
        &mut self.analysis.exprs[id.0 as usize]
    }

    fn infer(&mut self, id: ExprId) -> Result<Option<Type>, Reported> {
        let span = self.script[id].span;
        let ty = match self.script[id].kind {
            ExprKind::Call(name, ref arguments) => return self.call(id, name, arguments),
            ExprKind::Print(operand) => return self.value(operand).map(|_| None),
            ExprKind::Parenthesised(inner) => return self.expression(inner),
            ExprKind::Literal(ref value) => value.ty(),
            ExprKind::Name { name, member } => self.name(id, name, member)?,
            ExprKind::Unary(op, operand) => {
                let ty = self.value(operand)?;
                match unary_result(op, ty) {
                    Some(result) => result,
                    None => {
                        self.fail(span, format!("`{}` does not take {}", op.symbol(), a(ty)))?
                    }
                }
            }
            ExprKind::Binary { op, op_span, left, right } => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, op_span, left?, right?)?
            }
            ExprKind::Assign { op, target, value } => self.assignment(span, op, target, value)?,
            ExprKind::Step { op, target, .. } => match self.target(target)? {
                ty if ty.is_number() => ty,
                ty => self.fail(span, format!("`{0}{0}` does not take {1}", op.symbol(), a(ty)))?,
            },
            ExprKind::Cast(ty, operand) => self.cast(span, ty, operand)?,
            ExprKind::List(ref items) => {
                self.each(items, |checker, _, item| match checker.value(item)? {
                    Type::List => checker.fail(checker.script[item].span, NESTED_LIST),
                    _ => Ok(()),
                })?;
                Type::List
            }
            ExprKind::Components(ref components) => {
                self.each(components, |checker, _, part| checker.expect(part, Type::Float))?;
                if components.len() == 3 { Type::Vector } else { Type::Rotation }
            }
        };
        Ok(Some(ty))
    }

    /// Checks every one of `parts`, even after one fails.
    fn each(
        &mut self,
        parts: &[ExprId],
        check: impl Fn(&mut Self, usize, ExprId) -> Result<(), Reported>,
    ) -> Result<(), Reported> {
        let mut outcome = Ok(());
        for (index, &part) in parts.iter().enumerate() {
            outcome = check(self, index, part).and(outcome);
        }
        outcome
    }

    fn name(
        &mut self,
        id: ExprId,
        name: Name<'s>,
        member: Option<Name<'s>>,
    ) -> Result<Type, Reported> {
        fn variable(meaning: Meaning) -> Option<(Variable, Type)> {
            let Meaning::Variable(variable, ty) = meaning else { return None };
            Some((variable, ty))
        }
        if let Some((variable, ty)) = self.scopes.find(name.text, variable) {
            let component = member.map(|member| self.component(ty, member)).transpose()?;
            self.facts(id).binding = Binding::Variable { variable, component };
            return Ok(if component.is_some() { Type::Float } else { ty });
        }
        let of_host = self.vocabulary.constant(name.text).map(|value| {
            self.analysis.host_constants.push(value.clone());
            Constant::Host(self.analysis.host_constants.len() as u32 - 1)
        });
        let Some(constant) =
            of_host.or_else(|| NamedConstant::named(name.text).map(Constant::BuiltIn))
        else {
            let constants = NamedConstant::all().map(|constant| constant.name);
            return Err(self.undeclared(name, "variable", variable, constants));
        };
        if let Some(member) = member {
            return self.fail(member.span, "only a variable has components, not a constant");
        }
        self.facts(id).binding = Binding::Constant(constant);
        Ok(self.analysis.value_of(constant).ty())
    }

    fn component(&mut self, ty: Type, member: Name<'s>) -> Result<u8, Reported> {
        let names: &[&str] = match ty {
            Type::Vector => &["x", "y", "z"],
            Type::Rotation => &["x", "y", "z", "s"],
            _ => &[],
        };
        match names.iter().position(|name| *name == member.text) {
            Some(index) => Ok(index as u8),
            None => self.fail(member.span, format!("{} has no component `{}`", a(ty), member.text)),
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        span: Span,
        left: Type,
        right: Type,
    ) -> Result<Type, Reported> {
        binary_result(op, left, right).ok_or_else(|| {
            let message = format!("`{}` does not take {} and {}", op.symbol(), a(left), a(right));
            let joins_text = op == BinaryOp::Add && (left.is_text() || right.is_text());
            let help = joins_text.then(|| "to join text, cast with `(string)`".to_owned());
            self.diagnostics.error_with_help(span, message, help);
            Reported
        })
    }

    fn target(&mut self, id: ExprId) -> Result<Type, Reported> {
        let ty = self.value(id)?;
        if let (Binding::Constant(_), ExprKind::Name { name, .. }) =
            (self.analysis[id].binding, &self.script[id].kind)
        {
            let message = format!("`{}` is a constant and cannot be changed", name.text);
            return self.fail(self.script[id].span, message);
        }
        Ok(ty)
    }

    fn assignment(
        &mut self,
        span: Span,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    ) -> Result<Type, Reported> {
        let ty = self.target(target).inspect_err(|_| self.discarded(value))?;
        let Some(op) = op else { return self.expect(value, ty).map(|()| ty) };
        let operand = self.value(value)?;
        let result = self.binary(op, span, ty, operand)?;
        if result != ty && (op, ty, operand) != (BinaryOp::Multiply, Type::Integer, Type::Float) {
            let (symbol, result, ty) = (op.symbol(), a(result), a(ty));
            return self.fail(span, format!("this `{symbol}=` would store {result} in {ty}"));
        }
        Ok(result)
    }

    fn is_integer_times_float(&self, mut id: ExprId) -> bool {
        while let ExprKind::Parenthesised(inner) = self.script[id].kind {
            id = inner;
        }
        matches!(self.script[id].kind, ExprKind::Assign { target, .. }
            if self.analysis[target].ty != self.analysis[id].ty)
    }

    fn cast(&mut self, span: Span, ty: Type, operand: ExprId) -> Result<Type, Reported> {
        let from = self.value(operand)?;
        if let ExprKind::Unary(UnaryOp::Negate, negated) = self.script[operand].kind
            && self.signable(negated).is_none()
        {
            let span = self.script[operand].span;
            return self.fail(span, "a negated value needs parentheses after a cast");
        }
        if !from.casts_to(ty) {
            return self.fail(span, format!("{} cannot be cast to {}", a(from), a(ty)));
        }
        Ok(ty)
    }

    fn call(
        &mut self,
        id: ExprId,
        name: Name<'s>,
        arguments: &[ExprId],
    ) -> Result<Option<Type>, Reported> {
        fn function(meaning: Meaning) -> Option<u32> {
            let Meaning::Function(index) = meaning else { return None };
            Some(index)
        }
        let declared: Vec<Type>;
        let (binding, parameters, result) =
            if let Some(index) = self.scopes.find(name.text, function) {
                let callee = &self.script.functions[index as usize];
                declared = callee.parameters.iter().map(|parameter| parameter.ty).collect();
                (Binding::Function(index), &declared[..], callee.result)
            } else if let Some(import) = self.vocabulary.function(name.text) {
                let imports = &mut self.analysis.imports;
                let index = imports.iter().position(|known| known == import).unwrap_or_else(|| {
                    imports.push(import.clone());
                    imports.len() - 1
                });
                (Binding::Import(ImportId(index as u32)), &import.parameters[..], import.result)
            } else if let Some(builtin) = self.builtin(name.text) {
                (Binding::Builtin(builtin), builtin.parameters, builtin.result)
            } else {
                arguments.iter().for_each(|&argument| self.discarded(argument));
                let builtins = Builtin::all().map(|builtin| builtin.name);
                return Err(self.undeclared(name, "function", function, builtins));
            };
        self.facts(id).binding = binding;

        if arguments.len() != parameters.len() {
            arguments.iter().for_each(|&argument| self.discarded(argument));
            let (wanted, given) = (parameters.len(), arguments.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("`{}` takes {wanted} argument{plural}, not {given}", name.text);
            let help = format!("it is declared as `{}`", signature(name.text, parameters));
            self.diagnostics.error_with_help(self.script[id].span, message, Some(help));
            return Err(Reported);
        }
        self.each(arguments, |checker, index, argument| {
            checker.expect(argument, parameters[index])
        })?;
        Ok(result)
    }

    fn effects(&self, id: ExprId, ty: Option<Type>) -> Effects {
        let mut own =
            Effects { may_fault: ty.is_some_and(Type::is_reference), ..Effects::default() };
        let operands: &[ExprId] = match &self.script[id].kind {
            ExprKind::Literal(_) | ExprKind::Name { .. } => &[],
            &ExprKind::Parenthesised(operand)
            | &ExprKind::Unary(_, operand)
            | &ExprKind::Cast(_, operand) => &[operand],
            &ExprKind::Binary { op, left, right, .. } => {
                own.may_fault |= matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
                &[left, right]
            }
            &ExprKind::Assign { value: operand, .. } | &ExprKind::Step { target: operand, .. } => {
                own.assigns = true;
                &[operand]
            }
            &ExprKind::Print(operand) => {
                own.calls_world = true;
                &[operand]
            }
            ExprKind::Call(_, arguments) => {
                match self.analysis[id].binding {
                    Binding::Builtin(builtin) if builtin.pure => own.may_fault = true,
                    Binding::Builtin(_) | Binding::Import(_) => own.calls_world = true,
                    _ => own.calls_function = true,
                }
                arguments
            }
            ExprKind::List(parts) | ExprKind::Components(parts) => parts,
        };
        operands.iter().fold(own, |effects, &operand| effects.and(self.analysis[operand].effects))
    }
}

const NESTED_LIST: &str = "a list cannot contain a list; join lists with `+`";
