//! `lslvm test`: finding scenes, and its reports.

use std::collections::BTreeSet;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::support::{on_entry, read};
use crate::transcript::Transcript;
use crate::workdir::{BACKENDS, EVERY_BACKEND, Workdir};

const SCRIPT: &str = "twice(integer n) {
    while (n--)
        llOwnerSay(\"<&\\\">\" + llChar(27) + llChar(0xFFFF));
}
default {
    state_entry() {
        twice(2);
    }
    timer() {
        twice(0);
    }
}";

fn suite() -> Workdir {
    Workdir::with(SCRIPT)
        .and("good.scene", "object o a.lsl\nexpect owner_say \"*\"")
        .and("deep/bad.scene", "object o ../a.lsl\nexpect chat \"]]>\"")
        .and(".hidden/never.scene", "nonsense")
}

#[test]
fn it_finds_the_scenes_and_sums_them_up() {
    let run = suite().lslvm("test --backend interp");
    run.prints(1, "running 2 tests\n");
    run.prints(1, "bad.scene ... FAILED\n");
    run.prints(1, "good.scene ... ok\n");
    run.prints(1, "test result: FAILED. 1 passed; 1 failed");
    assert!(!run.out.contains('\u{1b}'));

    let lines = suite().lslvm(&format!("test good.scene --json --backend {EVERY_BACKEND}")).json();
    let verdicts: Vec<_> =
        lines.iter().map(|it| (it["backend"].as_str().unwrap(), it["ok"] == true)).collect();
    assert_eq!(verdicts, BACKENDS.iter().map(|&backend| (backend, true)).collect::<Vec<_>>());
    assert_eq!(suite().lslvm("test good.scene --json").json()[0]["backend"], "auto");
}

#[test]
fn the_whole_of_each_report() {
    let workdir = suite().and("unreadable.scene", "nonsense");
    let mut transcript = Transcript::of_lines(
        &workdir,
        &[
            "test --backend interp --junit out.xml --coverage out.info",
            "test --backend interp --json",
        ],
    );
    transcript.add_file(&workdir, "out.xml");
    transcript.add_file(&workdir, "out.info");
    insta::assert_snapshot!("reports", transcript);
}

#[test]
fn finding_nothing_to_test_is_no_success() {
    Workdir::with("").lslvm("test").says(2, "no `.scene` file is under `.`");
    Workdir::with("").lslvm("test gone").says(2, "cannot read `gone`");
    suite().lslvm("test --junit gone/report.xml").says(2, "cannot write `gone/report.xml`");
}

#[test]
fn junit_is_well_formed_whatever_a_script_says() {
    let workdir = suite();
    workdir.lslvm("test --junit out.xml");
    let text = read(&workdir.path("out.xml"));
    let (mut reader, mut tags) = (Reader::from_str(&text), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => tags.push(format!("{:?}", tag.name())),
            Event::Eof => break,
            _ => {}
        }
    }
    let wanted = ["testsuites", "testsuite", "testcase", "failure", "testcase"];
    assert!(
        tags.len() == 5 && tags.iter().zip(wanted).all(|(tag, name)| tag.contains(name)),
        "{tags:?}"
    );
    assert!(
        text.contains(r#"tests="2" failures="1" errors="0""#)
            && !text.contains(['\u{1b}', '\u{ffff}'])
    );
}

#[test]
fn coverage_counts_each_line_over_all_scenes() {
    for backend in BACKENDS {
        let workdir = suite();
        workdir.lslvm(&format!("test --coverage out.info --backend {backend}"));
        let wanted = "TN:\nSF:a.lsl\nDA:1,2\nDA:2,2\nDA:3,4\nDA:6,2\nDA:7,2\nDA:9,0\nDA:10,0\nLF:7\nLH:5\nend_of_record\n";
        assert_eq!(read(&workdir.path("out.info")), wanted);
    }
}

#[test]
fn counting_lines_changes_neither_time_nor_memory() {
    let body = "list l; integer i; for (; i < 30000; ++i) l = [i]; llOwnerSay((string)[llGetTime(), llGetFreeMemory()]);";
    let workdir = Workdir::with(on_entry(body));
    let said = workdir.lslvm("run a.lsl --json").json()[0]["text"].to_string();
    let workdir = workdir.and("a.scene", format!("object o a.lsl\nexpect owner_say {said}"));
    workdir.lslvm("test --coverage out.info").prints(0, "1 passed");
}

#[test]
fn shuffling_exposes_a_race_and_repeats_from_its_seed() {
    let workdir = Workdir::with("")
        .and("box/first.lsl", on_entry("llLinksetDataWrite(\"k\", \"set\");"))
        .and("box/second.lsl", on_entry("llOwnerSay(llLinksetDataRead(\"k\"));"))
        .and("race.scene", "object box box\nexpect owner_say \"set\"");
    let statuses = |options: &str| -> Vec<_> {
        (0..12)
            .map(|seed| {
                workdir.lslvm(&format!("test --backend interp --seed {seed}{options}")).status
            })
            .collect()
    };
    assert_eq!(statuses(""), [0; 12]);
    let shuffled = statuses(" --shuffle");
    assert_eq!(shuffled, statuses(" --shuffle"));
    assert_eq!(BTreeSet::from_iter(shuffled), BTreeSet::from([0, 1]));
}

#[test]
fn a_scene_that_no_played_scene_reaches_is_played() {
    let good = || Workdir::with("").and("good.scene", "wait 1s");
    good().and("a.scene", "include a.scene").lslvm("test").prints(2, "would include itself");
    let circle = good().and("a.scene", "include b.scene").and("b.scene", "include a.scene");
    circle.lslvm("test").prints(2, "1 passed; 1 failed");
    let unreached = good()
        .and("z.scene", "repeat 0\ninclude b.scene\nend")
        .and("b.scene", "avatar ann\ninclude a.scene")
        .and("a.scene", "expect ann sitting");
    let run = unreached.lslvm("test");
    run.prints(1, "b.scene ... FAILED");
    run.prints(1, "2 passed; 1 failed");
}
