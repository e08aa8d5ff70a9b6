//! Writes a well-typed script from a tape of choices. A shorter tape, or one of lower numbers,
//! gives a simpler script, so shrinking the tape shrinks the script.

use std::fmt;

use lslvm_compiler::Type;
use lslvm_compiler::builtins::Builtin;
use proptest::prelude::*;

use super::grammar::{COMPOUND, PRELUDES, RISKY, SIMPLE, TYPES, UNCHANGING, expressions, literals};

pub struct Script(pub String);

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub fn scripts() -> impl Strategy<Value = Script> {
    prop::collection::vec(any::<u8>(), 0..4000).prop_map(|tape| Script(from_tape(tape)))
}

pub fn from_tape(tape: Vec<u8>) -> String {
    Writer {
        tape: tape.into_iter(),
        scope: Vec::new(),
        functions: Vec::new(),
        result: None,
        labels: Vec::new(),
        names: 0,
        is_scalar: false,
    }
    .script()
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<Type>,
    result: Option<Type>,
}

struct Writer {
    tape: std::vec::IntoIter<u8>,
    scope: Vec<(Type, String)>,
    functions: Vec<Function>,
    /// What the function being written returns.
    result: Option<Type>,
    /// The labels at the ends of the enclosing blocks.
    labels: Vec<String>,
    names: usize,
    /// Whether to keep text and lists out of expressions.
    is_scalar: bool,
}

impl Writer {
    fn script(mut self) -> String {
        let mut text = format!("integer calls; {UNCHANGING}");
        for (_, ty) in TYPES.into_iter().chain(TYPES) {
            let value = self.pick(literals(ty));
            text += &format!("{} = {value};\n", self.declare(ty));
        }
        (0..self.below(6)).for_each(|_| text += &self.small_function());
        let small = self.functions.len();
        for _ in 0..self.below(5) {
            let parameters = (0..self.below(5)).map(|_| self.any_type()).collect();
            let result = (!self.one_in(5)).then(|| self.any_type());
            let name = self.fresh_name("f");
            self.functions.push(Function { name, parameters, result });
        }
        let entry = self.handler("state_entry", &[]);
        for function in self.functions.clone().split_off(small) {
            text += &self.function(&function);
        }
        let message =
            self.handler("link_message", &[Type::Integer, Type::Integer, Type::String, Type::Key]);
        let other = self.handler("state_entry", &[]);
        text + &format!("default {{\n{entry}{message}}}\nstate other {{\n{other}}}\n")
    }

    /// It may call only those before it.
    fn small_function(&mut self) -> String {
        const SCALARS: [Type; 6] =
            [Type::Integer, Type::Float, Type::Integer, Type::Float, Type::Vector, Type::Rotation];
        let parameters: Vec<_> = (0..self.below(4)).map(|_| self.pick(&SCALARS)).collect();
        let (result, name, globals) =
            (self.pick(&SCALARS), self.fresh_name("small"), self.scope.len());
        let declared: Vec<_> = parameters.iter().map(|&ty| self.declare(ty)).collect();
        (self.result, self.is_scalar) = (Some(result), true);
        let prelude = self.pick(PRELUDES);
        let mut body = self.fill(prelude, 1);
        if self.one_in(2) {
            body += &(self.fill("if ($i) ", 1) + &self.leave(1));
        }
        body += &self.leave(2);
        self.is_scalar = false;
        self.scope.truncate(globals);
        let text = format!("{result} {name}({}) {{ {body} }}\n", declared.join(", "));
        self.functions.push(Function { name, parameters, result: Some(result) });
        text
    }

    fn handler(&mut self, name: &str, parameters: &[Type]) -> String {
        self.function(&Function { name: name.into(), parameters: parameters.into(), result: None })
    }

    fn function(&mut self, Function { name, parameters, result }: &Function) -> String {
        let globals = self.scope.len();
        self.result = *result;
        let parameters: Vec<_> = parameters.iter().map(|&ty| self.declare(ty)).collect();
        let mut body = String::new();
        // Any function may call any other, so most of them bound the number of calls.
        if name.starts_with('f') && !self.one_in(12) {
            body += &format!("if (++calls > 25) {}\n", self.leave(0));
        }
        if self.one_in(16) {
            // These push the other locals out of the reach of the bytecode's 8-bit fields.
            (0..260).for_each(|number| body += &format!("string pad{number};"));
        }
        body += &self.statements(3);
        let variables: Vec<_> = self.scope.iter().map(|(_, name)| format!(" + {name}")).collect();
        body += &format!("llParticleSystem([]{});\n{}", variables.concat(), self.leave(2));
        self.scope.truncate(globals);
        let result = result.map_or(String::new(), |ty| format!("{ty} "));
        format!("{result}{name}({}) {{\n{body}\n}}\n", parameters.join(", "))
    }

    fn leave(&mut self, depth: u32) -> String {
        format!("return {};", self.result.map_or(String::new(), |ty| self.expression(ty, depth)))
    }

