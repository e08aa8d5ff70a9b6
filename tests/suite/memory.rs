//! Limits, collisions and the memory functions. `docs/memory.md` gives the prices used here.

use lslvm_vm::{Instance, Profile};
use lslvm_world::{Ending, HappeningKind, Region, Settings};

use crate::support::{
    PROFILES, add_script, backends, on_entry, program, run, run_region, run_within,
};

const RECURSION: &str = "dive(string s, list l)
    {
        dive(s + \"\", l);
    }
    default { state_entry() {
        dive(\"deep\", [1, \"two\"]);
    } }";

const STRING_GROWTH: &str = "string s;
    grow() {
        s += \"0123456789\";
    }
    default { state_entry() { while (TRUE)
        grow();
    } }";

const LIST_GROWTH: &str = "default { state_entry() {
        list l; integer i;
        while (TRUE)
            l += [++i, (string)i];
    } }";

#[test]
fn code_that_does_not_fit_is_refused_with_its_size() {
    // Under LSO: 135 for an empty handler, 7 of heap, and 19 + 2 + 100 for each call.
    let call = format!("llOwnerSay(\"{}\");", "x".repeat(100));
    let (text, lso_size) = (on_entry(&call.repeat(1500)), 135 + 7 + 1500 * 121);
    // Under Mono: 10 of code and 35 to suspend for each call, and 2,908 in all for the rest.
    let mono_size = 292 + (2908_u64 + 1500 * 45).next_multiple_of(512);
    for (profile, size) in [(Profile::Lso, lso_size), (Profile::Mono, mono_size)] {
        let limit = profile.default_limit();
        let refusal = Instance::new(program(&text, profile), limit, 0).err();
        assert_eq!(refusal.map(|it| (it.profile, it.size, it.limit)), Some((profile, size, limit)));
    }
}

#[test]
fn endless_recursion_collides_at_the_call() {
    for profile in PROFILES {
        let run = run(RECURSION, profile);
        assert!(run.collision().unwrap().needed.total() > profile.default_limit().into());
        let stack = run.stack();
        assert_eq!((stack[0], stack[stack.len() - 1]), (("dive", 3), ("state_entry", 6)));
        assert!(run.fault().unwrap().calls.omitted > 400);
    }
}

#[test]
fn a_growing_string_collides_where_it_grows() {
    for profile in PROFILES {
        let run = run(STRING_GROWTH, profile);
        assert!(run.collision().is_some());
        assert_eq!(run.stack(), [("grow", 3), ("state_entry", 6)]);
    }
}

#[test]
fn a_growing_list_collides_where_it_grows() {
    for profile in PROFILES {
        let run = run(LIST_GROWTH, profile);
        assert!(run.collision().is_some());
        assert_eq!(run.stack(), [("state_entry", 4)]);
    }
}

#[test]
fn a_result_too_large_to_fit_collides_before_it_is_built() {
    let text = on_entry(
        r#"string s = "a"; integer i; for (; i < 11; ++i) s += s;
        llOwnerSay("built");
        llStringLength(llReplaceSubString(s, "a", s, 0));"#,
    );
    for profile in PROFILES {
        for backend in backends(program(&text, profile)) {
            let mut region = Region::new(Settings::default());
            add_script(&mut region, backend, profile.default_limit());
            let allocated = allocation_counter::measure(|| _ = run_region(&mut region, 1));
            assert!(allocated.bytes_max < 2048 * 2048 / 2, "{allocated:?}");
        }
        let run = run(&text, profile);
        assert_eq!((run.said(), run.collision().is_some()), (vec!["built"], true));
    }
}

