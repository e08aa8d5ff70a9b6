//! The inventory that a `prim.toml` takes from elsewhere.

use super::*;
use crate::workdir::{BACKENDS, EVERY_BACKEND};

/// It says the number of prims, and then each item's name and `INVENTORY_*` type.
const LISTER: &str = "llOwnerSay((string)llGetNumberOfPrims()); integer n;
    for (; n < llGetInventoryNumber(INVENTORY_ALL); ++n) {
        string name = llGetInventoryName(INVENTORY_ALL, n);
        llOwnerSay(name + \" \" + (string)llGetInventoryType(name));
    }";

fn project(manifest: &str) -> Workdir {
    let idle = "default { timer() {} }";
    let workdir = Workdir::with("").and("secret.txt", "outside").and("p/lslvm.toml", "");
    let workdir =
        workdir.and("p/box/lister.lsl", on_entry(LISTER)).and("p/box/prim.toml", manifest);
    let workdir = workdir
        .and("p/src/[AV]sitA.lsl", idle)
        .and("p/src/oc_a.lsl", format!("#include \"oc_lib.lsl\"\n{idle}"));
    let workdir = workdir
        .and("p/src/oc_lib.lsl", "")
        .and("p/src/deep/oc_b.lsl", idle)
        .and("p/src/README.md", "");
    workdir
        .and("p/src/bare", idle)
        .and("p/cards/.init", "a")
        .and("p/cards/SET.Swap1-2", "b")
        .and("p/cards/Help.txt", "c")
}

fn listed(manifest: &str) -> String {
    said(&project(manifest), "run p/box").join(", ")
}

#[test]
fn items_come_by_pattern_and_by_path() {
    assert_eq!(
        listed("files = ['../src/oc_*.lsl', '../src/[AV]sitA.lsl']"),
        "1, [AV]sitA 10, lister 10, oc_a 10"
    );
    assert_eq!(
        listed("files = ['../**/oc_*', '../src/oc_a.lsl', '*.lsl']"),
        "1, lister 10, oc_a 10, oc_b 10"
    );
    assert_eq!(
        listed("files = ['..\\CARDS\\*', '../cards/.init']"),
        "1, .init 7, Help 7, lister 10, SET.Swap1-2 7"
    );
    assert_eq!(
        listed("files = ['../src/*']\nexclude = ['../src/oc_*', '../src/bare']"),
        "1, [AV]sitA 10, lister 10"
    );
}

#[test]
fn an_item_can_have_any_name() {
    let manifest = r#"files = ["../src/[AV]*"]
        [items]
        ".init".file = "../cards/.init"
        "SET:Utilities".file = "../cards/SET.Swap1-2"
        "[AV]sitA 1" = { file = "../src/[AV]sitA.lsl", memory_limit = 70000 }
        code = { file = "../src/bare", kind = "script" }
        source = { file = "../src/oc_a.lsl", kind = "notecard" }
        prop.file = "../src/deep"
        wave.kind = "animation""#;
    assert_eq!(
        listed(manifest),
        "1, .init 7, [AV]sitA 10, [AV]sitA 1 10, code 10, lister 10, prop 6, SET:Utilities 7, source 7, wave 20"
    );
}

#[test]
fn a_folder_that_items_come_from_or_that_is_excluded_is_no_prim() {
    let workdir = project("files = ['cards/*']\nexclude = ['docs']\nitems.notes.kind = 'notecard'");
    let workdir = workdir
        .and("p/box/cards/one", "")
        .and("p/box/docs/a.txt", "")
        .and("p/box/lid/a.txt", "")
        .and("p/box/notes", "");
    assert_eq!(said(&workdir, "run p/box"), ["2", "lister 10", "notes 7", "one 7"]);
    assert!(!workdir.lslvm("run p/box").errors.contains("warning"));
}

#[test]
fn nothing_outside_the_project_is_read() {
    for pattern in ["../../secret.txt", "../../*.txt", "../../gone.txt"] {
        for manifest in [format!("files = ['{pattern}']"), format!("items.a.file = '{pattern}'")] {
            project(&manifest)
                .lslvm("run p/box")
                .says(2, &format!("nothing in the project matches `{pattern}`"));
        }
    }
    let workdir = project("files = ['../../secret.txt']");
    assert_eq!(said(&workdir, "run p/box -I ."), ["1", "lister 10", "secret 7"]);
    #[cfg(unix)]
    {
        let workdir = project("files = ['../cards/link.txt']");
        std::os::unix::fs::symlink(workdir.path("secret.txt"), workdir.path("p/cards/link.txt"))
            .unwrap();
        workdir.lslvm("run p/box").says(2, "nothing in the project");
    }
    let workdir = project("files = ['../cards/*']");
    std::fs::remove_file(workdir.path("p/lslvm.toml")).unwrap();
    workdir.lslvm("run p/box").says(2, "the folder that has `lslvm.toml`");
}

#[test]
fn a_mistake_gets_its_place_and_a_way_out() {
    let long = format!("items.{}.file = '../cards/.init'", "a".repeat(64));
    for (manifest, words) in [
        ("files = ['../cards/Hlep.txt']", "did you mean `Help.txt`?"),
        ("files = ['../cards']", "this is a folder"),
        ("files = ['../src/bare']", "it may be a script or a notecard"),
        ("items.a.file = '../cards/*'", "an item is one file, and this matches 2"),
        ("items.a.kind = 'notecard'", "`a` needs a `file`"),
        ("items.a = { file = '../cards/.init', kind = 'notcard' }", "did you mean `notecard`?"),
        ("items.a = { file = '../cards/.init', running = false }", "is no script"),
        ("items.'a|b'.file = '../cards/.init'", "cannot have `|`"),
        (&long, "1 to 63 characters"),
    ] {
        let run = project(manifest).lslvm("run p/box");
        run.says(2, words);
        run.says(2, "prim.toml:1:");
    }
}

#[test]
fn check_follows_a_manifest_with_its_settings() {
    let workdir = project("items.big = { file = '../src/[AV]sitA.lsl', memory_limit = 4000 }");
    workdir.lslvm("check p/box --min-free 2000").says(1, "[AV]sitA.lsl` starts with");
    project("items.lister.backend = 'interp'")
        .lslvm("check p/box --min-free 20000")
        .says(1, "under `lso`");
    project("items.Lister.measured = 60000")
        .lslvm("check p/box --min-free 1")
        .says(2, "did you mean `lister`?");
    project("items.lister.measured = 60000")
        .lslvm("check p/box")
        .says(0, "is the reading still this script's?");
}

#[test]
fn a_saved_object_is_rezzed_with_its_past() {
    let pet = r#"integer age; default {
        state_entry() { llOwnerSay("born"); llListen(5, "", "", ""); llSetTimerEvent(1); llLinksetDataWrite("fed", "yes"); }
        timer() { if (++age == 3) llSetTimerEvent(0); }
        on_rez(integer n) { llOwnerSay(llList2CSV([n, age, llLinksetDataRead("fed")])); }
        listen(integer channel, string name, key id, string text) { llSay(0, llGetKey()); }
    }"#;
    let rezzer = "default { touch_start(integer n) { llRezObject(\"Pet\", llGetPos() + <1, 0, 0>, ZERO_VECTOR, ZERO_ROTATION, 7); } }";
    let scene = r#"object box box
        expect never owner_say "born"
        repeat 2
            owner touches box
            expect owner_say "7, 3, yes"
        end
        object pet rezzed from "Pet"
        expect pet at <129, 128, 25>
        owner says "hello" on 5
        expect chat "*" as first
        expect chat "*" without text "${first}"
        box crosses to "North"
        save box box.lslo
        object copy box.lslo
        owner touches copy
        expect owner_say "7, 3, yes""#;
    let workdir = Workdir::with(pet).and("box/rezzer.lsl", rezzer).and("a.scene", scene);
    let workdir = workdir.and("box/prim.toml", "objects.Pet = '../pet.lslo'");
    workdir
        .lslvm(&format!("run a.lsl --backend {} --for 5s --save pet.lslo", BACKENDS[0]))
        .says(0, "ended");
    for options in ["", " --reload"] {
        let run = workdir.lslvm(&format!("test --backend {EVERY_BACKEND}{options}"));
        run.prints(0, "passed");
    }
}

#[test]
fn one_pattern_needs_no_array() {
    assert_eq!(
        listed("files = '../src/*.lsl'\nexclude = '../src/oc_*'"),
        "1, [AV]sitA 10, lister 10"
    );
    project("files = '../gone'").lslvm("run p/box").says(2, "prim.toml:1:9");
}
