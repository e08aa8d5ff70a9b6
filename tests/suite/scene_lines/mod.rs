//! Each line of the scene language where it holds and where it does not.
//!
//! What holds must do so on every back end, under `--reload`, and at the prompt.

mod filters;
mod happenings;
mod life;
mod named_tests;
mod scripts;
mod structure;
mod transcripts;

use crate::workdir::{EVERY_BACKEND, Finished, Workdir};

const SCRIPT: &str = r#"
integer DEBUG = FALSE; integer count; float ratio = 0.5; string note = "hello world";
key who; vector where = <1, 2, 3>; list items = [1, "two"];
integer add(integer a, integer b) { return a + b; }
float half(float x) { return x / 2; }
list pair(string a, key b) { return [a, b]; }
vector up(vector v) { return v + <0, 0, 1>; }
string slow(float seconds) { llSleep(seconds); llOwnerSay("awake"); return "done"; }
integer ratio_of(integer n) { return 1 / n; }
bump() { ++count; }
hoard() { string s = "x"; while (TRUE) s += s; }
default {
    state_entry() { llOwnerSay("ready"); llListen(-77, "", "", ""); llLinksetDataWrite("level", "12"); }
    touch_start(integer n) {
        who = llDetectedKey(0); ++count;
        if (DEBUG) llOwnerSay("debug");
        list buttons = ["Yes", "No"];
        if (who == llGetOwner()) buttons += "Unlock";
        llDialog(who, "Pick 1 of " + (string)llGetListLength(buttons), buttons, -77);
    }
    listen(integer channel, string name, key id, string text) { llSay(0, "got " + text); }
    link_message(integer sender, integer number, string text, key id) {
        if (number == 1) llOwnerSay(text);
        if (number == 2) llMessageLinked(LINK_THIS, 9, text, id);
        if (number == 3) llHTTPRequest("https://example.com/a", [HTTP_METHOD, "POST"], text);
        if (number == 4) llSetText(text, <1, 0.5, 0>, 1);
        if (number == 5) llRequestURL();
        if (number == 6) llSleep((float)text);
        if (number == 7) llSitTarget(<0, 0, 1>, ZERO_ROTATION);
    }
    http_response(key id, integer status, list details, string body) { llSay(status, body); }
    http_request(key id, string method, string body) {
        if (method == "GET") llHTTPResponse(id, 200, llGetHTTPHeader(id, "x-token"));
    }
    changed(integer what) { llOwnerSay("changed " + (string)what); }
    on_rez(integer parameter) { llOwnerSay("rezzed " + (string)parameter); }
}"#;

const STAGE: &str = "avatar ann\navatar bob\nobject box a.lsl\n";

fn stage() -> Workdir {
    Workdir::with(SCRIPT)
}

/// Tests a scene that starts with [`STAGE`].
fn play_in(workdir: Workdir, lines: &str, options: &str) -> Finished {
    workdir.and("a.scene", [STAGE, lines].concat()).lslvm(format!("test a.scene {options}").trim())
}

#[track_caller]
fn holds_in(workdir: impl Fn() -> Workdir, lines: &str) {
    for options in ["", &format!("--backend {EVERY_BACKEND} --reload")] {
        let run = play_in(workdir(), lines, options);
        assert_eq!(run.status, 0, "{lines}\n{options}{}{}", run.out, run.errors);
    }
    // The prompt lets time pass after each action, so it is given them all as one block.
    let typed = format!("repeat 1\n{STAGE}{lines}\nend");
    let run = workdir().typing("run --interactive --for 1h", &typed);
    assert!(run.status == 0 && !run.errors.contains("input:"), "{lines}\n{}", run.errors);
}

#[track_caller]
fn holds(lines: &str) {
    holds_in(stage, lines)
}

/// The last of the lines must be the one that is blamed.
#[track_caller]
fn ends_with_status(status: i32, lines: &str, words: &str) {
    let run = play_in(stage(), lines, "");
    run.prints(status, words);
    run.prints(status, &format!("a.scene:{}:", STAGE.lines().count() + lines.lines().count()));
}

#[track_caller]
fn fails(lines: &str, words: &str) {
    ends_with_status(1, lines, words)
}

#[track_caller]
fn is_mistake(lines: &str, words: &str) {
    ends_with_status(2, lines, words)
}
