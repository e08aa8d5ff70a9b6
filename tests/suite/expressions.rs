//! Expressions with known values: as written, and with every operand in a variable, so that
//! folding constants cannot hide the code that runs.

use std::sync::LazyLock;

use lslvm_compiler::builtins::NamedConstant;
use lslvm_vm::Profile;
use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::support::{path, read, run};

/// Literals and names. A sign after a cast belongs to the number: `(integer)-x` is no LSL.
static OPERAND: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        (?<cast> \( (?:integer|float|string|list) \) )?
        (?<operand>
            (?<sign> - )?
            (?<unsigned>
                (?<string> L?" (?:[^"\\]|\\.)* " )
              | (?<hex> 0[xX][[:xdigit:]]+ )
              | (?<float> (?:\d+\.\d*|\.\d+) (?:[eE][-+]?\d+)? [fF]? | \d+[eE][-+]?\d+ )
              | (?<integer> \d+ )
              | (?<name> \w+ )
            )
        )"#;
    Regex::new(pattern).unwrap()
});

#[derive(Clone, Copy, PartialEq)]
enum Operands {
    Constants,
    Globals,
    Locals,
}

/// The parts of a script that evaluates one expression.
#[derive(Default)]
struct Script {
    variables: usize,
    globals: String,
    locals: String,
    /// Assignments in a handler that never runs. They keep the globals from being constants.
    writes: String,
}

impl Script {
    fn hoist(&mut self, found: &Captures<'_>, operands: Operands) -> String {
        let has = |group| found.name(group).is_some();
        let ty = match NamedConstant::named(&found["unsigned"]) {
            Some(constant) => constant.value().ty().to_string(),
            None if has("name") => return found[0].to_owned(),
            None if has("string") => "string".to_owned(),
            None if has("float") => "float".to_owned(),
            None => "integer".to_owned(),
        };
        let value = &found[if has("cast") { "operand" } else { "unsigned" }];
        self.variables += 1;
        let number = self.variables;
        self.globals += &format!("{ty} g{number} = {value};\n");
        self.locals += &format!("{ty} v{number} = g{number};\n");
        self.writes += &format!("g{number} = ({ty})llDetectedName(0);\n");
        let before = found[0].strip_suffix(value).unwrap();
        format!("{before}{}{number}", if operands == Operands::Locals { 'v' } else { 'g' })
    }
}

fn script(case: &Value, operands: Operands) -> String {
    let mut script = Script::default();
    let mut expression = case["expr"].as_str().unwrap().to_owned();
    if operands != Operands::Constants {
        let hoist = |found: &Captures<'_>| script.hoist(found, operands);
        expression = OPERAND.replace_all(&expression, hoist).into_owned();
    }
    let report = match case["type"].as_str() {
        Some("list") => format!(
            r#"list result = {expression}; string types; integer i;
            for (; i < llGetListLength(result); ++i) types += (string)llGetListEntryType(result, i);
            llOwnerSay(llDumpList2String(result, "|")); llOwnerSay(types);"#
        ),
        _ => format!("llOwnerSay((string)({expression}));"),
    };
    let Script { globals, locals, writes, .. } = script;
    format!(
        "{globals} default {{ state_entry() {{ {locals} {report} }} touch(integer n) {{ {writes} }} }}"
    )
}

fn cases() -> Vec<Value> {
    let text = read(&path("tests/cases/expressions.jsonl"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn all_evaluate_with(operands: Operands) {
    let mut failures = Vec::new();
    for case in cases() {
        let run = run(&script(&case, operands), Profile::Mono);
        let expected: Vec<_> = ["expect", "types"].iter().flat_map(|f| case[f].as_str()).collect();
        let fault = run.fault().map(ToString::to_string);
        if run.said() != expected || fault.as_deref() != case["error"].as_str() {
            failures.push(format!("{case} gave {:?}, {fault:?}", run.said()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn as_constants() {
    all_evaluate_with(Operands::Constants);
}

#[test]
fn with_operands_in_globals() {
    all_evaluate_with(Operands::Globals);
}

#[test]
fn with_operands_in_locals() {
    all_evaluate_with(Operands::Locals);
}

#[test]
fn every_kind_of_operand_is_moved_to_a_variable() {
    let case =
        serde_json::json!({ "expr": r#"[(integer)-3e9 - 0x1F, llList2Key(["\"1", PI], -2)]"# });
    let script = script(&case, Operands::Locals);
    assert!(script.contains("[(integer)v1 - v2, llList2Key([v3, v4], -v5)]"), "{script}");
}

#[test]
fn each_has_its_stated_type() {
    for case in cases() {
        let (Some(expression), Some(ty)) = (case["expr"].as_str(), case["type"].as_str()) else {
            continue;
        };
        let script = format!(
            "default {{ state_entry() {{ llOwnerSay((string)llGetListEntryType([] + ({expression}), 0)); }} }}"
        );
        let types = ["integer", "float", "string", "key", "vector", "rotation"];
        if let Some(index) = types.iter().position(|&each| each == ty) {
            assert_eq!(run(&script, Profile::Mono).numbers(), [index as u64 + 1], "{case}");
        }
    }
}
