//! No script can tell that it is debugged, whichever way the user goes.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::adapter::Adapter;
use crate::support::property_config;
use crate::workdir::Workdir;

/// It says all that might give a debugger away: the time, its memory, chance, and the order of events.
/// Its loop takes several time slices, and passes enough lines for several snapshots.
const SCRIPT: &str = "list kept;
integer mix(integer turns) {
    integer hash;
    while (turns--)
        hash = hash * 31 + turns;
    return hash;
}
tell(string what) {
    kept += what;
    llSay(0, llList2CSV([what, llGetTime(), llGetUsedMemory(), llFrand(1)]));
}
default {
    state_entry() {
        llListen(1, \"\", \"\", \"\");
        llSetTimerEvent(0.4);
    }
    timer() {
        tell((string)mix(1500));
        llSay(1, (string)llGenerateKey());
    }
    listen(integer channel, string name, key id, string text) {
        llSleep(0.1);
        tell(text);
    }
    touch_start(integer count) {
        tell((string)mix(30000));
        state broken;
    }
}
state broken {
    touch_start(integer count) {
        tell((string)(1 / (count - 1)));
    }
}";

const SCENE: &str = "avatar ann\nobject one a.lsl\nobject two a.lsl\nwait 1s\nann touches one\nwait 1s\nann touches one\nwait 1s";

const MOVES: &[&str] = &["continue", "next", "stepIn", "stepOut", "stepBack", "reverseContinue"];

fn workdir() -> Workdir {
    Workdir::with(SCRIPT).and("a.scene", SCENE)
}

/// All that a user can see of the script that has stopped.
fn sight(adapter: &mut Adapter) -> [Value; 3] {
    ["Locals", "Globals", "Script"].map(|scope| adapter.variables(scope))
}

proptest! {
    #![proptest_config(property_config(16))]

    #[test]
    fn a_debugged_run_has_the_happenings_of_a_plain_one(
        rounds in prop::collection::vec((prop::collection::vec(1..34_u32, 0..4), prop::collection::vec(select(MOVES), 1..8)), 1..5),
        options in select(&["--memory mono", "--memory lso", "--pace grid"][..]),
    ) {
        let options = format!("--for 3s --seed 7 {options}");
        let plain = workdir().lslvm(&format!("run a.scene {options}"));
        let arguments = json!({ "program": "a.scene", "stopOnEntry": true, "args": Vec::from_iter(options.split(' ')) });
        let mut adapter = Adapter::launch(workdir(), arguments);
        adapter.go("configurationDone");
        for (lines, moves) in rounds {
            adapter.break_at("a.lsl", lines.iter().map(|line| json!({ "line": line })).collect());
            moves.into_iter().for_each(|step| _ = adapter.go(step));
        }
        adapter.break_at("a.lsl", json!([]));
        while !adapter.go("continue").starts_with("exit") {}
        plain.says(1, "Math Error");
        let (faults, debugged): (Vec<_>, Vec<_>) = adapter.happenings.iter().partition(|line| line.contains("Math Error"));
        let plain = Vec::from_iter(plain.out.lines().filter(|line| line.contains(" says")));
        prop_assert!(plain.len() > 20 && faults.len() == 1);
        prop_assert_eq!(debugged, plain);
    }
}

#[test]
fn going_back_shows_what_was_seen_on_the_way_there() {
    let mut adapter = Adapter::launch(workdir(), json!({ "program": "a.scene" }));
    adapter.break_at(
        "a.lsl",
        json!([{ "line": 6 }, { "line": 23 }, { "line": 5, "condition": "turns == 20000" }]),
    );
    adapter.go("configurationDone");
    let mut seen = Vec::new();
    loop {
        seen.push(sight(&mut adapter));
        if adapter.go("continue").starts_with("exception") {
            break;
        }
    }
    assert!(seen.len() > 10);
    for earlier in seen.into_iter().rev() {
        adapter.go("reverseContinue");
        assert_eq!(sight(&mut adapter), earlier);
    }
}
