//! Each thing that the debug adapter can do.

use serde_json::{Value, json};

use super::adapter::Adapter;
use super::each;
use crate::support::on_entry;
use crate::workdir::Workdir;

pub const SCRIPT: &str = "integer total;
integer square(integer side) {
    integer area = side * side;
    return area;
}
default {
    state_entry() {
        list seen;
        integer n;
        while (++n < 4) {
            total += square(n);
            seen += n;
        }

        llOwnerSay((string)total);
    }
    touch_start(integer count) {
        llOwnerSay(llDetectedName(0));
    }
}";

fn stopping_at(breakpoints: Value) -> Adapter {
    let mut adapter = Adapter::launch(Workdir::with(SCRIPT), json!({ "program": "a.lsl" }));
    adapter.break_at("a.lsl", breakpoints);
    adapter
}

#[test]
fn a_stop_shows_the_stack_the_variables_and_expressions() {
    let mut adapter = stopping_at(json!([{ "line": 4, "condition": "side == 3" }]));
    assert_eq!(adapter.go("configurationDone"), "breakpoint a.lsl:4");
    let frames = adapter.frames();
    assert_eq!(
        [each(&frames, "name"), each(&frames, "line")],
        [json!(["square", "state_entry"]), json!([4, 11])]
    );
    assert_eq!(adapter.variables("Locals"), json!({ "side": "3", "area": "9" }));
    assert_eq!(adapter.variables("Globals"), json!({ "total": "5" }));
    assert_eq!(adapter.evaluate("llAbs(total - area) * 2"), "8");
    let outer =
        adapter.ask("evaluate", json!({ "expression": "seen + n", "frameId": frames[1]["id"] }));
    let items =
        adapter.ask("variables", json!({ "variablesReference": outer["variablesReference"] }));
    assert_eq!(each(&items["variables"], "value"), json!(["1", "2", "3"]));
    assert!(adapter.evaluate("llGetPos()").contains("needs the world"));
    assert_eq!(adapter.evaluate("total = 100"), "100");
    assert_eq!(adapter.go("continue"), "exit 0");
    assert!(adapter.happenings[0].ends_with("14"), "{:?}", adapter.happenings);
}

#[test]
fn steps_go_in_over_out_and_back() {
    let mut adapter =
        Adapter::launch(Workdir::with(SCRIPT), json!({ "program": "a.lsl", "stopOnEntry": true }));
    assert_eq!(adapter.go("configurationDone"), "entry a.lsl:8");
    let steps = [
        ("next", 9),
        ("next", 10),
        ("next", 11),
        ("stepIn", 3),
        ("stepOut", 11),
        ("next", 12),
        ("next", 10),
        ("next", 11),
        ("next", 12),
        ("stepBack", 11),
        ("stepIn", 3),
        ("next", 4),
        ("stepBack", 3),
        ("stepBack", 11),
        ("stepBack", 10),
    ];
    for (index, (step, line)) in steps.into_iter().enumerate() {
        assert_eq!(adapter.go(step), format!("step a.lsl:{line}"), "{index}: {step}");
    }
    assert_eq!(adapter.variables("Locals"), json!({ "seen": "[1]", "n": "1" }));
}

#[test]
fn reverse_continue_finds_each_earlier_stop_and_then_the_start() {
    let mut adapter = stopping_at(json!([{ "line": 3 }, { "line": 14 }]));
    adapter.go("configurationDone");
    let stops = [(); 3].map(|()| adapter.go("continue"));
    assert_eq!(stops[2], "breakpoint a.lsl:15");
    for side in ["3", "2", "1"] {
        assert_eq!(
            [adapter.go("reverseContinue"), adapter.evaluate("side")],
            ["breakpoint a.lsl:3", side]
        );
    }
    assert_eq!(adapter.go("reverseContinue"), "entry a.lsl:8");
}

#[test]
fn a_log_point_speaks_once_and_a_data_breakpoint_stops_after_each_change() {
    let mut adapter =
        stopping_at(json!([{ "line": 4, "logMessage": "{side} gives {area}" }, { "line": 8 }]));
    adapter.go("configurationDone");
    let globals = adapter.scope("Globals");
    let id = adapter.ask("dataBreakpointInfo", json!({ "variablesReference": globals, "name": "total" }))["dataId"].clone();
    adapter.ask("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": id }] }));
    for (way, total) in [
        ("continue", "1"),
        ("continue", "5"),
        ("reverseContinue", "1"),
        ("continue", "5"),
        ("continue", "14"),
    ] {
        assert_eq!(
            [adapter.go(way), adapter.evaluate("total")],
            ["data breakpoint a.lsl:12", total]
        );
    }
    assert_eq!(adapter.console, ["1 gives 1", "2 gives 4", "3 gives 9"]);
}

