//! `lslvm profile`. A call and a turn of a loop each cost one unit of fuel.

use serde_json::{Value, json};

use crate::support::{on_entry, read};
use crate::workdir::{BACKENDS, Workdir};

const SCRIPT: &str = "integer leaf(integer turns) {
    integer turn;
    while (turn < turns) ++turn;
    return turn;
}
integer down(integer depth) {
    if (depth) return down(depth - 1) + leaf(10);
    return 0;
}
default { state_entry() {
    leaf(30000);
    down(3);
} }";

fn row(rows: &[Value], name: &str, fields: &[&str]) -> Value {
    let row = rows.iter().find(|row| row["name"] == name).unwrap();
    fields.iter().map(|field| row[field].clone()).collect()
}

#[test]
fn fuel_and_calls_are_counted_by_function_and_line() {
    for backend in BACKENDS {
        let rows = Workdir::with(SCRIPT)
            .lslvm(&format!("profile a.lsl --json --backend {backend}"))
            .json();
        let figures = |name| row(&rows, name, &["calls", "self_fuel", "fuel"]);
        assert_eq!(figures("leaf"), json!([4, 30_034, 30_034]));
        assert_eq!(figures("down"), json!([4, 4, 37]));
        assert_eq!(figures("state_entry"), json!([1, 1, 30_039]));
        let lines = &row(&rows, "leaf", &["lines"])[0];
        assert_eq!(
            [&lines[2]["line"], &lines[2]["fuel"], &lines[2]["visits"]],
            [3, 30_030, 30_034]
        );
    }
}

#[test]
fn stacks_are_folded_and_drawn() {
    let workdir = Workdir::with(SCRIPT);
    workdir.lslvm("profile a.lsl --folded a.folded --report a.html").prints(0, "30,030");
    let wanted = "a.a;state_entry 1\na.a;state_entry;leaf 30001\na.a;state_entry;down 4\na.a;state_entry;down;leaf 33\n";
    assert_eq!(read(&workdir.path("a.folded")), wanted);
    assert!(read(&workdir.path("a.html")).contains("title=\"leaf: 30,001 fuel, 99.9%\""));
}

#[test]
fn delays_queues_and_lost_events_are_counted() {
    // `llSetPos` is delayed by 0.2 s, and a queue holds 64 events.
    let script = "default {
        state_entry() { integer n = 70; while (n--) llMessageLinked(LINK_THIS, 0, \"\", \"\"); llSetPos(llGetPos()); llSleep(1.5); }
        link_message(integer sender, integer number, string text, key id) {} }";
    let rows = Workdir::with(script).lslvm("profile a.lsl --json").json();
    let fields = ["delayed_s", "slept_s", "longest_queue", "events_lost"];
    assert_eq!(row(&rows, "state_entry", &fields), json!([0.2, 1.5, 64, 6]));
    assert_eq!(row(&rows, "link_message", &["calls", "state"]), json!([64, "default"]));
}

#[test]
fn only_the_grids_pace_gives_a_time() {
    // A million of these took 4.4 s on the grid.
    let workdir = Workdir::with(on_entry("integer n; for (; n < 10000; ++n) llAbs(n);"));
    let seconds = |line| workdir.lslvm(line).json()[0]["grid_s"].as_f64();
    assert!((seconds("profile a.lsl --json --pace grid").unwrap() - 0.044).abs() < 0.002);
    assert_eq!(seconds("profile a.lsl --json"), None);
}

#[test]
fn a_fault_is_shown_with_the_profile_up_to_it() {
    let run =
        Workdir::with(on_entry("integer n = 5; while (1 / n + 1) --n;")).lslvm("profile a.lsl");
    run.says(1, "Math Error");
    run.prints(1, "state_entry in a.a");
}
