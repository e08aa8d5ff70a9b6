//! The scene language: what it refuses, what an expectation looks at, and the prompt.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{on_entry, path, read};
use crate::transcript::Transcript;
use crate::workdir::{Finished, Workdir};

const SCRIPT: &str = r#"integer touches; list big;
default {
    state_entry() { llOwnerSay("one"); llOwnerSay("two"); llListen(1, "", "", ""); }
    touch_start(integer count) {
        ++touches;
        llDialog(llDetectedKey(0), "Pick", ["A", "B", "C", "Delta"], 1);
    }
    listen(integer channel, string name, key id, string text) { llSay(0, "got " + text); }
    link_message(integer sender, integer number, string text, key id) {
        if (text == "error") llRegionSay(0, "");
        else if (text == "flood") { while (number--) llSay(2, "spam"); llSay(2, "last"); }
        else if (text == "grow") { while (number--) big += number; big = []; }
        else number = 1 / number;
    }
}"#;

/// Tests a scene that starts with `object box a.lsl`.
fn play(lines: &str) -> Finished {
    Workdir::with(SCRIPT).and("a.scene", format!("object box a.lsl\n{lines}")).lslvm("test a.scene")
}

/// What a test run says of its one failure, without the summary around that.
fn failures(run: &Finished) -> &str {
    let (_, rest) = run.out.split_once("---- a.scene ----\n").expect(&run.out);
    rest.split_once("\nfailures:").expect(&run.out).0
}

#[test]
fn a_mistake_gets_its_place_and_a_way_out() {
    let mut transcript = Transcript::default();
    for (line, column, words) in [
        ("owner tuches box", 7, "did you mean `touches`?"),
        ("owner touches bax", 15, "did you mean `box`?"),
        ("ownr touches box", 1, "did you mean `owner`?"),
        ("owner touches window", 15, "expected an object that an `object` line has named (`box`)"),
        ("expct chat \"*\"", 1, "did you mean `expect`?"),
        ("expect ownersay \"*\"", 8, "did you mean `owner_say`?"),
        ("expect bax.a state default", 8, "did you mean `box.a`?"),
        ("expect box PRIM_COLOUR is 1", 12, "did you mean `PRIM_COLOR`?"),
        ("expect chat \"*\" for 2s", 17, "`within`"),
        ("expect chat", 12, "the line ends too soon: expected a text in quotes"),
        ("owner says \"hello", 12, "no closing quote"),
        ("owner says “hello", 12, "no closing quote"),
        ("owner moves to <1, 2>", 16, "expected a vector such as"),
        ("owner holds forwards for 1s", 13, "did you mean `forward`?"),
        ("owner pays box -5", 16, "an amount above 0"),
        ("owner touch box", 7, "did you mean `touches`?"),
        ("expect no owner_say \"*\" on 5", 25, "unexpected `on`"),
        ("wait 5", 6, "a duration such as 500ms"),
        ("object box a.lsl", 8, "`box` is taken"),
        ("object other gone.lsl", 1, "cannot read `gone.lsl`"),
        ("stub llGetPoz returns 1", 6, "did you mean `llGetPos`?"),
        ("stub llGetPos returns 1", 23, "returns vector, not integer"),
        ("stub llAbs returns 1", 6, "cannot be stubbed"),
    ] {
        let run = play(line);
        run.prints(2, words);
        run.prints(2, &format!("a.scene:2:{column}\n"));
        transcript.add_part(line, &run, failures(&run));
    }
    insta::assert_snapshot!("mistakes", transcript);
}

#[test]
fn every_bad_line_is_reported_and_none_for_anothers_sake() {
    let run = play("avatar ann at nowhere\nann touches box\nwait");
    assert_eq!((run.status, run.out.matches("error:").count()), (2, 2), "{}", run.out);
}

#[test]
fn an_expectation_looks_at_what_follows_the_last_action_or_match() {
    for lines in [
        "wait 1m\nexpect owner_say \"one\"\nexpect owner_say \"two\"",
        "expect owner_say \"two\"\nexpect no owner_say \"one\"",
        "expect no chat \"*\"\nexpect owner_say \"one\"",
        "owner says \"a\" on 1\nowner says \"b\" on 1\nexpect chat \"got a\"\nexpect chat \"got b\"",
        "send box 5000 \"flood\"\nwait 1m\nexpect chat \"spam\"\nexpect chat \"last\" on 2 from box.a",
        "owner touches box\nowner touches box\nexpect box.a global touches is 2",
        "send box 100 \"grow\"\nexpect box.a memory below 16000",
    ] {
        play(lines).prints(0, "1 passed");
    }
}

