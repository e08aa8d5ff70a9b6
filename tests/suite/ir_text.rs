//! The IR's text form: it reads back, it runs, and its mistakes get their place.

use lslvm::Engine;

use crate::support::{path, read, scripts_in};
use crate::transcript::Transcript;
use crate::workdir::{BACKENDS, Workdir};

#[test]
fn every_test_program_reads_back_the_same() {
    let engine = Engine::new();
    for file in ["tests/cases/programs", "tests/cases/pitfalls", "tests/probes", "samples"]
        .into_iter()
        .flat_map(scripts_in)
    {
        let script = engine.compile("a.lsl", &read(&file)).unwrap();
        for script in [script.stripped(), script] {
            let again = engine
                .compile_ir("a.lslir", &script.to_ir())
                .unwrap_or_else(|error| panic!("{file:?}: {error}"));
            assert_eq!(again.to_ir(), script.to_ir(), "{file:?}");
            assert_eq!(
                again.size(lslvm::Budget::MONO),
                script.size(lslvm::Budget::MONO),
                "{file:?}"
            );
        }
    }
}

#[test]
fn a_dump_runs_as_its_source_does() {
    let workdir = Workdir::with(read(&path("samples/guestbook.lsl")));
    let dump = workdir.lslvm("dump ir a.lsl").out;
    let workdir = workdir.and("a.lslir", dump);
    for backend in BACKENDS {
        let [source, dump] = ["a.lsl", "a.lslir"]
            .map(|it| workdir.lslvm(&format!("run {it} --json --memory lso --backend {backend}")));
        assert!(source.out.contains("Stack-Heap Collision"));
        assert_eq!((source.status, source.out), (dump.status, dump.out));
    }
}

#[test]
fn the_manuals_example_runs() {
    let manual = read(&path("docs/ir.md"));
    let example = manual.split("```lslir\n").nth(1).unwrap().split("```").next().unwrap();
    Workdir::with("").and("a.lslir", example).lslvm("run a.lslir").prints(0, "a: 3\n");
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let sample = read(&path("samples/abacus/sums.lslir"));
    let mut transcript = Transcript::default();
    for (old, new, line, words) in [
        ("int.add r1", "int.ad r1", 18, "did you mean `int.add`?"),
        ("llList2Integer", "llList2Intger", 17, "did you mean `llList2Integer`?"),
        ("r0, r2", "r2, r0", 17, "do not suit the routine"),
        ("    tick\n", "\n", 19, "a backward edge must reach a `tick`"),
        ("r1 = copy 0", "", 5, "read before it is written"),
        ("f0 take r4", "f0 r4", 30, "must be passed by `take`"),
        ("then b3", "then b9", 14, "no such block"),
        ("-> int\n", "-> int frame 8\n", 5, "`frame` is less than its registers take"),
        ("-> int\n", "-> int code 1\n", 5, "`code` is less than its instructions take"),
        ("  b2:\n    r2", "  b7:\n    r2", 15, "`b2`, the next in order"),
    ] {
        let error = Engine::new().compile_ir("a.lslir", &sample.replacen(old, new, 1)).unwrap_err();
        assert!(
            error.to_string().contains(words) && error.diagnostics()[0].line == line,
            "{error}"
        );
        transcript.add(
            &Workdir::with("").and("a.lslir", sample.replacen(old, new, 1)).lslvm("check a.lslir"),
        );
    }
    insta::assert_snapshot!("mistakes", transcript);
}