#[test]
fn an_lso_script_fits_to_the_byte() {
    // Code 135 + 1 to drop the local + 5 to declare it + 12 for the literal. Heap 7 + 8 + 10.
    // Stack 8 + 4 for the frame, 4 for the value on its way there, and 2 that LSO never uses.
    let (text, needed) = (on_entry(r#"string s = "0123456789";"#), 153 + 25 + 18);
    let fitting = run_within(&text, Profile::Lso, needed);
    assert_eq!((fitting.fault(), fitting.memory.peak), (None, needed.into()));
    let collision = run_within(&text, Profile::Lso, needed - 1).collision().unwrap().needed;
    assert_eq!((collision.code, collision.heap, collision.stack), (153, 25, 18));
}

#[test]
fn a_script_lives_at_its_peak_and_collides_one_byte_below() {
    let text = "list kept;
        integer depth(integer n, string s) { kept += s; if (n) return 1 + depth(n - 1, s + \"x\"); return 0; }
        default { state_entry() { llOwnerSay((string)depth(40, \"\")); } }";
    for profile in PROFILES {
        let peak = run(text, profile).memory.peak;
        let exact = run_within(text, profile, peak as u32);
        assert_eq!((exact.said(), exact.fault()), (vec!["40"], None));
        assert_eq!(
            run_within(text, profile, peak as u32 - 1).collision().unwrap().needed.total(),
            peak
        );
    }
}

#[test]
fn churn_never_collides() {
    let text = r#"list recent; string last;
        string echo(string s) { return s + "!"; }
        default {
            state_entry() { llSetTimerEvent(0.1); }
            timer() {
                integer i;
                for (; i < 20; ++i) {
                    last = echo(llList2Json(JSON_ARRAY, llList2List(recent, -2, -2) + i));
                    recent = llList2List(recent + [llMD5String(last, i), llGenerateKey()], -20, -1);
                    llParseString2List(last, ["\""], []);
                }
            }
        }"#;
    for profile in PROFILES {
        let run = run(text, profile);
        assert_eq!((run.fault(), run.ending), (None, Ending::TimeUp));
    }
}

#[test]
fn a_script_dies_at_16_kib_and_lives_at_64() {
    let text = on_entry("list l; integer i; while (i < 2000) l += ++i; llOwnerSay((string)i);");
    assert!(run(&text, Profile::Lso).collision().is_some());
    assert_eq!(run(&text, Profile::Mono).numbers(), [2000]);
}

#[test]
fn a_collision_stops_that_script_alone() {
    let neighbour = on_entry(r#"llSleep(5); llOwnerSay("alive");"#);
    let doomed = r#"list l;
        default { state_entry() { llSetTimerEvent(1); while (TRUE) l += 1; } timer() { llSay(0, "dead"); } }"#;
    for dying in backends(program(doomed, Profile::Lso)) {
        let mut region = Region::new(Settings::default());
        for backend in [dying].into_iter().chain(backends(program(&neighbour, Profile::Mono))) {
            add_script(&mut region, backend, 16_384);
        }
        let (happenings, ending) = run_region(&mut region, 60);
        let (fault, others) = happenings.split_first().unwrap();
        assert!(matches!(fault.kind, HappeningKind::Fault(_)));
        assert!(others.iter().all(|other| other.kind.main_text() == "alive"));
        assert_eq!((others.len(), ending), (1 + cfg!(feature = "jit") as usize, Ending::Quiet));
    }
}

#[test]
fn a_collision_leaks_nothing() {
    for text in [RECURSION, STRING_GROWTH, LIST_GROWTH] {
        for (profile, empty_heap) in [(Profile::Lso, 7), (Profile::Mono, 0)] {
            let memory = run(text, profile).memory;
            assert_eq!((memory.stack, memory.heap), (0, empty_heap));
            // The first run has filled the process's caches.
            assert_eq!(allocation_counter::measure(|| _ = run(text, profile)).bytes_current, 0);
        }
    }
}

#[test]
fn a_lowered_limit_is_enforced() {
    let text = on_entry(
        r#"llOwnerSay((string)llSetMemoryLimit(8000)); llOwnerSay((string)llGetMemoryLimit());
        list l; while (TRUE) l += 1;"#,
    );
    let (mono, lso) = (run(&text, Profile::Mono), run(&text, Profile::Lso));
    assert_eq!((mono.numbers(), mono.collision().unwrap().limit), (vec![1, 8000], 8000));
    assert_eq!((lso.numbers(), lso.collision().unwrap().limit), (vec![0, 16_384], 16_384));
}

#[test]
fn the_limit_stays_between_the_use_and_the_grant() {
    let text = "set(integer limit) { llOwnerSay((string)[llSetMemoryLimit(limit), \" \", llGetMemoryLimit()]); }
        default { state_entry() { set(llGetUsedMemory() - 1); set(-1); set(65537); set(9000); set(65536); } }";
    let expected = ["0 65536", "0 65536", "0 65536", "1 9000", "1 65536"];
    assert_eq!(run(text, Profile::Mono).said(), expected);
    let lso = on_entry("llOwnerSay((string)[llSetMemoryLimit(16384), llSetMemoryLimit(16383)]);");
    assert_eq!(run(&lso, Profile::Lso).said(), ["10"]);
}

#[test]
fn setting_the_limit_starts_free_memory_afresh() {
    let text = "list l; default { state_entry() {
        integer i; for (; i < 256; ++i) l += i;
        llOwnerSay((string)i); l = []; llSetMemoryLimit(32768);
        i = llGetFreeMemory() + llGetUsedMemory(); llOwnerSay((string)i); } }";
    assert_eq!(run(text, Profile::Mono).numbers(), [256, 32_768]);
}

#[test]
fn lso_reports_what_linden_labs_machine_does() {
    let free = on_entry("llOwnerSay((string)llGetFreeMemory());");
    assert_eq!(run(&free, Profile::Lso).numbers(), [16_172]);
    let fixed = on_entry(
        "llScriptProfiler(PROFILE_SCRIPT_MEMORY);
        llOwnerSay((string)llGetUsedMemory()); llOwnerSay((string)llGetSPMaxMemory());",
    );
    assert_eq!(run(&fixed, Profile::Lso).numbers(), [16_384, 16_384]);
}

#[test]
fn used_memory_falls_but_free_memory_and_the_profiler_remember() {
    let text = "list l; integer used; integer free;
        default { state_entry() {
            used = llGetUsedMemory(); free = llGetFreeMemory();
            llScriptProfiler(PROFILE_SCRIPT_MEMORY);
            integer i; for (; i < 256; ++i) l += i;
            integer full = llGetUsedMemory();
            l = [];
            integer emptied = llGetUsedMemory(); integer left = llGetFreeMemory();
            llScriptProfiler(PROFILE_NONE);
            llOwnerSay(llList2CSV([full - used, emptied - used, free - left, llGetSPMaxMemory() - used]));
        } }";
    // On the grid, a list of 256 integers takes 4,160 bytes.
    assert_eq!(run(text, Profile::Mono).said(), ["4160, 0, 4160, 4160"]);
}

#[test]
fn a_list_that_is_edited_in_place_is_charged_as_a_copy_would_be() {
    for edit in [
        "llDeleteSubList(l, 1, 2)",
        "llList2List(l, 1, -2)",
        "llList2List(l, -3, 30)",
        r#"llListReplaceList(l, ["xyz"], 3, 3)"#,
        "llListInsertList(l, [1.0], 2)",
    ] {
        for profile in PROFILES {
            // While a second variable holds the list it has to be copied.
            let [in_place, copied] = ["other = spare", "other = l"].map(|sharing| {
                let text = on_entry(&format!(
                    "list l; list spare = l; list other; integer n; while (n < 40) l += (string)(++n); {sharing}; l = {edit}; other = l;
                    llOwnerSay((string)l); llOwnerSay((string)llGetUsedMemory());"
                ));
                let run = run(&text, profile);
                (run.said().join(" "), run.fuel, (profile == Profile::Lso).then_some(run.memory.peak))
            });
            assert_eq!(in_place, copied, "{edit}");
        }
    }
}
