//! The probes in `tests/probes/physics`, each of which tells its owner a `label: value` for each fact.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{path, read};
use crate::workdir::{BACKENDS, command, finish};

/// The number in a value, or each part of a vector.
fn numbers(value: &str) -> Vec<f64> {
    value
        .trim_matches(['<', '>'])
        .split(',')
        .map(|part| part.trim().parse().expect(value))
        .collect()
}

fn is_near(said: &str, wanted: &str, tolerance: &str) -> bool {
    let Ok(tolerance) = tolerance.parse::<f64>() else { return said == wanted };
    let (said, wanted) = (numbers(said), numbers(wanted));
    said.len() == wanted.len()
        && said.iter().zip(wanted).all(|(said, wanted)| (said - wanted).abs() <= tolerance)
}

#[test]
fn each_case_gives_its_values_and_the_same_on_every_back_end() {
    let folder = path("tests/probes/physics");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let cases = Vec::from_iter(files.filter(|it| it.extension() == Some("expected".as_ref())));
    assert_eq!(cases.len(), 30);
    for case in cases {
        let extension = if case.with_extension("scene").exists() { "scene" } else { "lsl" };
        let name = case.with_extension(extension).file_name().unwrap().display().to_string();
        let runs = Vec::from_iter(BACKENDS.iter().map(|backend| {
            let lines = finish(
                command(&folder, &format!("run {name} --json --memory mono --backend {backend}")),
                "",
            )
            .json();
            let said = lines.iter().filter(|line| line["kind"] == "owner_say");
            Vec::from_iter(said.map(|line| line["text"].as_str().unwrap().to_owned()))
        }));
        assert!(runs.iter().all(|run| *run == runs[0]), "{name}: {runs:?}");
        let said =
            BTreeMap::from_iter(runs[0].iter().map(|line| line.split_once(": ").expect(line)));
        let expected = read(&case);
        assert_eq!([said.len(), runs[0].len()], [expected.lines().count(); 2], "{name}: {said:?}");
        for line in expected.lines() {
            let [label, wanted, tolerance, _] = Vec::from_iter(line.split('\t'))[..] else {
                panic!("{line}")
            };
            assert!(
                is_near(said[label], wanted, tolerance),
                "{name}: {label} is {}, not {wanted}",
                said[label]
            );
        }
    }
}