#[test]
fn a_failure_says_what_happened_instead() {
    let mut transcript = Transcript::default();
    for (lines, words) in [
        ("expect owner_say \"three\"", "0.00s owner_say \"two\" from box.a"),
        ("expect owner_say \"two\"\nexpect owner_say \"one\"", "before the last action or match"),
        ("expect owner_say \"one\"\nexpect owner_say \"one\"", "but none came"),
        ("owner touches box\nexpect owner_say \"one\"", "but none came"),
        ("expect no owner_say \"t*\"", "but one came"),
        ("expect owner_say \"one\" from box.b", "but none came"),
        ("owner touches box\nexpect dialog \"*\" on 2", "dialog \"Pick\" from box.a to owner on 1"),
        ("owner touches box\nowner presses \"Delte\"", "did you mean `Delta`?"),
        ("expect no chat \"*\" from box.b", "box has no script `b`"),
        ("owner touches box\nexpect no dialog \"*\" for 0s", "but one came"),
        ("owner types \"text\"", "has been shown no text box"),
        ("owner grants", "no script has asked owner anything"),
        ("owner touches box link 2", "there is no link 2"),
        ("owner pays box 999999", "has only L$100000"),
        ("owner leaves\nowner touches box", "owner has left the region"),
        ("owner removes box", "owner is not wearing it"),
        ("expect owner playing \"walk\"", "the list is [\"stand\"]"),
        ("expect owner sitting", "expected owner to be sitting"),
        ("expect owner at <1, 2, 3>", "but it is <129.000000, 128.000000, 25.000000>"),
        ("expect owner balance is 1", "not L$100000"),
        ("expect box gone", "but it is in the region"),
        ("expect box PRIM_NAME is \"crate\"", "but it is \"box\""),
        ("expect box.a state open", "the script has no state `open`"),
        ("expect box.a global touches is 1", "expected 1, but it is 0"),
        ("expect box.a global touchs is 0", "did you mean `touches`?"),
        ("expect box.a memory below 100", "expected below 100 bytes"),
        (
            "send box 4000 \"grow\"\nwait 1s\nexpect box.a peak below 16000",
            "expected below 16,000 bytes",
        ),
    ] {
        let run = play(lines);
        run.prints(1, words);
        run.prints(1, &format!("a.scene:{}:1\n", lines.lines().count() + 1));
        transcript.add_part(lines, &run, failures(&run));
    }
    insta::assert_snapshot!("failures", transcript);
}

#[test]
fn an_error_fails_a_test_unless_it_is_expected() {
    play("send box 0 \"\"").prints(1, "Math Error in `a`");
    play("send box 0 \"\"\nexpect fault \"Math Error\"").prints(0, "1 passed");
    play("send box 0 \"error\"").prints(1, "write `expect script_error \"Cannot use");
    play("send box 0 \"error\"\nexpect script_error \"Cannot*\"").prints(0, "1 passed");
    play("send box 0 \"error\"\nexpect script_error \"*\"\nsend box 0 \"\"")
        .prints(1, "Math Error");
}

#[test]
fn a_test_runs_for_as_long_as_it_is_told_to_and_no_line_is_skipped() {
    let workdir = Workdir::with(on_entry("llSleep(5); integer zero; zero /= zero;"));
    let workdir = workdir.and("a.scene", "object box a.lsl\nwait 2s\nowner touches box");
    workdir.lslvm("test").prints(0, "1 passed");
    workdir.lslvm("test --for 6s").prints(1, "Math Error");
    workdir.lslvm("test --for 1s").prints(1, "ran out before this line");
    workdir.typing("run a.lsl --interactive --for 1s", "expect chat \"*\"").says(1, "ran out");
}

#[test]
fn a_run_of_a_scene_shows_its_actions_and_fails_as_it_does() {
    let scene = "object box a.lsl\navatar ann \"Ann Tester\"\nann touches box # once\nwait 2m\nexpect chat \"*\"";
    let workdir = Workdir::with(SCRIPT).and("a.scene", scene);
    let run = workdir.lslvm("run a.scene --json");
    run.says(1, "a.scene:5:1");
    let lines = run.json();
    assert_eq!(
        lines[2],
        json!({"t": 0.066667, "kind": "action", "line": 3, "action": "ann touches box"})
    );
    let dialog =
        ["kind", "avatar", "text", "buttons", "channel"].map(|field| lines[3][field].clone());
    assert_eq!(json!(dialog), json!(["dialog", "ann", "Pick", ["A", "B", "C", "Delta"], 1]));
    workdir.lslvm("run a.scene --for 1m").says(1, "the time that `--for` gives ran out");
}

#[test]
fn the_prompt_takes_lines_draws_dialogs_and_survives_mistakes() {
    let typed = "owner tuches a\nowner touches a\nowner presses \"B\"\nexpect chat \"got B\"\nquit\nnonsense";
    let run = Workdir::with(SCRIPT).typing("run a.lsl --interactive", typed);
    run.prints(0, "Pick\n          [ Delta ]\n          [   A   ] [   B   ] [   C   ]\n");
    run.prints(0, "a says: got B");
    run.says(0, "did you mean `touches`?");
    assert!(!run.errors.contains("nonsense"));

    let typed = "avatar ann\nobject box a.lsl\nexpect chat \"never\"\nann says \"on\" on 1\n";
    let run = Workdir::with(SCRIPT).typing("run --interactive", typed);
    run.prints(1, "got on");
    run.says(1, "input:3:1");
}

#[test]
fn a_run_in_real_time_is_never_ahead_of_the_clock() {
    let (workdir, start) =
        (Workdir::with(on_entry("llSleep(0.4); llOwnerSay(\"late\");")), Instant::now());
    workdir.lslvm("run a.lsl --realtime").prints(0, "0.40s a: late");
    assert!(start.elapsed() >= Duration::from_millis(400));
}

#[test]
fn the_manual_and_the_readme_show_the_doors_own_scene() {
    let scene = read(&path("samples/door.scene"));
    for page in ["README.md", "docs/scenes.md"] {
        let page = read(&path(page));
        let shown = page.split("```scene\n").nth(1).unwrap().split("```").next().unwrap();
        assert!(scene.contains(shown), "{shown}");
    }
}
