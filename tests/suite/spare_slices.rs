//! A script that is alone in having work runs on through frames, and nothing can tell.

use std::ops::ControlFlow;
use std::sync::Arc;

use lslvm_vm::{Backend, Profile};
use lslvm_world::{Ending, Happening, Region, Settings, WorldTime};

use crate::support::{add_script, backends, on_entry, program};
use crate::workdir::Workdir;

const SPIN: &str = "spin(integer turns) { while (turns--); }";

/// A script with the function `spin`, whose `state_entry` is `body`.
fn spinning(body: &str, handlers: &str) -> String {
    format!("{SPIN} default {{ state_entry() {{ {body} }} {handlers} }}")
}

type Step = fn(&mut Region, WorldTime) -> ControlFlow<Ending>;

/// What has happened since the last look, and the region as it is saved.
type Moment = (Vec<Happening>, Vec<u8>);

/// At each deadline, what has happened and the saved region; and how many steps it all took.
fn history(scripts: &[Arc<dyn Backend>], step: Step) -> (Vec<Moment>, u32) {
    let mut region = Region::new(Settings::default());
    scripts.iter().for_each(|script| _ = add_script(&mut region, script.clone(), 65_536));
    let mut steps = 0;
    let stages = [0, 70, 71, 500, 1333, 4000].map(|milliseconds| {
        let deadline = std::time::Duration::from_millis(milliseconds).into();
        let mut happenings = Vec::new();
        while step(&mut region, deadline).is_continue() {
            steps += 1;
            let (now, known) = (region.now(), happenings.len());
            happenings.extend(region.happenings());
            assert!(happenings[known..].iter().all(|it| it.time == now), "it has run on past one");
        }
        region.skip_to(deadline);
        (happenings, Region::save_world(std::slice::from_ref(&region)))
    });
    (stages.into(), steps)
}

/// Checks that strides change nothing, and that they do save steps, on each back end.
fn check(texts: &[String]) {
    let scripts: Vec<_> = texts.iter().map(|text| backends(program(text, Profile::Mono))).collect();
    for backend in 0..scripts[0].len() {
        let scripts: Vec<_> = scripts.iter().map(|script| script[backend].clone()).collect();
        let (expected, steps) = history(&scripts, Region::step);
        let (actual, strides) = history(&scripts, Region::stride);
        assert!(actual == expected, "back end {backend} differs on {}", texts[0]);
        assert!(strides + 10 < steps, "{strides} strides for {steps} steps: {}", texts[0]);
    }
}

#[test]
fn the_clock_keeps_up() {
    let timing =
        "integer n = 9990; while (TRUE) { spin(n += 20003); llOwnerSay((string)llGetTime()); }";
    let recursion =
        "integer fib(integer n) { if (n < 2) return n; return fib(n - 1) + fib(n - 2); }";
    for text in [
        spinning(timing, ""),
        spinning("spin(200000); print(1); spin(200000); llSetMemoryLimit(60000); spin(-1);", ""),
        spinning("spin(200000); llSleep(0.3); spin(200000); llResetScript();", ""),
        spinning("spin(200000); llXorBase64Strings(\"\", \"\"); spin(200000);", ""),
        spinning("spin(300000); integer zero; spin(1 / zero);", ""),
        format!("{recursion} {}", on_entry("llOwnerSay((string)[llGetTime(), fib(26)]);")),
    ] {
        check(&[text]);
    }
}

#[test]
fn an_overdraft_is_repaid_from_spare_slices() {
    let search = "llSubStringIndex(s, \"b\");";
    for searches in [1, 100] {
        check(&[on_entry(&format!(
            "string s = \"a\"; integer i; for (; i < 14; ++i) s += s;
            for (i = 0; i < {}; ++i) {{ {} }} llOwnerSay((string)llGetTime());",
            2000 / searches,
            search.repeat(searches),
        ))]);
    }
}

#[test]
fn what_a_script_has_booked_comes_on_time() {
    let tell = "{ llOwnerSay((string)llGetTime()); spin(150000); }";
    for (body, handlers) in [
        ("spin(25000); llSetTimerEvent(0.1); spin(300000);", format!("timer() {tell}")),
        (
            "spin(25000); llSensorRepeat(\"no\", \"\", AGENT, 5, PI, 0.3); spin(300000);",
            format!("no_sensor() {tell}"),
        ),
        ("spin(25000); llRemoveInventory(llGetScriptName()); spin(300000);", String::new()),
        ("spin(25000); llSetScriptState(llGetScriptName(), FALSE); spin(300000);", String::new()),
    ] {
        check(&[spinning(&format!("spin(150000); {body}"), &handlers)]);
    }
}

#[test]
fn other_scripts_get_their_turns() {
    let talker = spinning("while (TRUE) { spin(123456); llSay(1, (string)llGetTime()); }", "");
    let listener = spinning(
        "llListen(1, \"\", \"\", \"\"); llSetTimerEvent(0.4);",
        "listen(integer c, string n, key k, string s) { spin(25000); llOwnerSay(s); }
        timer() { llOwnerSay(\"tick\"); }",
    );
    check(&[talker.clone(), listener.clone()]);
    check(&[listener, talker]);
}

#[test]
fn slices_grow_back_after_a_crowd() {
    let mut texts = vec![spinning("spin(21000);", ""); 200];
    texts.push(spinning("spin(400000); llOwnerSay((string)llGetTime());", ""));
    check(&texts);
}

/// A report makes the player go frame by frame.
#[test]
fn a_scene_in_two_regions_plays_as_it_does_frame_by_frame() {
    let counter = "integer n; default { state_entry() {
        while (TRUE) { integer i; while (++i < 173456); ++n; while (--i); llOwnerSay((string)llGetTime()); } } }";
    let ticker =
        "default { state_entry() { llSetTimerEvent(0.3); } timer() { llOwnerSay(\"tick\"); } }";
    let scene = "avatar ann\nobject a a.lsl\nobject b b.lsl in \"East\"\n\
        expect a.a global n is 2 within 5s\nann says \"seen\"\nexpect owner_say \"2.*\" within 5s\n\
        ann says \"heard\"\nwait 500ms";
    let workdir = Workdir::with(counter).and("b.lsl", ticker).and("a.scene", scene);
    let [strides, steps] = ["", " --report a.html"].map(|option| {
        let line = format!("run a.scene --backend interp --json --for 4s{option}");
        let run = workdir.lslvm(&line);
        run.prints(0, "heard");
        run.out
    });
    assert_eq!(strides, steps);
}
