//! The `lso` charges against measurements of Linden Lab's compiler and virtual machine.

use lslvm_vm::Profile;

use crate::support::{path, program, read, run};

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
