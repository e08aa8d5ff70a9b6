//! Values, the stack and the limit, against readings from the beta grid that taladar/sl-client publishes.

use lslvm_vm::Profile;

use crate::grid::replay_probes;
use crate::support::{on_entry, program, run, run_within};

#[test]
fn each_probe_of_the_grid_says_what_it_said_there() {
    assert_eq!(replay_probes("tests/probes/mono_grid", &["--memory", "mono"]), 11);
}

/// The last number that a script says before it collides, when it starts with so many bytes free.
fn reached_with(free: u64, text: &str) -> u64 {
    let code = program(text, Profile::Mono).module().footprint.mono_estimate;
    let run = run_within(text, Profile::Mono, (code + free) as u32);
    assert!(run.collision().is_some());
    *run.numbers().last().unwrap()
}

#[test]
fn lists_and_text_grow_as_far_as_on_the_grid() {
    let append = |start: &str| {
        let turn = "l += [n, n, n, n, n, n, n, n, n, n]; llOwnerSay((string)(n += 10));";
        format!("list l; {}", on_entry(&format!("{start} integer n; while (TRUE) {{ {turn} }}")))
    };
    assert!((3640..=3680).contains(&reached_with(58_458, &append(""))));
    let lowered = append("llSetMemoryLimit(llGetUsedMemory() + 8192);");
    assert!((500..=560).contains(&reached_with(58_458, &lowered)));
    let double = on_entry(
        r#"string s = "x"; while (TRUE) { s += s; llOwnerSay((string)llStringLength(s)); }"#,
    );
    assert_eq!(reached_with(65_536 - 6542, &double), 16_384);
}

/// What `llGetUsedMemory` gains over `statements`.
fn growth(globals: &str, statements: &str) -> i64 {
    let body = format!(
        "integer used = llGetUsedMemory(); {statements} used = llGetUsedMemory() - used; llOwnerSay((string)used);"
    );
    run(&format!("{globals} {}", on_entry(&body)), Profile::Mono).said()[0].parse().unwrap()
}

#[test]
fn the_use_rises_and_falls_with_what_globals_hold() {
    let fill = |count| format!("integer n; while (n < {count}) l += ++n;");
    assert_eq!([1, 256].map(|count| growth("list l;", &fill(count))), [80, 4160]);
    let text = r#"list l; string s = "0123456789";"#;
    assert_eq!(growth(text, &format!(r#"s = ""; {}"#, fill(256))), 4160 - 20);
    let list = r#"list l; list old = ["ab", "ab"];"#;
    assert_eq!(growth(list, &format!("old = []; {}", fill(256))), 4160 - (64 + 2 * 4 + 18));
}

#[test]
fn a_limit_that_is_set_after_initial_values_are_freed_leaves_its_room() {
    let body = r#"s = ""; llSetMemoryLimit(llGetUsedMemory() + 1000);
        llOwnerSay((string)llGetFreeMemory());"#;
    let text = format!("string s = \"{}\"; {}", "x".repeat(8000), on_entry(body));
    let run = run(&text, Profile::Mono);
    assert_eq!((run.numbers(), run.fault()), (vec![1000], None));
}

#[test]
fn a_key_globals_text_is_free_but_not_that_of_a_string_or_an_item() {
    let keys = "key a; key b = NULL_KEY; key c; string s; list l;";
    assert_eq!(growth(keys, "a = llGenerateKey(); b = llGenerateKey(); c = llGenerateKey();"), 0);
    assert_eq!(growth(keys, r#"a = b = c = llGenerateKey(); b = "";"#), 0);
    assert_eq!(growth(keys, "a = llGenerateKey(); s = llGenerateKey();"), 72);
    assert_eq!(growth(keys, "a = llGenerateKey(); l += a; a = llGenerateKey();"), 166);
    assert_eq!(growth(keys, r#"a = (string)llGenerateKey() + "0123456789";"#), 20);
}

#[test]
fn only_a_few_small_locals_go_unseen() {
    assert_eq!(growth("", r#"string s = "abc"; list l = [1, "two"]; key k = llGenerateKey();"#), 0);
    assert_eq!(growth("", "list l; integer n; while (n < 100) l += ++n;"), 64 + 100 * 16);
}

#[test]
fn a_limit_equal_to_the_use_leaves_room_for_calls_and_the_locals_that_were_unseen() {
    let text = format!(
        "integer tighten(string note) {{ list l = [note, 1]; return llSetMemoryLimit(llGetUsedMemory()); }}
        say(integer n) {{ llOwnerSay((string)n); }} {}",
        on_entry(r#"say(tighten("a note")); say(llGetMemoryLimit() < 65536);"#)
    );
    let run = run(&text, Profile::Mono);
    assert_eq!((run.numbers(), run.fault()), (vec![1, 1], None));
}

#[test]
fn the_limit_that_was_granted_is_never_passed() {
    let dive = "dive() { dive(); }";
    let text = format!("{dive} {}", on_entry("llSetMemoryLimit(65000); dive();"));
    let run = run(&text, Profile::Mono);
    assert!(run.collision().is_some() && (65_000..=65_536).contains(&run.memory.peak), "{run:?}");
}
