//! Calling a script's functions, setting and showing its globals, and raising its events.

use serde_json::json;

use super::*;
use crate::workdir::BACKENDS;

#[test]
fn a_function_gives_its_result() {
    holds(
        r#"expect box.a call add(2, -5) is -3
        expect box.a call half(3) is 1.5
        expect box.a call half (1) is 0.4 +- 0.1
        expect box.a call up(<1, 2, 3>) is <1, 2, 4>
        expect box.a call pair("a, (b", bob) is ["a, (b", bob]
        expect box.a call pair("x", ${ann}) matches "x, ${ann}"
        call box.a bump()
        call box.a bump()
        expect box.a global count is 2"#,
    );
    fails("expect box.a call add(2, 2) is 5", "expected 5, but it is 4");
    fails("expect box.a call slow(0) matches \"x*\"", "but it is \"done\"");
    fails("call box.a ad(1, 2)", "did you mean `add`?");
    fails("call box.a touch_start(1)", "has no function `touch_start`");
    fails("call box.a add(1)", "`add` takes (integer, integer), not (integer)");
    fails("call box.a add(1, 2.5)", "not (integer, float)");
    fails("expect box.a call bump() is 1", "`bump` returns nothing");
    is_mistake("call box.a add(1, 2", "this `(` has no `)`");
    is_mistake("call box.a add(1,, 2)", "expected");
    is_mistake("call box add(1, 2)", "OBJECT.SCRIPT");
}

#[test]
fn a_call_may_sleep_and_waits_its_turn() {
    holds(
        r#"expect box.a call slow(3) is "done"
        call box.a slow(30)
        ann touches box
        call box.a bump()
        expect no owner_say "awake" for 29s
        expect owner_say "awake"
        expect dialog "*"
        expect result "bump() returned"
        expect box.a call slow(20) is "done" within 21s"#,
    );
    fails("expect box.a call slow(20) is \"done\"", "did not return within 10s");
}

#[test]
fn a_script_that_is_never_idle_for_a_frame_is_still_called() {
    let busy = "integer one() { return 1; }
        default { state_entry() { llSetTimerEvent(0.1); } timer() { llSleep(1); } }";
    holds_in(|| Workdir::with(busy), "wait 5s\nexpect box.a call one() is 1");
}

#[test]
fn a_call_may_fault_and_is_charged() {
    holds("call box.a ratio_of(0)\nexpect fault \"Math Error\" with stack \"ratio_of\"");
    holds(
        "call box.a hoard()\nexpect fault \"Stack-Heap Collision\"\nreset box.a\nexpect owner_say \"ready\"",
    );
    fails("expect box.a call ratio_of(0) is 1", "did not return, since its script faulted");
    fails(
        "call box.a ratio_of(0)\nexpect fault \"*\"\ncall box.a bump()",
        "the script `a` has faulted",
    );
    holds(
        "expect box.a peak below 16000\nrepeat 200\nexpect box.a call pair(\"some text\", ann) matches \"*\"\nend\nexpect box.a memory below 16000",
    );
}

#[test]
fn a_global_can_be_set_even_if_nothing_assigns_it() {
    holds(
        r#"set box.a global DEBUG to TRUE
        set box.a global ratio to 2
        set box.a global items to [bob, <1, 2, 3>]
        set box.a global who to bob
        expect box.a global ratio is 2.0
        expect box.a global items is ["${bob}", <1, 2, 3>]
        ann touches box
        expect owner_say "debug"
        reset box
        expect box.a global DEBUG is FALSE"#,
    );
    fails("set box.a global count to \"x\"", "`count` holds integer, not string");
    fails("set box.a global cont to 1", "did you mean `count`?");
    fails(&format!("set box.a global note to \"{}\"", "x".repeat(40_000)), "the script would need");
}

#[test]
fn a_constant_can_be_set_in_a_script_that_was_saved_or_is_asleep() {
    let counting = "integer LOUD; default { state_entry() { integer n;
        while (TRUE) { if (LOUD) llOwnerSay((string)n); ++n; llSleep(1); } } }";
    holds_in(
        || Workdir::with(counting),
        "wait 2500ms\nset box.a global LOUD to 1\nexpect owner_say \"3\"",
    );
    let workdir = stage();
    workdir.lslvm("run a.lsl --save a.lslw").says(0, "ended");
    for backend in BACKENDS {
        let typed = "set a.a global DEBUG to 1\nowner touches a\nexpect owner_say \"debug\"";
        workdir
            .typing(&format!("run a.lslw -i --reload --backend {backend}"), typed)
            .prints(0, "a: debug");
    }
}

#[test]
fn show_reports_one_global_or_all() {
    let workdir = stage().and("a.scene", [STAGE, "show box.a global items\nshow box.a"].concat());
    let lines = workdir.lslvm("run a.scene --json --only show").json();
    let shown = Vec::from_iter(lines.iter().map(|line| [&line["name"], &line["value"]]));
    let first = json!([["items", "[1, \"two\"]"], ["state", "default"], ["DEBUG", "0"]]);
    assert_eq!((json!(shown[..3]), shown.len()), (first, 9));
    workdir.lslvm("run a.scene").prints(0, "box/a has: where = <1.00000, 2.00000, 3.00000>");
    fails("show box.a global nte", "did you mean `note`?");
}

#[test]
fn any_event_can_be_raised() {
    holds(
        r#"raise box on_rez(42)
        expect owner_say "rezzed 42"
        raise box.a listen(5, "Someone", bob, "hi")
        expect chat "got hi"
        raise box touch_start(1) by bob
        expect dialog "*" to bob
        raise box changed(CHANGED_TELEPORT)
        expect owner_say "changed 512""#,
    );
    fails("raise box.b timer()", "box has no script `b`");
    holds("raise box timer()");
    fails("raise box.a timer()", "in the state `default`, the script `a` has no handler `timer`");
    is_mistake("raise box on_res(1)", "did you mean `on_rez`?");
    is_mistake("raise box on_rez(\"1\")", "`on_rez` takes (integer), not (string)");
}

#[test]
fn integers_can_be_joined_and_a_tolerance_needs_no_space() {
    holds(
        r#"let both = CHANGED_OWNER | CHANGED_LINK
        raise box changed(CHANGED_OWNER|CHANGED_LINK)
        expect owner_say "changed ${both}"
        set box.a global items to [1 | 2, "|"]
        expect box.a global items is [3, "|"]
        expect box.a call add(${both}, 1) is 0x80 | 32 |1 within 1s
        send box 0 | 1 "|"
        expect owner_say "|"
        expect box.a global ratio is 0.6 +-0.2"#,
    );
    is_mistake("set box.a global count to 1 | 2.5", "integers on each side of `|`");
    is_mistake("set box.a global count to 1 |", "integers on each side of `|`");
}

#[test]
fn a_captured_number_keeps_its_text_where_text_is_wanted() {
    holds(
        r#"send box 1 "agent 007"
        expect owner_say "agent *" as said
        let id = ${said.1}
        expect box.a call pair(${said.1}, ${id}) is ["007", "007"]
        expect box.a call add(${id}, 1) is 8
        set box.a global note to ${id}
        expect box.a global note is "007"
        expect box.a global note is ${id}
        raise box.a listen(1, "", bob, ${id})
        expect chat "got 007"
        send box 2 "" ${id}
        expect link_message "" with key "007""#,
    );
    fails("set box.a global note to 7", "`note` holds string, not integer");
}