#[test]
fn a_collision_stops_with_its_frames_and_can_be_left_backwards() {
    let script = format!(
        "grow(string text, integer depth) {{\n    grow(text + text, depth + 1);\n}}\n{}",
        on_entry("grow(\"ab\", 0);")
    );
    let mut adapter = Adapter::launch(Workdir::with(script), json!({ "program": "a.lsl" }));
    assert_eq!(adapter.go("configurationDone"), "exception a.lsl:2");
    assert!(
        adapter.ask("exceptionInfo", json!({}))["exceptionId"]
            .to_string()
            .contains("Stack-Heap Collision")
    );
    let depth: usize = adapter.evaluate("depth").parse().unwrap();
    assert_eq!(adapter.frames().as_array().unwrap().len(), depth + 2);
    assert_eq!(adapter.evaluate("llStringLength(text)"), (2 << depth).to_string());
    assert!(depth > 10);
    assert_eq!(adapter.go("stepBack"), "step a.lsl:2");
    assert_eq!([adapter.go("continue"), adapter.go("continue")], ["exception a.lsl:2", "exit 1"]);
}

#[test]
fn places_are_in_the_original_files() {
    let script =
        "#include \"lib.lsl\"\ndefault { state_entry() {\n    TWICE(say(1));\n    say(2);\n} }";
    let library = "#define TWICE(x) x; \\\n    x\nsay(integer n) {\n    llOwnerSay((string)n);\n}";
    let mut adapter = Adapter::launch(
        Workdir::with(script).and("lib.lsl", library),
        json!({ "program": "a.lsl" }),
    );
    assert_eq!(
        each(&adapter.break_at("lib.lsl", json!([{ "line": 4 }, { "line": 40 }])), "verified"),
        json!([true, false])
    );
    assert_eq!(adapter.go("configurationDone"), "breakpoint lib.lsl:4");
    for caller in [3, 3, 4] {
        assert_eq!(each(&adapter.frames(), "line"), json!([4, caller]));
        adapter.go("continue");
    }
}

#[test]
fn the_console_takes_a_scenes_lines_and_each_script_is_a_thread() {
    let workdir = Workdir::with(SCRIPT)
        .and("a.scene", "avatar ann \"Ann Tester\"\nobject door a.lsl\nobject gate a.lsl");
    let mut adapter = Adapter::launch(workdir, json!({ "program": "a.scene", "stayOpen": true }));
    adapter.break_at("a.lsl", json!([{ "line": 18 }]));
    assert_eq!(adapter.go("configurationDone"), "pause idle:0");
    assert_eq!(
        each(&adapter.ask("threads", Value::Null)["threads"], "name"),
        json!(["door.a", "gate.a"])
    );
    assert!(adapter.evaluate("ann touches dor").contains("dor"));
    adapter.evaluate("ann touches gate");
    assert_eq!(
        (adapter.next_stop(), adapter.thread.clone()),
        ("breakpoint a.lsl:18".into(), json!(2))
    );
    // The typed line is part of the past too.
    assert_eq!(
        [adapter.go("reverseContinue"), adapter.go("continue")],
        ["entry a.lsl:8", "breakpoint a.lsl:18"]
    );
    adapter.go("continue");
    assert_eq!(adapter.happenings.iter().filter(|line| line.contains("Ann Tester")).count(), 1);
}

#[test]
fn an_endless_loop_can_be_paused() {
    let arguments = json!({ "program": "a.lsl", "args": ["--for", "100h"], "stopOnEntry": true });
    let mut adapter =
        Adapter::launch(Workdir::with(on_entry("integer n; while (TRUE) ++n;")), arguments);
    adapter.go("configurationDone");
    adapter.ask("continue", Value::Null);
    assert_eq!(adapter.go("pause"), "pause a.lsl:1");
    adapter.ask("disconnect", Value::Null);
    assert!(adapter.pipe.child.wait().unwrap().success());
}

