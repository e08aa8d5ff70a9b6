//! Works out an LSL expression on copies of a halted script's variables.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::FunctionId;
use lslvm_compiler::{Source, Value, compile};
use lslvm_vm::{
    Argument, Backend, Halted, Host, Instance, Interpreter, MAX_LIMIT, Outcome, Profile, Program,
    Reply,
};

/// How many compiled expressions are kept. A condition is worked out again and again.
const MOST_KEPT: usize = 256;
const FUEL: u32 = 1_000_000;

/// Where names are looked up: in a frame, if there is one, and then among the globals.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub script: Halted<'a>,
    pub frame: Option<usize>,
}

#[derive(Default)]
pub struct Evaluator {
    /// By the script that wraps each.
    compiled: HashMap<String, Result<Arc<Interpreter>, String>>,
}

impl<'a> Scope<'a> {
    pub fn innermost(script: Halted<'a>) -> Self {
        Self { script, frame: script.depth().checked_sub(1) }
    }

    pub fn variable(self, name: &str) -> Option<Value> {
        self.frame
            .and_then(|frame| self.script.local(frame, name))
            .or_else(|| self.script.global(name))
    }
}

impl Evaluator {
    /// Nothing that it assigns reaches the script.
    pub fn value(&mut self, scope: Scope<'_>, expression: &str) -> Result<Value, String> {
        // A list can carry back a value of any type, but for another list.
        let item = self.run(scope, expression, &format!("return [{expression}\n];"));
        match item {
            Ok(mut items) if items.len() == 1 => Ok(items.remove(0)),
            Ok(_) => Err("that is not one expression".into()),
            Err(mistake) => {
                let list = self.run(scope, expression, &format!("return {expression}\n;"));
                list.map(Value::List).map_err(|_| mistake)
            }
        }
    }

    pub fn holds(&mut self, scope: Scope<'_>, condition: &str) -> Result<bool, String> {
        let body = format!("if ({condition}\n) return [1]; return [];");
        self.run(scope, condition, &body).map(|items| !items.is_empty())
    }

    /// Replaces each `{expression}` by its value, or by what is wrong with it.
    pub fn fill_in(&mut self, scope: Scope<'_>, mut message: &str) -> String {
        let mut filled = String::new();
        while let Some((before, rest)) = message.split_once('{')
            && let Some((expression, after)) = rest.split_once('}')
        {
            filled.push_str(before);
            filled.push_str(&match self.value(scope, expression) {
                Ok(Value::String(text) | Value::Key(text)) => text,
                Ok(value) => lslvm_world::written(&value),
                Err(mistake) => format!("<{mistake}>"),
            });
            message = after;
        }
        filled + message
    }

    /// Runs a function with this body, which is given the variables that `expression` names.
    fn run(
        &mut self,
        scope: Scope<'_>,
        expression: &str,
        body: &str,
    ) -> Result<Vec<Value>, String> {
        let words =
            expression.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let variables =
            BTreeMap::from_iter(words.filter_map(|word| Some((word, scope.variable(word)?))));
        let parameters =
            Vec::from_iter(variables.iter().map(|(name, value)| format!("{} {name}", value.ty())));
        let script = format!(
            "list expression({}) {{ {body} }} default {{ timer() {{}} }}",
            parameters.join(", ")
        );
        if self.compiled.len() >= MOST_KEPT {
            self.compiled.clear();
        }
        let backend =
            self.compiled.entry(script).or_insert_with_key(|script| build(script)).clone()?;
        let mut instance =
            Instance::new(backend.program().clone(), MAX_LIMIT, 0).map_err(|it| it.to_string())?;
        instance.begin_call(FunctionId(0), &Vec::from_iter(variables.into_values()));
        match (instance.run(&*backend, &mut NoWorld, &mut { FUEL }), instance.take_result()) {
            (Outcome::Finished { .. }, Some(Value::List(items))) => Ok(items),
            (Outcome::Faulted(fault), _) => Err(fault.to_string()),
            _ => Err("it takes too long, or has a forced delay".into()),
        }
    }
}

fn build(script: &str) -> Result<Arc<Interpreter>, String> {
    let compilation = compile(&Source::new(script));
    let first_error = compilation.diagnostics.into_iter().find(|found| found.lint.is_none());
    let module =
        compilation.module.ok_or_else(|| first_error.map(|it| it.message).unwrap_or_default())?;
    Ok(Interpreter::new(Program::new(module, Profile::Mono).into()).into())
}

/// The world must not notice the debugger.
struct NoWorld;

impl Host for NoWorld {
    fn call(&mut self, function: Builtin, _: &[Argument<'_>]) -> Reply {
        Reply::Fault(format!(
            "`{}` needs the world, which an expression cannot reach",
            function.name
        ))
    }

    fn print(&mut self, _: &str) -> Reply {
        Reply::Nothing
    }
}
