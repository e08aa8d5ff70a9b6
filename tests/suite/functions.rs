//! Which functions are simulated: that the scenes test each, and that the manual says so.

use std::collections::BTreeSet;
use std::{env, fs};

use lslvm_compiler::builtins::Builtin;
use lslvm_vm::needs_host;
use lslvm_world::{is_inert, is_simulated};
use regex_lite::Regex;

use crate::support::{path, read};
use crate::workdir::{self, EVERY_BACKEND, Workdir};

/// The rows of `usage.tsv` of one kind, most used first.
fn most_used(kind: &str) -> Vec<String> {
    let usage = read(&path("tests/usage.tsv"));
    let rows = usage.lines().filter(|row| row.ends_with(kind));
    rows.map(|row| row.split('\t').next().unwrap().to_owned()).collect()
}

#[test]
fn the_scenes_pass_and_reach_every_simulated_function_and_used_event() {
    let workdir = Workdir::with("");
    let line = format!("test tests/scenes samples --backend {EVERY_BACKEND} --coverage");
    let mut command = workdir::command(&path(""), &line);
    command.arg(workdir.path("lcov"));
    workdir::finish(command, "").prints(0, " passed; 0 failed");

    let (call, mut reached) = (Regex::new(r"(\w+)\(").unwrap(), BTreeSet::new());
    for record in read(&workdir.path("lcov")).split("SF:").skip(1) {
        let source = read(&path(record.lines().next().unwrap()));
        let counts = record.lines().filter_map(|line| line.strip_prefix("DA:")?.split_once(','));
        for (number, _) in counts.filter(|&(_, visits)| visits != "0") {
            let line = source.lines().nth(number.parse::<usize>().unwrap() - 1).unwrap();
            reached.extend(call.captures_iter(line).map(|found| found[1].to_owned()));
        }
    }
    let bound = Builtin::all().filter(|&it| is_simulated(it) || is_inert(it));
    let simulated = bound.map(|it| it.name.to_owned());
    let missed: Vec<_> =
        simulated.chain(most_used("event")).filter(|it| !reached.contains(it)).collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn no_function_is_unsimulated() {
    let is_missing = |&it: &Builtin| needs_host(it) && !is_simulated(it) && !is_inert(it);
    assert_eq!(Vec::from_iter(Builtin::all().filter(is_missing).map(|it| it.name)), [""; 0]);
}

#[test]
fn the_manual_has_every_functions_status() {
    let status = |function: Builtin| match (needs_host(function), is_simulated(function)) {
        (false, _) => "needs no world",
        (true, true) if !function.name.starts_with("ll") => "extension",
        (true, true) => "simulated",
        (true, false) if is_inert(function) => "does nothing",
        (true, false) => "unsimulated",
    };
    let count = |wanted| Builtin::all().filter(|&function| status(function) == wanted).count();
    let rows: String =
        Builtin::all().map(|it| format!("| `{}` | {} |\n", it.name, status(it))).collect();
    let page = format!(
        "# Functions\n\n\
         Of {} functions, {} [need no world](library.md) and {} are [simulated](world.md). Another {} do nothing \
         on the grid, being\nretired or for Linden Lab alone, and only take their forced delay here. A scene can \
         [stub](scenes.md#fixtures) any that needs a world.\nThe [extensions](animation.md#crowds) are not counted.\n\n\
         `UPDATE_DOCS=1 cargo test --test suite functions` writes this page from the code.\n\n\
         | Function | Status |\n|---|---|\n{rows}",
        Builtin::all().len() - count("extension"),
        count("needs no world"),
        count("simulated"),
        count("does nothing"),
    );
    let file = path("docs/functions.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(
        read(&file) == page,
        "docs/functions.md is out of date; its third paragraph says what to do"
    );
}
