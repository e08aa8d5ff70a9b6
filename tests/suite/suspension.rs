//! Scripts that stop in the middle of a handler, and go on later.

use lslvm_vm::Profile;
use lslvm_world::Ending;

use crate::support::{PROFILES, on_entry, run, run_for};

#[test]
fn a_sleep_deep_in_calls_keeps_every_kind_of_value() {
    let text = r#"string down(integer n, float f, vector v, rotation r, list l, key k) {
            string s = (string)n;
            if (n == 0) { llSleep(1); return "!"; }
            string below = down(n - 1, f / 2, v * 2, -r, l + n, (key)s);
            if (n > 2) return below;
            return llDumpList2String([below, s, f, v.z, r.s, llGetListLength(l), k], " ");
        }
        default { state_entry() { llOwnerSay(down(12, 1024, <0, 0, 1>, ZERO_ROTATION, [], "")); } }"#;
    let expected = "! 1 0.500000 2048.000000 -1.000000 11 2 2 1.000000 1024.000000 1.000000 10 3";
    for profile in PROFILES {
        assert_eq!(run(text, profile).said_when(), [(45, expected)]);
    }
}

#[test]
fn an_unrounded_float_survives_a_sleep() {
    let text = "float nap(float f) { llSleep(0.1); return f; }
        default { state_entry() { float big = 1e8; llOwnerSay((string)(-nap(big) + (big + 1))); } }";
    assert_eq!(run(text, Profile::Mono).said(), ["1.000000"]);
}

#[test]
fn a_sleep_takes_whole_frames() {
    let text = on_entry(
        r#"llSleep(0); llSleep(-1); llOwnerSay("none"); llSleep(0.1); llOwnerSay("tenth");
        llSleep(0.2); llOwnerSay("fifth"); llSleep(1e-9); llOwnerSay("least"); llSleep(1e30); llOwnerSay("never");"#,
    );
    let run = run(&text, Profile::Mono);
    assert_eq!(run.said_when(), [(0, "none"), (5, "tenth"), (14, "fifth"), (15, "least")]);
    assert_eq!(run.ending, Ending::TimeUp);
}

#[test]
fn a_forced_delay_follows_the_profile() {
    let text = on_entry(
        r#"llTextBox(NULL_KEY, "?", 1); llOwnerSay("box"); llSetPos(<1, 1, 1>); llOwnerSay("moved");"#,
    );
    assert_eq!(run(&text, Profile::Lso).said_when(), [(45, "box"), (54, "moved")]);
    assert_eq!(run(&text, Profile::Mono).said_when(), [(0, "box"), (9, "moved")]);
}

#[test]
fn a_delayed_call_keeps_its_result() {
    let text = on_entry(r#"llOwnerSay(llXorBase64Strings("YWJj", ""));"#);
    assert_eq!(run(&text, Profile::Mono).said_when(), [(14, "YWJj")]);
}

#[test]
fn long_work_is_spread_over_frames() {
    let text =
        on_entry("integer i; integer sum; while (i < 45000) sum += ++i; llOwnerSay((string)sum);");
    assert_eq!(run(&text, Profile::Mono).said_when(), [(4, "1012522500")]);
}

#[test]
fn nothing_endless_outlasts_the_run() {
    let scripts = [
        on_entry("@again; jump again;"),
        on_entry("llResetScript();"),
        on_entry(r#"string s = "a"; integer i; for (; i < 12; ++i) s += s; while (TRUE) llSubStringIndex(s, "b");"#),
        "default { state_entry() { state other; } } state other { state_entry() { state default; } }".into(),
    ];
    for text in scripts {
        let run = run_for(&text, Profile::Lso, 16_384, 1);
        assert_eq!((run.fault(), run.ending), (None, Ending::TimeUp), "{text}");
    }
}
