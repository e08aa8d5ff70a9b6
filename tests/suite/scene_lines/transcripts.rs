//! `expect transcript`, and `--bless`.

use std::fs;

use super::*;
use crate::support::read;

const VISIT: &str = "bob touches box\nsend box 2 \"two\\nlines\" bob\nwait 2s\n";

const TRANSCRIPT: &str = r#"# lslvm transcript
owner_say "ready" from box.a
dialog "Pick 1 of 2" from box.a avatar "bob" buttons ["Yes", "No"] channel -77
link_message "two\nlines" from box.a link -4 number 9 key "${bob}"
"#;

fn scene(last: &str) -> Workdir {
    stage().and("a.scene", [STAGE, VISIT, last].concat())
}

#[test]
fn a_transcript_holds_however_it_is_saved() {
    let lines = format!("{VISIT}expect transcript \"t.txt\"");
    holds_in(|| stage().and("t.txt", TRANSCRIPT), &lines);
    let from_windows = format!("\u{FEFF}{}# a note\r\n\r\n", TRANSCRIPT.replace('\n', " \r\n"));
    play_in(stage().and("t.txt", from_windows), &lines, "--seed 5").prints(0, "1 passed");
    let calls = "call \"llOwnerSay(\\\"ready\\\")\" from box.a\nowner_say \"ready\" from box.a";
    let quiet = "default { state_entry() { llOwnerSay(\"ready\"); } }";
    holds_in(
        || Workdir::with(quiet).and("t.txt", calls),
        "expect transcript t.txt of call, owner_say",
    );
}

#[test]
fn a_difference_is_shown_and_blessing_ends_it() {
    let workdir = scene("expect transcript \"kept/t.txt\"");
    workdir.lslvm("test").prints(1, "there is no transcript");
    workdir.lslvm("test --bless").prints(0, "1 passed");
    assert_eq!(read(&workdir.path("kept/t.txt")), TRANSCRIPT);

    let workdir = workdir.and("a.lsl", SCRIPT.replace("\"ready\"", "\"set\""));
    let run = workdir.lslvm("test");
    run.prints(1, "- owner_say \"ready\" from box.a\n");
    run.prints(1, "+ owner_say \"set\" from box.a\n");
    assert_eq!(read(&workdir.path("kept/t.txt")), TRANSCRIPT);
    workdir.lslvm("test --bless").prints(0, "1 passed");
    workdir.lslvm("test").prints(0, "1 passed");
    is_mistake("expect transcript t.txt of chat, dialogs", "did you mean `dialog`?");
}

#[test]
fn blessing_replaces_no_source() {
    for name in ["a.lsl", "a.scene", "card.txt", "lslvm.toml", "picture.png"] {
        let workdir = scene(&format!("put box card.txt\nexpect transcript {name}"));
        let workdir = workdir
            .and("card.txt", "text")
            .and("lslvm.toml", "seed = 0")
            .and("picture.png", b"\x89PNG\0\0\0\x0d\x01");
        let before = fs::read(workdir.path(name)).unwrap();
        workdir.lslvm("test --bless").prints(2, "will not write");
        assert_eq!(fs::read(workdir.path(name)).unwrap(), before);
    }
}

#[test]
fn what_is_too_long_to_keep_is_refused_and_not_passed() {
    let flood = "default { state_entry() { string s = \"x\"; integer n; while (++n < 15) s += s;
        while (++n < 4300) llMessageLinked(LINK_THIS, 0, s, \"\"); } }";
    let workdir = Workdir::with(flood).and("t.txt", "");
    play_in(workdir, "wait 10m\nexpect transcript t.txt of chat", "").prints(1, "no longer kept");
}

#[test]
fn blessing_replaces_only_a_transcript() {
    let bless = |name: &str, old: &[u8]| {
        let workdir = scene(&format!("expect transcript {name}")).and(name, old);
        (workdir.lslvm("test --bless").status, fs::read(workdir.path(name)).unwrap())
    };
    for name in ["README.md", "Makefile", "unused.txt", ".settings"] {
        assert_eq!(bless(name, b"# Notes\n"), (2, b"# Notes\n".into()), "{name}");
    }
    let resaved = "\u{FEFF}\r\n# lslvm transcript\r\nold\r\n";
    let wide = Vec::from_iter(resaved.encode_utf16().flat_map(u16::to_le_bytes));
    let earlier: [(_, &[u8]); 4] =
        [("t.transcript", b"old"), ("t.txt", b""), ("t.txt", resaved.as_bytes()), ("t", &wide)];
    for (name, old) in earlier {
        assert_eq!(bless(name, old), (0, TRANSCRIPT.into()), "{name}");
    }
}

#[test]
fn two_tests_cannot_bless_one_transcript_differently() {
    let tests = |path: &str| {
        let test = format!("${{w}} touches box\nexpect transcript \"{path}\" of dialog");
        scene(&format!("for w in ann, bob\ntest \"by ${{w}}\"\n{test}\nend\nend"))
    };
    let shared = tests("t.transcript");
    // The second time, one of the two finds its own lines there.
    for _ in 0..2 {
        let run = shared.lslvm("test a.scene --bless");
        run.prints(2, "`a.scene: by ann` at line 10 and `a.scene: by bob` at line 10 write");
    }
    let apart = tests("${w}-${box}.transcript");
    apart.lslvm(&format!("test --bless --backend {EVERY_BACKEND}")).prints(0, "0 failed");
    assert!(apart.path("ann-box.transcript").exists() && apart.path("bob-box.transcript").exists());
    apart.lslvm("test").prints(0, "2 passed");
}

#[test]
#[cfg(feature = "jit")]
fn two_back_ends_cannot_bless_one_transcript_differently() {
    let script = "default { state_entry() { llOwnerSay((string)llGetMemoryLimit()); } }";
    let run = play_in(Workdir::with(script), "expect transcript t", "--bless --backend both");
    run.prints(2, "`a.scene (interp)` at line 4 and `a.scene (jit)` at line 4");
}
