//! Adds a tally up, by script, function and line.

use std::cmp::Reverse;
use std::sync::Arc;

use lslvm_compiler::ir::{FunctionId, MICROSECONDS_PER_FUEL, Module};
use serde::Serialize;

use super::tally::{Queue, ScriptTally, Tally};
use crate::page::Flame;

pub struct ScriptSummary {
    pub queue: Queue,
    /// Its name is `object.script`, and its fuel is all of the script's.
    pub flame: Flame,
    /// Those that have run, dearest first.
    pub functions: Vec<FunctionRow>,
}

/// A line of `--json`.
#[derive(Serialize)]
pub struct FunctionRow {
    pub object: Arc<str>,
    pub script: Arc<str>,
    pub name: String,
    /// Only a handler has one.
    pub state: Option<String>,
    pub calls: u64,
    pub fuel: u64,
    pub self_fuel: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid_s: Option<f64>,
    pub delayed_s: f64,
    pub slept_s: f64,
    /// These two are the whole script's.
    pub longest_queue: usize,
    pub events_lost: u64,
    pub lines: Vec<LineRow>,
}

#[derive(Serialize)]
pub struct LineRow {
    pub file: String,
    pub line: u32,
    pub visits: u64,
    pub fuel: u64,
}

/// The scripts, dearest first. Only fuel that was spent at the grid's pace gives a time.
pub fn summarise(tally: &Tally, is_paced: bool) -> Vec<ScriptSummary> {
    let summary = |script: &ScriptTally| {
        let queue = tally.queues.get(&script.name).copied().unwrap_or_default();
        let mut totals = vec![0; script.functions.len()];
        let flame = flame_of(script, 0, &mut Vec::new(), &mut totals);
        ScriptSummary { queue, flame, functions: rows(script, &totals, queue, is_paced) }
    };
    let mut scripts = Vec::from_iter(tally.scripts.iter().map(summary));
    scripts.sort_by_key(|script| Reverse(script.flame.fuel));
    scripts
}

pub fn seconds(fuel: u64) -> f64 {
    (fuel as f64 * f64::from(MICROSECONDS_PER_FUEL)).round() / 1e6
}

/// A handler outside `default` has its state's name too.
pub fn full_name(name: &str, state: Option<&str>) -> String {
    state.filter(|&state| state != "default").map_or(name.into(), |state| format!("{state}.{name}"))
}

/// Also adds to each function's total with its callees. One that is among its own `callers` counts once.
fn flame_of(
    script: &ScriptTally,
    stack: usize,
    callers: &mut Vec<FunctionId>,
    totals: &mut [u64],
) -> Flame {
    let (stack, module) = (&script.stacks[stack], script.program.module());
    let depth = callers.len();
    callers.extend(stack.function);
    let callees = Vec::from_iter(
        stack.callees.values().map(|&callee| flame_of(script, callee, callers, totals)),
    );
    callers.truncate(depth);
    let fuel = stack.self_fuel + callees.iter().map(|callee| callee.fuel).sum::<u64>();
    if let Some(function) = stack.function.filter(|function| !callers.contains(function)) {
        totals[function.index()] += fuel;
    }
    let name = match stack.function {
        Some(id) => full_name(&module[id].name, state_of(module, id).filter(|_| depth == 0)),
        None => format!("{}.{}", script.name.0, script.name.1),
    };
    Flame { name, fuel, callees }
}

fn rows(script: &ScriptTally, totals: &[u64], queue: Queue, is_paced: bool) -> Vec<FunctionRow> {
    let module = script.program.module();
    let functions = (0..).map(FunctionId).zip(&script.functions);
    let mut rows =
        Vec::from_iter(functions.filter(|(_, it)| !it.lines.is_empty()).map(|(id, function)| {
            let fuel = totals[id.index()].max(function.self_fuel);
            let lines = function.lines.iter().map(|(line, tally)| LineRow {
                file: module.file_name(line.file).into(),
                line: line.number,
                visits: tally.visits,
                fuel: tally.fuel,
            });
            let to_the_millisecond = |seconds: f64| (seconds * 1e3).round() / 1e3;
            FunctionRow {
                object: script.name.0.clone(),
                script: script.name.1.clone(),
                name: module[id].name.clone(),
                state: state_of(module, id).map(Into::into),
                calls: function.calls,
                fuel,
                self_fuel: function.self_fuel,
                grid_s: is_paced.then(|| seconds(fuel)),
                delayed_s: to_the_millisecond(function.delayed),
                slept_s: to_the_millisecond(function.slept),
                longest_queue: queue.longest,
                events_lost: queue.lost,
                lines: lines.collect(),
            }
        }));
    rows.sort_by_key(|row| Reverse(row.self_fuel));
    rows
}

fn state_of(module: &Module, function: FunctionId) -> Option<&str> {
    let mut states = module.states.iter();
    let state = states.find(|state| state.handlers.iter().any(|&(_, handler)| handler == function));
    state.map(|state| state.name.as_str())
}