#[test]
fn no_message_ends_the_adapter() {
    let mut adapter = Adapter::on(
        Workdir::with(SCRIPT).and("b.lsl", "default {").and("c.lsl", " ".repeat(20 << 20)),
    );
    adapter.pipe.send_rubbish();
    for (program, cause) in [
        (json!("b.lsl"), "b.lsl:1"),
        (json!("c.lsl"), "c.lsl"),
        (json!("d.lsl"), "d.lsl"),
        (json!(1), "wrong arguments"),
    ] {
        let refusal = adapter.ask("launch", json!({ "program": program }));
        assert!(refusal.as_str().unwrap().contains(cause), "{refusal}");
    }
    adapter.ask("launch", json!({ "program": "a.lsl", "stopOnEntry": true }));
    adapter.break_at(
        "a.lsl",
        json!([{ "line": 0 }, { "line": u32::MAX }, { "line": 15, "condition": "((" }]),
    );
    adapter.ask("configurationDone", Value::Null);
    adapter.next_stop();
    adapter.pipe.send_rubbish();
    let wrong = json!({ "threadId": -1, "frameId": 1e99, "variablesReference": 77, "expression": "[".repeat(9999), "breakpoints": 1 });
    for command in [
        "stackTrace",
        "scopes",
        "variables",
        "evaluate",
        "setBreakpoints",
        "setDataBreakpoints",
        "exceptionInfo",
        "launch",
        "fly",
    ] {
        assert!(adapter.ask(command, wrong.clone()).is_string(), "{command}");
    }
    adapter.break_at("a.lsl", json!([{ "line": 15, "condition": "((" }]));
    assert_eq!(adapter.go("continue"), "breakpoint a.lsl:15");
    assert!(adapter.console.last().unwrap().starts_with("the condition `((` has a mistake"));
}

const CLOCK: &str = "integer count;
default {
    state_entry() { llSetTimerEvent(10); }
    timer() {
        llOwnerSay((string)(++count));
    }
}";

fn said(adapter: &Adapter) -> Vec<&str> {
    adapter.happenings.iter().map(|line| line.rsplit(' ').next().unwrap()).collect()
}

#[test]
fn a_typed_action_is_played_within_a_wait_and_within_its_test() {
    let scene = "object o a.lsl\ntest \"a\"\nwait 35s\nend\ntest \"b\"\nwait 15s\nend";
    let arguments = json!({ "program": "a.scene", "args": ["--for", "39s"] });
    let mut adapter = Adapter::launch(Workdir::with(CLOCK).and("a.scene", scene), arguments);
    adapter.break_at("a.lsl", json!([{ "line": 5 }]));
    adapter.go("configurationDone");
    adapter.evaluate("set o.a global count to 50");
    for (way, count) in [
        ("continue", "50"),
        ("continue", "51"),
        ("reverseContinue", "50"),
        ("reverseContinue", "0"),
        ("continue", "50"),
    ] {
        assert_eq!([adapter.go(way), adapter.evaluate("count")], ["breakpoint a.lsl:5", count]);
    }
    adapter.break_at("a.lsl", json!([]));
    assert_eq!(adapter.go("continue"), "exit 0");
    assert_eq!(said(&adapter)[..4], ["1", "51", "52", "1"]);
}

#[test]
fn a_failed_line_ends_the_run_but_a_failed_test_stops_no_other() {
    let failing = "expect owner_say \"no\" within 15s";
    for (lines, wanted) in [
        (format!("{failing}\nwait 1m"), 1),
        (format!("test \"a\"\n{failing}\nend\ntest \"b\"\nwait 25s\nend"), 3),
    ] {
        let workdir = Workdir::with(CLOCK).and("a.scene", format!("object o a.lsl\n{lines}"));
        let mut adapter = Adapter::launch(workdir, json!({ "program": "a.scene" }));
        assert_eq!(
            (adapter.go("configurationDone"), adapter.happenings.len()),
            ("exit 1".into(), wanted)
        );
    }
}

#[test]
fn a_world_in_which_no_line_runs_can_be_paused() {
    let script = on_entry("llSensorRepeat(\"nobody\", \"\", AGENT, 1, 1, 0.05);");
    let workdir = Workdir::with(script).and("a.scene", "object o a.lsl\nwait 10000h");
    let mut adapter =
        Adapter::launch(workdir, json!({ "program": "a.scene", "stopOnEntry": true }));
    adapter.go("configurationDone");
    adapter.ask("continue", Value::Null);
    assert_eq!(adapter.go("pause"), "pause idle:0");
}

#[test]
fn breakpoints_land_where_the_code_is() {
    let script = "#define N 3\ndropped() {\n    llSleep(1);\n}\ndefault { state_entry() {\n    integer i = 7; list l;\n    for (i = 0; i < N; ++i) l[i] = i;\n    llSay(0,\n        llGetDate());\n} }";
    let mut adapter = Adapter::launch(Workdir::with(script), json!({ "program": "a.lsl" }));
    let placed = adapter.break_at(
        "a.lsl",
        json!([{ "line": 3 }, { "line": 7, "logMessage": "{i}" }, { "line": 9 }]),
    );
    assert_eq!(each(&placed, "verified"), json!([false, true, true]));
    assert_eq!(adapter.go("configurationDone"), "breakpoint a.lsl:8");
    assert_eq!(adapter.console, ["7", "0", "1", "2"]);
}