    fn block(&mut self, depth: u32) -> String {
        let (variables, label) = (self.scope.len(), self.fresh_name("end"));
        self.labels.push(label.clone());
        let body = self.statements(depth);
        self.labels.pop();
        self.scope.truncate(variables);
        format!("{{\n{body}@{label}; }}")
    }

    fn statements(&mut self, depth: u32) -> String {
        (0..self.below(3 + 3 * depth as usize)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let shapes = match self.below(32) {
            12..18 => {
                let ty = self.any_type();
                let value = (!self.one_in(4)).then(|| format!(" = {}", self.expression(ty, 2)));
                return format!("{}{};", self.declare(ty), value.unwrap_or_default());
            }
            18..21 => return self.call(None, 2).unwrap_or_default() + ";",
            21 if !self.labels.is_empty() => {
                let label = self.pick(&self.labels.clone());
                return self.expand(&format!("if ($i) jump {label};"), 0);
            }
            22 if depth < 3 => return self.expand("if ($i) ", 0) + &self.leave(2),
            23 if depth > 0 => RISKY,
            24.. if depth > 0 => COMPOUND,
            _ => SIMPLE,
        };
        let shape = self.pick(shapes);
        self.expand(shape, depth)
    }

    /// Fills a statement's shape; `depth` bounds the nesting of its blocks.
    fn expand(&mut self, shape: &str, depth: u32) -> String {
        let (counter, label) = (self.fresh_name("c"), self.fresh_name("j"));
        let shape = shape.replace("$c", &counter).replace("$j", &label);
        let mut text = String::new();
        for (index, part) in shape.split("$b").enumerate() {
            if index > 0 {
                text += &self.block(depth - 1);
            }
            text += &self.fill(part, 2);
        }
        text
    }

    /// Fills the places for expressions and variables.
    fn fill(&mut self, shape: &str, depth: u32) -> String {
        let mut parts = shape.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let mark = part.chars().next().unwrap();
            let ty = match mark.to_ascii_lowercase() {
                'n' => self.pick(&TYPES[..2]).1,
                'e' => self.pick(&TYPES[..6]).1,
                'a' => self.any_type(),
                initial => TYPES.iter().find(|(each, _)| *each == initial).unwrap().1,
            };
            let filling =
                if mark.is_uppercase() { self.variable(ty) } else { self.expression(ty, depth) };
            text += &(filling + &part[1..]);
        }
        text
    }

    fn expression(&mut self, ty: Type, depth: u32) -> String {
        let call = match self.below(if depth == 0 { 4 } else { 12 }) {
            0 if ty == Type::Key => Some(format!("((key){})", self.pick(literals(ty)))),
            0 => Some(format!("({})", self.pick(literals(ty)))),
            1..4 => Some(self.variable(ty)),
            4 => self.call(Some(ty), depth - 1),
            5 if self.is_scalar => self.call(Some(ty), depth - 1),
            5 => Some(self.library_call(ty, depth - 1)),
            _ => None,
        };
        call.unwrap_or_else(|| {
            let is_allowed = |shape: &&str| {
                !self.is_scalar || ["$s", "$k", "$l"].iter().all(|it| !shape.contains(it))
            };
            let shapes: Vec<_> = expressions(ty).iter().copied().filter(is_allowed).collect();
            let shape = self.pick(&shapes);
            format!("({})", self.fill(shape, depth - 1))
        })
    }

    /// A call of one of the script's functions, if it has one that returns `result`.
    fn call(&mut self, result: Option<Type>, depth: u32) -> Option<String> {
        let mut fitting = self.functions.clone();
        fitting.retain(|function| result.is_none() || function.result == result);
        let function = (!fitting.is_empty()).then(|| self.pick(&fitting))?;
        Some(self.apply(&function.name, &function.parameters, depth))
    }

    fn library_call(&mut self, result: Type, depth: u32) -> String {
        let fits = |f: &Builtin| f.result == Some(result) && !lslvm_vm::needs_host(*f);
        let function = self.pick(&Builtin::all().filter(fits).collect::<Vec<_>>());
        self.apply(function.name, function.parameters, depth)
    }

    fn apply(&mut self, name: &str, parameters: &[Type], depth: u32) -> String {
        let arguments: Vec<_> = parameters.iter().map(|&ty| self.expression(ty, depth)).collect();
        format!("{name}({})", arguments.join(", "))
    }

    /// Favours the latest variables, so that one expression often reads and writes the same.
    fn variable(&mut self, ty: Type) -> String {
        let named = self.scope.iter().rev().filter(|(each, _)| *each == ty);
        let names: Vec<_> = named.map(|(_, name)| name.clone()).collect();
        let reach = if self.one_in(2) { names.len() } else { 1 };
        self.pick(&names[..reach])
    }

    fn declare(&mut self, ty: Type) -> String {
        let name = self.fresh_name(&ty.to_string()[..3]);
        self.scope.push((ty, name.clone()));
        format!("{ty} {name}")
    }

    fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn any_type(&mut self) -> Type {
        self.pick(&TYPES).1
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == chances - 1
    }

    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.tape.next().unwrap_or(0)) % bound
    }
}
