//! Scenes as people type them: through a word processor, from a web page, or on Windows.

use crate::workdir::Workdir;

const EAR: &str = r#"integer five = 5; integer minus = -5; vector place = <1, -2, 3>; list items = ["a b", -1];
default {
    state_entry() { llListen(-42, "", "", ""); llListen(42, "", "", ""); }
    listen(integer channel, string name, key id, string text) { llOwnerSay((string)channel + " " + text); }
}"#;

fn test(lines: &str) -> crate::workdir::Finished {
    Workdir::with(EAR).and("a.scene", format!("object o a.lsl\n{lines}")).lslvm("test a.scene")
}

#[test]
fn a_typographic_minus_and_curly_quotes_mean_what_they_show() {
    for lines in [
        "owner says \"hi\" on −42\nexpect owner_say \"-42 hi\"",
        "owner says “hi there” on –42\nexpect owner_say „-42 hi there“",
        "owner says “mixed\" on 42\nexpect owner_say \"42 mixed\"",
        "owner says \"a “b” – c\" on 42\nexpect owner_say \"42 a “b” – c\"\nexpect no owner_say \"*-*\" for 1s",
        "expect o.a global minus is −5",
        "expect o.a global minus is 0xFFFFFFFB",
        "expect owner joint mHead position is <0, 0, 0> +− 5",
        "stub llGetTime returns 5000000000.0\nstub llGetDate returns \"5000000000\"",
        "expect o.“a” global place is <1,\u{A0}–2, 3>",
        "expect o.a global items is [“a b”, −1]",
        "owner moves to <5, 5, −0.5>\nexpect owner at <5, 5, -0.5>",
    ] {
        test(lines).prints(0, "1 passed");
    }
    test("expect o.a global five is −5 within 1s").prints(1, "expected -5, but it is 5");
}

#[test]
fn any_other_character_is_refused_by_name() {
    for (line, words) in [
        ("expect o.a global five is 5€", "`€` (U+20AC) cannot be part of a value"),
        ("expect o.a global five is —5", "(U+2014)"),
        ("expect o.a global five is \u{200B}5", "`\\u{200b}` (U+200B)"),
        ("expect o.a global five is $5", "found `$5`"),
        ("expect o.a global five is '5'", "found `'5'`"),
        ("expect o.a global place is <1°, -2, 3>", "(U+00B0)"),
        ("expect o.a global items is [\"a b\", ±1]", "(U+00B1)"),
        ("owner says \"hi\" on 42?", "found `42?`"),
        ("owner says \"hi\" on ‐42", "(U+2010)"),
        ("expect o.a memory below 5€", "(U+20AC)"),
        ("owner says \"hi\" on 0x1FFFFFFFF", "found `0x1FFFFFFFF`"),
        ("expect o.a global items is [\"a b\", 5000000000]", "found `[\"a b\", 5000000000]`"),
        ("wait 1M", "`M` could mean minutes or months"),
        ("expect no chat \"*\" for 1h30M", "`M` could mean minutes or months"),
    ] {
        test(line).prints(2, words);
    }
    Workdir::with(EAR).lslvm("run a.lsl --for 1M").says(2, "`M` could mean minutes or months");
}

#[test]
fn a_vector_in_prim_toml_is_read_the_same_way() {
    let run = |position: &str| {
        Workdir::with("default { state_entry() { llOwnerSay((string)llGetLocalPos()); } }")
            .and("prim.toml", "")
            .and("part/prim.toml", format!("position = \"{position}\""))
            .and("part/b.lsl", "default { state_entry() { llOwnerSay((string)llGetLocalPos()); } }")
            .lslvm("run .")
    };
    run("<−1, 0, 0>").prints(0, "<-1.00000, 0.00000, 0.00000>");
    run("<1€, 0, 0>").says(2, "(U+20AC)");
}

#[test]
fn a_path_may_have_backslashes() {
    let scene = "object o .\\things\\new\\tool.lsl\nsave o things\\o.lslo";
    let workdir = Workdir::with("").and("things/new/tool.lsl", EAR).and("a.scene", scene);
    workdir.lslvm("test a.scene").prints(0, "1 passed");
    assert!(workdir.path("things/o.lslo").is_file());
}

/// Elsewhere the file system usually ignores letter case.
#[cfg(target_os = "linux")]
#[test]
fn a_path_in_the_wrong_case_gets_the_right_one() {
    let workdir = Workdir::with("")
        .and("Things/Ear.lsl", EAR)
        .and("a.scene", "object o things/ear.LSL")
        .and("b.scene", "object o \"Things\\Ear.lsl\"")
        .and("gun/prim.toml", "objects.Ear = '../things/ear.lsl'");
    for path in ["a.scene", "b.scene", "gun", "things/ear.lsl"] {
        workdir.lslvm(&format!("run {path}")).says(2, "did you mean `Things/Ear.lsl`?");
    }
}

#[test]
fn each_of_many_absences_looks_back_to_the_last_match() {
    let ticks = r#"integer n; default { state_entry() { llSetTimerEvent(1); } timer() { llOwnerSay("tick " + (string)(++n)); } }"#;
    let test = |lines: String| {
        Workdir::with(ticks)
            .and("a.scene", format!("object o a.lsl\n{lines}"))
            .lslvm("test a.scene")
    };
    let absences = |numbers: std::ops::Range<u32>| -> String {
        numbers.map(|number| format!("expect no owner_say \"*k {number}\" for 1s\n")).collect()
    };
    test(absences(100..130)).prints(0, "1 passed");
    // Its tick came long before its line was played.
    test(absences(100..130) + &absences(3..4)).prints(1, "a.scene:32:1");
    // A match moves the start of the window past that tick.
    let skip = "expect owner_say \"tick 5\"\n";
    test(absences(100..130) + skip + &absences(3..6)).prints(0, "1 passed");
    test(absences(100..130) + skip + &absences(3..7)).prints(1, "a.scene:36:1");
    // A line that has passed does not hide its repeat.
    test(absences(4..5).repeat(9)).prints(1, "expected no owner_say \"*k 4\"");
}

#[test]
fn check_reads_a_scene_as_a_scene_and_plays_nothing() {
    let workdir = Workdir::with(EAR)
        .and("good.scene", "object o a.lsl\nsave o o.lslo\nobject p o.lslo\nexpect chat \"never\"")
        .and("typo.scene", "object o a.lsl\nowner tuches o")
        .and("parts.scene", "object o gone.lsl\nobject p bad.lsl")
        .and("bad.lsl", "default {\n timer() { x; } }");
    workdir.lslvm("check good.scene").prints(0, "good.scene: ok\n");
    assert!(!workdir.path("o.lslo").exists());
    workdir.lslvm("check good.scene --memory lso --memory-limit 50").says(1, "does not fit");
    workdir.lslvm("check typo.scene").says(2, "did you mean `touches`?");

    let run = workdir.lslvm("check parts.scene --json");
    let line = &run.json()[0];
    let places = line["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| format!("{}:{}", found["file"], found["line"]));
    assert_eq!(Vec::from_iter(places), [r#""parts.scene":1"#, r#""bad.lsl":2"#]);
    assert_eq!((run.status, &line["ok"]), (2, &false.into()));
}
