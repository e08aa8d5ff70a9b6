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

/// As an earlier release dumped it: `dot` gives a `float`, and a division goes by `conjugate`.
const OLDER_PRODUCTS: &str = r#"source s0 "old.lsl"
state default { state_entry: f0 }

function f0 state_entry() frame 36 code 221
  registers r0 v: vector, r1 r: rotation, r2: vector, r3: float, r4: double, r5: text, r6: rotation
  b0:
    enter                                                @1:11 +0
    run check_memory                                     @2:16 +0
    r2 = run llGetPos                                    @2:28 +24
    r2 = scale r2, 0.0
    r0 = add_components <1.0, 2.0, 3.0>, r2
    r1 = copy <0.0, 0.0, 1.0, 0.0>
    r3 = component.x r0
    r3 = float.subtract r3, 1.0
    r1 = with_component.x r1, r3
    run check_memory                                     @3:5 +0
    r3 = dot r0, r0
    r5 = run format(float) r3                            @3:16 +12
    run llOwnerSay take r5                               @3:5 +12
    run check_memory                                     @3:34 +0
    r6 = conjugate r1
    r2 = rotate r0, r6
    r5 = run format(vector) r2                           @3:45 +12
    run llOwnerSay take r5                               @3:34 +12
    run check_memory                                     @3:63 +0
    r6 = conjugate r1
    r6 = compose r1, r6
    r5 = run format(rotation) r6                         @3:74 +12
    run llOwnerSay take r5                               @3:63 +12
    run check_memory                                     @4:1 +0
    return
"#;

#[test]
fn the_products_of_older_files_still_run() {
    let workdir = Workdir::with("").and("a.lslir", OLDER_PRODUCTS);
    for backend in BACKENDS {
        let lines = workdir.lslvm(&format!("run a.lslir --json --backend {backend}")).json();
        let said = lines.iter().filter(|line| line["kind"] == "owner_say");
        assert_eq!(
            Vec::from_iter(said.map(|line| &line["text"])),
            ["14.000000", "<-1.00000, -2.00000, 3.00000>", "<0.00000, 0.00000, 0.00000, 1.00000>"]
        );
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
