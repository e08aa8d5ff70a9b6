//! The `lso` charges against measurements of Linden Lab's compiler and virtual machine, and the
//! `mono` estimate against readings from the beta grid that taladar/sl-client publishes.

use lslvm_vm::Profile;

use crate::support::{on_entry, path, program, read, run, run_within};

struct Probe {
    name: String,
    text: String,
    code: u64,
    heap: u64,
    /// The last number printed, for a probe that is run.
    count: Option<u64>,
    collides: bool,
}

fn probes() -> Vec<Probe> {
    let table = read(&path("tests/probes/expected.tsv"));
    let probe = |row: &str| {
        let fields: Vec<_> = row.split('\t').collect();
        Probe {
            name: fields[0].to_owned(),
            text: read(&path("tests/probes").join(fields[0])),
            code: fields[1].parse().unwrap(),
            heap: fields[2].parse().unwrap(),
            count: fields[3].parse().ok(),
            collides: fields[4] == "collides",
        }
    };
    table.lines().skip(1).map(probe).collect()
}

#[test]
fn code_and_initial_heap_are_right_to_the_byte() {
    for Probe { name, text, code, heap, .. } in probes() {
        let footprint = program(&text, Profile::Lso).module().footprint;
        assert_eq!((footprint.lso_code, footprint.lso_heap), (code, heap), "{name}");
    }
}

#[test]
fn capacities_are_right_within_a_tenth() {
    for Probe { name, text, count, collides, .. } in probes() {
        let Some(measured) = count else { continue };
        let run = run(&text, Profile::Lso);
        let reached = *run.numbers().last().unwrap();
        assert_eq!(run.collision().is_some(), collides, "{name}");
        assert!(reached.abs_diff(measured) * 10 <= measured, "{name}: {reached}, not {measured}");
    }
}

#[track_caller]
fn assert_within_a_tenth(ours: u64, grid: u64) {
    assert!(ours.abs_diff(grid) * 10 <= grid, "{ours}, not {grid}");
}

/// The last number that a script says under `mono`, when it starts with so many bytes free.
fn reached_with(free: u64, text: &str) -> u64 {
    let code = program(text, Profile::Mono).module().footprint.mono_estimate;
    let run = run_within(text, Profile::Mono, (code + free) as u32);
    assert!(run.collision().is_some());
    *run.numbers().last().unwrap()
}

#[test]
fn mono_reaches_the_depths_and_lengths_that_were_measured_on_the_grid() {
    let dive = format!(
        "dive(integer n) {{ llOwnerSay((string)n); dive(n + 1); }} {}",
        on_entry("dive(1);")
    );
    assert_within_a_tenth(reached_with(59_542, &dive), 2256);
    assert_within_a_tenth(reached_with(26_856, &dive), 912);
    let append = on_entry("list l; integer n; while (TRUE) { l += n; llOwnerSay((string)(++n)); }");
    assert_within_a_tenth(reached_with(58_458, &append), 3660);
    let double = on_entry(
        r#"string s = "x"; while (TRUE) { s += s; llOwnerSay((string)llStringLength(s)); }"#,
    );
    assert_eq!(reached_with(65_536 - 6542, &double), 16_384);
}

#[test]
fn mono_uses_what_was_measured_on_the_grid() {
    let used = |globals: &str, body: &str| {
        let text = format!(
            "{globals} {}",
            on_entry(&format!("{body} llOwnerSay((string)llGetUsedMemory());"))
        );
        run(&text, Profile::Mono).numbers()[0]
    };
    assert_within_a_tenth(used("", ""), 3876);
    let with_items = |count| used("list l;", &format!("integer n; while (n < {count}) l += ++n;"));
    assert_eq!([1, 256].map(|count| with_items(count) - with_items(0)), [80, 4160]);
    for (ty, each) in [
        ("integer", 20),
        ("key", 20),
        ("string", 34),
        ("list", 56),
        ("vector", 60),
        ("rotation", 64),
    ] {
        let globals: String = (0..32).map(|n| format!("{ty} g{n};")).collect();
        assert_within_a_tenth(used(&globals, "") - used("", ""), 32 * each);
    }
}
