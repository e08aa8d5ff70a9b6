//! Objects on disk: folders, and `prim.toml`.

use crate::support::on_entry;
use crate::transcript::Transcript;
use crate::workdir::Workdir;

fn folder(settings: &str) -> Workdir {
    let report = "llOwnerSay(llList2CSV([llGetObjectName(), llGetLinkName(2), llGetLinkName(3),
        llGetInventoryNumber(INVENTORY_ALL), llGetInventoryName(INVENTORY_SCRIPT, 0), llGetMemoryLimit()]));";
    Workdir::with("").and("box/[v1.2] main.LSL", on_entry(report)).and("box/prim.toml", settings)
}

#[test]
fn files_are_items_and_sub_folders_are_prims() {
    let workdir = folder("items.\"[v1.2] main\".backend = \"interp\"");
    let workdir = workdir.and("box/b/x.wav", "").and("box/a.1/x.wav", "").and("box/.git/x", "");
    let run = workdir.and("box/.hidden.lsl", "").and("box/notes.docx", "").lslvm("run box/");
    run.prints(0, "box/[v1.2] main: box, a.1, b, 1, [v1.2] main, 16384\n");
    run.says(0, "notes.docx` is no kind of item");
}

#[test]
fn a_failing_test_shows_what_was_renamed() {
    let workdir = folder("")
        .and("box/[v1.2] main.txt", "")
        .and("a.scene", "object box box\nexpect chat \"*\"");
    workdir.lslvm("test").prints(1, "main.txt` gains a number");
}

#[test]
fn a_mistake_in_prim_toml_gets_its_place_and_cause() {
    let mut transcript = Transcript::default();
    for (settings, words) in [
        ("nmae = \"Box\"", "did you mean `name`?"),
        ("name = ", "prim.toml:2:"),
        ("size = [1, 2]", "expected three numbers"),
        ("position = [nan, 0, 0]", "expected three numbers"),
        ("items.\"[v1.2] mian\".running = false", "did you mean `[v1.2] main`?"),
        ("items.\"[v1.2] main\".backend = \"jti\"", "did you mean `jit`?"),
        ("objects.Ball = \"../gone\"", "cannot read"),
    ] {
        let run = folder(&format!("\n{settings}")).lslvm("run box");
        run.says(2, words);
        run.says(2, "prim.toml:2:");
        transcript.add(&run);
    }
    insta::assert_snapshot!("prim_toml_mistakes", transcript);
}

#[test]
fn every_script_that_does_not_compile_is_reported() {
    let run = folder("")
        .and("box/one.lsl", "nonsense")
        .and("box/child/two.lsl", on_entry("x = 1;"))
        .lslvm("run box");
    run.says(1, "one.lsl:1:");
    run.says(1, "two.lsl:1:");
    assert_eq!(run.out, "");
}

#[cfg(unix)]
#[test]
fn a_folder_that_holds_itself_is_refused() {
    let workdir = folder("");
    std::os::unix::fs::symlink(workdir.path("box"), workdir.path("box/again")).unwrap();
    workdir.lslvm("run box").says(2, "leads back to a folder above it");
}
