//! Scripts whose output on Second Life's grid is known.

use std::fs;

use crate::support::{path, read};
use crate::workdir::{BACKENDS, Workdir, command, finish};

/// Plays each script and scene of a folder on every back end, and returns how many there are. One
/// with a `.expected` file must tell its owner those lines, and any other must pass as a test.
pub fn replay_probes(folder: &str, options: &[&str]) -> usize {
    let folder = path(folder);
    let mut probes = Vec::from_iter(fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()));
    probes.retain(|it| {
        it.extension().is_some_and(|kind| kind == "scene")
            || it.extension().is_some_and(|kind| kind == "lsl")
                && it.with_extension("expected").exists()
                && !it.with_extension("scene").exists()
    });
    for probe in &probes {
        let (name, expected) =
            (probe.file_name().unwrap().display(), probe.with_extension("expected"));
        for backend in BACKENDS {
            let words = format!("{name} {}", [options, &["--backend", backend]].concat().join(" "));
            if !expected.exists() {
                finish(command(&folder, &format!("test {words}")), "").prints(0, "1 passed");
                continue;
            }
            let lines = finish(command(&folder, &format!("run {words} --json")), "").json();
            let said = lines.iter().filter(|line| line["kind"] == "owner_say");
            let said = said.flat_map(|line| line["text"].as_str().unwrap().split('\n'));
            assert_eq!(Vec::from_iter(said), Vec::from_iter(read(&expected).lines()), "{words}");
        }
    }
    probes.len()
}

#[test]
fn each_probe_of_the_world_says_what_it_said_on_the_grid() {
    assert_eq!(replay_probes("tests/probes/grid", &[]), 29);
}

#[test]
fn each_probe_of_animation_does_as_the_viewer_would() {
    assert_eq!(replay_probes("tests/probes/animation", &[]), 2);
}

#[test]
fn at_the_grids_pace_calls_take_as_long_as_they_did_there() {
    assert_eq!(replay_probes("tests/probes/pace", &["--for", "10m", "--pace", "grid"]), 3);
}

#[test]
fn the_pace_changes_no_price_of_memory_and_is_saved() {
    let workdir = Workdir::with(read(&path("tests/probes/pace/straight.lsl")));
    let peak = |line| workdir.lslvm(line).json().pop().unwrap()["peak"].as_u64().unwrap();
    assert_eq!(
        peak("run a.lsl --json"),
        peak("run a.lsl --json --pace grid --for 500ms --save a.lslw")
            .max(peak("run a.lslw --json"))
    );
    workdir.lslvm("run a.lslw").prints(0, "no loop: 1");
    workdir.lslvm("run a.lsl").prints(0, "no loop: 0");
}
