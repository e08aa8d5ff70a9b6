//! The scheduler: states, timers, resets, delays and floods. Times are in frames, 45 to the second.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use lslvm_compiler::builtins::Builtin;
use lslvm_vm::Profile::Mono;
use lslvm_world::{
    Asset, Blueprint, ChatRange, Ending, HappeningKind, Item, Placement, REGION_CENTRE, Region,
    ScriptCode, Settings, Visitor,
};

use crate::support::{Run, add_script, backends, on_entry, program, run, run_region};

fn frames(run: &Run) -> Vec<u32> {
    run.said_when().iter().map(|&(frame, _)| frame).collect()
}

fn kinds(run: Run) -> Vec<HappeningKind> {
    run.happenings.into_iter().map(|happening| happening.kind).collect()
}

fn with_timer(period: f32, handler: &str) -> Run {
    let text = format!(
        "integer ticks; default {{ state_entry() {{ llSetTimerEvent({period:?}); }}
        timer() {{ ++ticks; llOwnerSay(\"\"); {handler} }} }}"
    );
    run(&text, Mono)
}

#[test]
fn a_timer_does_not_drift() {
    let frames = frames(&with_timer(0.1, ""));
    assert_eq!((&frames[..4], frames.len(), frames[599]), (&[5, 9, 14, 18][..], 600, 2700));
}

#[test]
fn a_timer_fires_at_most_every_second_frame() {
    assert_eq!(frames(&with_timer(0.001, ""))[..3], [2, 4, 6]);
}

#[test]
fn a_stopped_timer_ends_the_run() {
    let run = with_timer(1.0, "if (ticks == 2) llSetTimerEvent(0);");
    assert_eq!((frames(&run), run.ending), (vec![45, 90], Ending::Quiet));
}

/// The tick comes two frames after the handler that outlasted it.
#[test]
fn missed_ticks_merge_into_one() {
    let run = with_timer(1.0, "if (ticks == 1) llSleep(3.4);");
    assert_eq!(frames(&run)[..4], [45, 200, 225, 270]);
}

/// Measured by `events/timer-reset`.
#[test]
fn a_new_period_or_a_stop_in_the_timers_handler_replaces_the_due_tick() {
    let changed = with_timer(1.0, "if (ticks == 1) { llSleep(2); llSetTimerEvent(10); }");
    assert_eq!(frames(&changed)[..3], [45, 585, 1035]);
    assert_eq!(frames(&with_timer(1.0, "llSleep(2); llSetTimerEvent(0);")), [45]);
}

#[test]
fn a_timer_runs_on_in_the_next_state() {
    let text = r#"default { state_entry() { llSetTimerEvent(1); llSleep(1.2); state next; } timer() { llOwnerSay("old"); } }
        state next { timer() { llOwnerSay("new"); llSetTimerEvent(0); } }"#;
    assert_eq!(run(text, Mono).said_when(), [(90, "new")]);
}

#[test]
fn a_timer_with_no_handler_does_not_keep_the_run_alive() {
    assert_eq!(run(&on_entry("llSetTimerEvent(1);"), Mono).ending, Ending::Quiet);
}

#[test]
fn naming_the_current_state_only_ends_the_handler() {
    let text = r#"default {
        state_entry() { llOwnerSay("in"); state default; llOwnerSay("after"); }
        state_exit() { llOwnerSay("out"); } }"#;
    assert_eq!(run(text, Mono).said(), ["in"]);
}

#[test]
fn a_reset_restores_the_globals_and_the_state_and_stops_the_timer() {
    let text = r#"list seen = ["start"];
        default {
            state_entry() {
                llOwnerSay(llList2CSV(seen + llGetTime()));
                seen += "more";
                if (llGetGMTclock() == 43200) state other;
            }
            timer() { llOwnerSay("tick"); }
        }
        state other {
            state_entry() { llSetTimerEvent(5); llSleep(1); llResetScript(); llOwnerSay("after"); }
            state_exit() { llOwnerSay("exit"); }
        }"#;
    assert_eq!(run(text, Mono).said_when(), [(0, "start, 0.000000"), (46, "start, 0.000000")]);
}

#[test]
fn the_clocks_agree() {
    let text = on_entry(
        "llSleep(2); llOwnerSay((string)llGetAndResetTime()); llSleep(1.2);
        llOwnerSay(llList2CSV([llGetTime(), llGetTimestamp(), llGetDate(), llGetUnixTime(), llGetWallclock()]));",
    );
    // Noon in Greenwich is four in the morning in California, in winter.
    let clocks = "1.200000, 2025-01-01T12:00:03.200000Z, 2025-01-01, 1735732803, 14403.000000";
    assert_eq!(run(&text, Mono).said(), ["2.000000", clocks]);
}

#[test]
fn chat_has_its_channel_and_range() {
    let text = on_entry(
        r#"llWhisper(1, "a"); llSay(0, "a"); llShout(-2, "a"); llRegionSay(3, "a");
        llRegionSayTo(NULL_KEY, 4, "a"); llRegionSay(0, "a"); print(<1, 2, 3>);"#,
    );
    let chat =
        |channel, range| HappeningKind::Chat { channel, range, text: "a".into(), avatar: None };
    let expected = [
        chat(1, ChatRange::Whisper),
        chat(0, ChatRange::Say),
        chat(-2, ChatRange::Shout),
        chat(3, ChatRange::Region),
        chat(4, ChatRange::Direct),
        HappeningKind::ScriptError { text: "Cannot use llRegionSay() on channel 0.".into() },
        HappeningKind::Print { text: "<1.00000, 2.00000, 3.00000>".into() },
    ];
    assert_eq!(kinds(run(&text, Mono)), expected);
}

#[test]
fn chat_is_cut_between_characters() {
    let text = on_entry(&format!("llOwnerSay(\"{}\");", "€".repeat(400)));
    assert_eq!(run(&text, Mono).said(), ["€".repeat(341)]);
}

/// One that finds no item of the empty name takes a second more.
#[test]
fn every_function_of_the_table_can_be_called_and_takes_its_delay() {
    let globals = "integer an_integer; float an_float; string an_string; key an_key;
        vector an_vector; rotation an_rotation; list an_list;";
    let plain = Builtin::all().filter(|it| it.name.starts_with("ll"));
    for function in plain.filter(|it| !["llResetScript", "llDie"].contains(&it.name)) {
        let arguments: Vec<_> = function.parameters.iter().map(|ty| format!("an_{ty}")).collect();
        let target = function.result.map_or(String::new(), |ty| format!("an_{ty} = "));
        let call =
            format!("{target}{}({}); llOwnerSay(\"done\");", function.name, arguments.join(", "));
        let run = run(&format!("{globals} {}", on_entry(&call)), Mono);
        let misses = run.happenings.iter().any(|happening| {
            let text = happening.kind.main_text();
            text.starts_with("Could not find")
                && !text.contains("notecard")
                && !text.contains("animation")
        });
        let seconds = f64::from(function.mono_delay) + f64::from(u8::from(misses));
        let frames = (seconds * 45.0 - 1e-3).ceil() as u32;
        assert_eq!(run.said_when().last(), Some(&(frames, "done")), "{function:?}");
    }
}

#[test]
fn many_busy_scripts_share_the_fuel_of_128() {
    let fuel_of_each = |count| {
        let backend = backends(program(&on_entry("while (TRUE);"), Mono)).remove(0);
        let mut region = Region::new(Settings::default());
        let prims: Vec<_> =
            (0..count).map(|_| add_script(&mut region, backend.clone(), 65_536)).collect();
        run_region(&mut region, 1);
        let fuel =
            prims.iter().flat_map(|&prim| region.instances(prim)).map(|(_, it)| it.fuel_used());
        fuel.collect::<BTreeSet<_>>()
    };
    // A second has 46 frames with both its ends, and the first is before any is known to be busy.
    assert_eq!(fuel_of_each(2), BTreeSet::from([46 * 10_000]));
    assert_eq!(fuel_of_each(256), BTreeSet::from([10_000 + 45 * 5_000]));
}

#[test]
fn floods_take_no_more_memory_as_they_go_on() {
    let floods = [
        r#"while (TRUE) { llSay(1, "spam"); llListen(1, "", "", ""); }"#,
        r#"while (TRUE) llMessageLinked(LINK_SET, 0, "spam", "");"#,
        r#"while (TRUE) { llRequestUsername(llGetOwner()); llRequestPermissions(llGetOwner(), 2); }"#,
        r#"while (TRUE) { llTextBox(llGetOwner(), "spam", (integer)llFrand(1e9)); llSetTimerEvent(llFrand(1e9)); }"#,
        r#"while (TRUE) llRezObject("copy", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0);"#,
    ];
    for flood in floods {
        let text = format!(
            "default {{ state_entry() {{ {flood} }} timer() {{}} dataserver(key k, string s) {{}}
                listen(integer c, string n, key k, string s) {{}}
                link_message(integer l, integer n, string s, key k) {{}} }}"
        );
        let backend = backends(program(&text, Mono)).pop().unwrap();
        let code = ScriptCode::new(backend, 65_536, "flood.lsl").unwrap();
        let [early, late] = [2, 4].map(|seconds| {
            let mut region = Region::new(Settings::default());
            let (owner, id) =
                (region.add_avatar(Visitor::new("owner")), region.reserve_blueprint());
            let mut blueprint = Blueprint::of_script("flood", region.add_code(&code));
            blueprint.root.items.push(Item::new("copy", Asset::Object(id)));
            region.define_blueprint(id, blueprint);
            (0..2).for_each(|_| _ = region.place(id, "flood", owner, Placement::at(REGION_CENTRE)));
            let end = Duration::from_secs(seconds).into();
            let run = || _ = region.run_until(end, |_| ControlFlow::<()>::Continue(()));
            allocation_counter::measure(run).bytes_max
        });
        assert!(late < early + early / 10, "{early} and then {late} bytes: {flood}");
    }
}
