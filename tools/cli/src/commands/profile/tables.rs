//! A profile as text.

use std::cmp::Reverse;
use std::fmt::Write;

use lslvm_scene::wording::{Printable, grouped};

use super::summary::{FunctionRow, ScriptSummary, full_name, seconds};
use crate::page::Flame;

/// How many rows each table has at most. `--json` has them all.
const MOST_ROWS: usize = 20;

pub fn tables(scripts: &[ScriptSummary], is_paced: bool) -> String {
    let total = scripts.iter().map(|script| script.flame.fuel).sum::<u64>();
    let cost = |fuel: u64| {
        let share = format!("{:.1}%", 100.0 * fuel as f64 / total.max(1) as f64);
        let time = is_paced.then(|| format!("{:.3} s", seconds(fuel)));
        [grouped(fuel), share].into_iter().chain(time)
    };
    let heads = |fuel: &'static str, others: &[&'static str]| {
        Vec::from_iter(
            [fuel, "share"]
                .into_iter()
                .chain(is_paced.then_some("on the grid"))
                .chain(others.iter().copied()),
        )
    };
    let script_rows = scripts.iter().map(|ScriptSummary { flame, queue, functions }| {
        let asleep = |part: fn(&FunctionRow) -> f64| {
            format!("{:.2} s", functions.iter().map(part).sum::<f64>())
        };
        let (delayed, slept) = (asleep(|row| row.delayed_s), asleep(|row| row.slept_s));
        cost(flame.fuel)
            .chain([
                delayed,
                slept,
                queue.longest.to_string(),
                grouped(queue.lost),
                flame.name.clone(),
            ])
            .collect()
    });
    let mut functions = Vec::from_iter(scripts.iter().flat_map(|script| &script.functions));
    functions.sort_by_key(|function| Reverse(function.self_fuel));
    let name = |row: &FunctionRow| {
        format!("{} in {}.{}", full_name(&row.name, row.state.as_deref()), row.object, row.script)
    };
    let function_rows = functions.iter().map(|row| {
        cost(row.self_fuel).chain([grouped(row.fuel), grouped(row.calls), name(row)]).collect()
    });
    let mut lines = Vec::from_iter(
        functions.iter().flat_map(|row| row.lines.iter().map(move |line| (row, line))),
    );
    lines.retain(|(_, line)| line.fuel > 0);
    lines.sort_by_key(|(_, line)| Reverse(line.fuel));
    let line_rows = lines.iter().map(|(row, line)| {
        cost(line.fuel)
            .chain([grouped(line.visits), format!("{}:{}, in {}", line.file, line.line, row.name)])
            .collect()
    });
    [
        table(
            &heads("fuel", &["delays", "llSleep", "queue", "lost", "script"]),
            script_rows,
            usize::MAX,
        ),
        table(&heads("own fuel", &["with callees", "calls", "function"]), function_rows, MOST_ROWS),
        table(&heads("fuel", &["visits", "line"]), line_rows, MOST_ROWS),
    ]
    .join("\n")
}

/// The last column is a name, and the others are figures.
fn table(heads: &[&str], rows: impl ExactSizeIterator<Item = Vec<String>>, most: usize) -> String {
    let left_out = rows.len().saturating_sub(most);
    let heads = Vec::from_iter(heads.iter().map(|&head| head.to_owned()));
    let rows = Vec::from_iter([heads].into_iter().chain(rows.take(most)));
    let last = rows[0].len() - 1;
    let widths = Vec::from_iter(
        (0..last).map(|column| rows.iter().map(|row| row[column].len()).fold(0, usize::max)),
    );
    let mut text = String::new();
    for row in &rows {
        row.iter().zip(&widths).for_each(|(cell, width)| _ = write!(text, "{cell:>width$}  "));
        _ = writeln!(text, "{}", Printable(&row[last]));
    }
    if left_out > 0 {
        _ = writeln!(text, "and {} more", grouped(left_out as u64));
    }
    text
}

/// Adds a line for each stack that has used fuel of its own: its names between semicolons, and that fuel.
pub fn fold(flame: &Flame, callers: &str, text: &mut String) {
    let stack =
        callers.to_owned() + &flame.name.replace(|it: char| it == ';' || it.is_control(), "?");
    let own = flame.fuel - flame.callees.iter().map(|callee| callee.fuel).sum::<u64>();
    if own > 0 {
        _ = writeln!(text, "{stack} {own}");
    }
    flame.callees.iter().for_each(|callee| fold(callee, &format!("{stack};"), text));
}
