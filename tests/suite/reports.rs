//! The whole of what the command prints for its main uses, as snapshots. The other modules have
//! snapshots of their own subjects.

use insta::assert_snapshot;

use crate::support::{on_entry, path, read, scripts_in};
use crate::transcript::Transcript;
use crate::workdir::Workdir;

#[test]
fn check() {
    let workdir = Workdir::with(on_entry("integer unused; llOwnerSay(\"Hello\");"))
        .and("large.lsl", on_entry(&format!("print(\"{}\");", "x".repeat(20_000))))
        .and("bad.lsl", "default { timer() {\n  llOwnersay(\"x\");\n  integer i = \"x\";\n} }");
    let lines = [
        "check a.lsl",
        "check a.lsl --deny-warnings",
        "check large.lsl --memory lso",
        "check bad.lsl",
        "check a.lsl bad.lsl --json",
    ];
    assert_snapshot!(Transcript::of_lines(&workdir, &lines));
}

#[test]
fn rejected_scripts() {
    let mut transcript = Transcript::default();
    for script in scripts_in("tests/cases/rejects") {
        let run = Workdir::with(read(&script)).lslvm("check a.lsl");
        transcript.add_part(&script.file_name().unwrap().to_string_lossy(), &run, &run.errors);
    }
    assert_snapshot!(transcript);
}

#[test]
fn run() {
    let script = r#"divide(integer n) {
    n = 1 / n;
}
default { state_entry() {
    llOwnerSay("two\nlines"); llShout(3, "loud"); llSetText("above", ZERO_VECTOR, 1);
    llDialog(llGetOwner(), "Pick", ["A", "B", "C", "Delta"], 1);
    llInstantMessage(llGetOwner(), "private"); llRegionSay(0, "refused");
    divide(0);
} }"#;
    let lines = [
        "run a.lsl --backend interp",
        "run a.lsl --backend interp --json",
        "run a.lsl --backend interp --for 500ms",
        "run a.lsl --backend interp --memory-limit 100",
    ];
    assert_snapshot!(Transcript::of_lines(&Workdir::with(script), &lines));
}

#[test]
fn scene() {
    let workdir = Workdir::with("")
        .and("door/door.lsl", read(&path("samples/door/door.lsl")))
        .and(
            "a.scene",
            "avatar ann\nobject door door\nann touches door\nexpect door.door state open",
        )
        .and("b.scene", "object door door\nexpect door.door state open within 1s");
    let mut transcript = Transcript::of_lines(
        &workdir,
        &["run a.scene --backend interp", "run b.scene --backend interp"],
    );
    let typed = "owner tuches door\nowner touches door\nexpect chat \"never\" within 1s\nquit";
    transcript.add(&workdir.typing("run door -i --backend interp", typed));
    assert_snapshot!(transcript);
}

#[test]
fn anim() {
    let raise = read(&path("samples/arm_raise/raise.bvh"));
    let workdir =
        Workdir::with("").and("bad.bvh", raise.replace("-15", "x")).and("raise.bvh", raise);
    let lines = [
        "anim convert raise.bvh -o raise.anim",
        "anim info raise.bvh raise.anim",
        "anim pose raise.bvh --frame 2",
        "anim info bad.bvh",
        "anim render raise.bvh -o a.jpg",
    ];
    assert_snapshot!(Transcript::of_lines(&workdir, &lines));
}

#[test]
fn unusable_arguments() {
    let lines = [
        "run gone.lsl",
        "run a.lsl --for soon",
        "run a.lsl --save a.lsl",
        "build a.lsl -o a.lsl",
        "check a.lsl --allow unused",
        "test",
    ];
    assert_snapshot!(Transcript::of_lines(&Workdir::with(on_entry("")), &lines));
}
