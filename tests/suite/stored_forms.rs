//! Notecards, scripts and clips in the forms that other programs leave them in.

use std::fs::{self, File};
use std::io::Write;

use crate::support::{on_entry, path, read};
use crate::workdir::{Finished, Workdir};

const INVENTORY: &str = r#"default { state_entry() {
    list names;
    integer count = llGetInventoryNumber(INVENTORY_ALL);
    while (count--) names = llGetInventoryName(INVENTORY_ALL, count) + names;
    llOwnerSay(llList2CSV(llListSort(names, 1, TRUE)) + " in " + (string)llGetNumberOfPrims());
} }"#;

const READER: &str = r#"list lines;
default {
    state_entry() { llGetNotecardLine("card", 0); }
    dataserver(key request, string line) {
        if (line == EOF) llOwnerSay("[" + llDumpList2String(lines, "|") + "]");
        else llGetNotecardLine("card", llGetListLength(lines += line));
    }
}"#;

fn reading(card: &str) -> Finished {
    Workdir::with(READER).and("card.txt", card).lslvm("run .")
}

/// As the viewer's `LLNotecard::exportStream` lays one out.
fn asset(items: &str, length: usize, rest: &str) -> String {
    format!(
        "Linden text version 2\n{{\nLLEmbeddedItems version 1\n{{\n{items}}}\nText length {length}\n{rest}"
    )
}

#[test]
fn a_notecard_in_its_asset_form_gives_its_text() {
    let plain = |length, rest| asset("count 0\n", length, rest);
    for (card, lines) in [
        (plain(8, "a=1\nb={}}\n"), "[a=1|b={}]"),
        (plain(8, "a=1\nb={}}\n").replace('\n', "\r\n"), "[a=1|b={}]"),
        (plain(2, "a\n}\n\0"), "[a|]"),
        (plain(1, "a\n}"), "[a]"),
        (plain(0, "}\n"), "[]"),
        (plain(7, "5 €\nb}\n"), "[5 €|b]"),
        (plain(5, "5 €\nb}\n"), "[5 €|b]"),
        (plain(4, "a\r\nb}\n"), "[a|b]"),
        (plain(15, "x\nText length 1}\n"), "[x|Text length 1]"),
        ("Linden text version 2 is a format".into(), "[Linden text version 2 is a format]"),
    ] {
        let run = reading(&card);
        run.prints(0, lines);
        assert!(!run.errors.contains("warning"), "{card}: {}", run.errors);
    }
}

#[test]
fn a_doubtful_notecard_is_warned_of_and_a_damaged_one_refused() {
    let edited = reading(&asset("count 0\n", 1, "longer}\n"));
    edited.prints(0, "[longer]");
    edited.says(0, "gives its text's length as 1, but all its 6 bytes are read");
    let embedding = reading(&asset("count 1\n{\next char index 0\n}\n", 1, "a}\n"));
    embedding.prints(0, "[]");
    embedding.says(0, "has items embedded in it");
    reading(&asset("count 0\n", 9, "cut")).says(2, "has no closing `}`");
    reading("Linden text version 2\n{\n").says(2, "has no `Text length` line");

    assert!(!reading(&"x".repeat(65_536)).errors.contains("warning"));
    reading(&"x".repeat(65_537))
        .says(0, "has 65,537 bytes, and a notecard in Second Life holds 65,536");
}

#[test]
fn only_a_notecards_name_may_start_with_a_dot() {
    let hidden = [
        "._.settings.txt",
        "._a.txt",
        ".#a.txt",
        ".a.txt.swp",
        ".old.lsl",
        ".gitignore",
        ".x.txt/b.txt",
    ];
    let workdir = Workdir::with(INVENTORY).and(".settings.txt", "").and(".init.NOTECARD", "");
    let run = hidden.iter().fold(workdir, |workdir, name| workdir.and(name, "x")).lslvm("run .");
    run.prints(0, ": .init, .settings, a in 1\n");
    assert!(!run.errors.contains("warning"), "{}", run.errors);
}

#[test]
fn plain_lsl_may_be_named_as_a_saved_object_is() {
    let workdir = Workdir::with(INVENTORY)
        .and("a.lslo", "the optimiser's copy")
        .and("b.lslo", on_entry("llOwnerSay(\"text\");"));
    workdir.lslvm("run b.lslo --save saved.lslo").prints(0, "b: text");
    workdir.lslvm("check b.lslo").prints(0, "b.lslo: ok");
    let run = workdir.lslvm("run .");
    run.prints(0, ": a, b in 1\n");
    run.prints(0, ": text\n");
}

#[test]
fn qavimators_and_opensims_clips_are_read() {
    let bvh = read(&path("samples/arm_raise/raise.bvh"));
    let avm = format!("{bvh}1 5 \n0 \nProperties\n2 0 0 \nScale: 1.000000\nFigure: 1\nLoopIn: 0\n");
    let workdir =
        Workdir::with(INVENTORY).and("raise.bvh", bvh).and("raise.avm", &avm).and("own.AVM", &avm);
    workdir.lslvm("run . --strict").prints(0, ": a, own, raise in 1\n");
    for line in ["anim convert raise.bvh -o b.anim", "anim convert raise.avm -o a.anim"] {
        assert_eq!(workdir.lslvm(line).status, 0);
    }
    let clip = fs::read(workdir.path("b.anim")).unwrap();
    assert_eq!(fs::read(workdir.path("a.anim")).unwrap(), clip);

    let workdir = workdir.and("assets/c.dat", clip);
    let joints = |name: &str| workdir.lslvm(&format!("anim pose {name} --time 1s --json")).json();
    assert_eq!(joints("assets/c.dat"), joints("b.anim"));
    workdir.lslvm("anim list assets").says(2, "no `.bvh` or `.anim` file");
}

#[test]
fn a_stored_file_is_read_no_further_than_it_says_and_not_past_the_limit() {
    let workdir = Workdir::with(on_entry(""));
    assert_eq!(workdir.lslvm("run a.lsl --save whole.lslw").status, 0);
    let whole = fs::read(workdir.path("whole.lslw")).unwrap();
    let claiming = [&whole[..8], &(3_u64 << 30).to_le_bytes()].concat();
    for (start, words) in [
        (&[][..], "it is not a saved world"),
        (&whole, "past its end"),
        (&claiming, "longer than 2147483648 bytes"),
    ] {
        // The file is sparse where the system allows that.
        let mut file = File::create(workdir.path("huge.lslw")).unwrap();
        file.write_all(start).and_then(|()| file.set_len(3 << 30)).unwrap();
        drop(file);
        workdir.lslvm("run huge.lslw").says(2, words);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_a_folder_is_never_opened() {
    let workdir = Workdir::with(INVENTORY).and("visit.scene", "object o .").and("gun/b.txt", "");
    let pipes = ["p.lsl", "p.txt", "p.bvh", "p.lslo", "p.scene", "gun/prim.toml"];
    let made =
        std::process::Command::new("mkfifo").args(pipes.map(|name| workdir.path(name))).status();
    assert!(made.unwrap().success());
    let run = workdir.lslvm("run .");
    run.prints(0, ": a in 2\n");
    run.says(0, "p.txt` is a pipe or a device, and is left out");
    workdir.lslvm("check .").prints(0, "a.lsl: ok");
    workdir.lslvm("test .").prints(0, "1 passed; 0 failed");
    workdir
        .and("prim.toml", "objects.P = 'p.lsl'")
        .lslvm("run .")
        .says(2, "it is a pipe or a device");
}
