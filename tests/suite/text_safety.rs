//! What a script says stays text, wherever it is shown.

use crate::support::{on_entry, read};
use crate::workdir::{Workdir, finish};

const MARKUP: &str = "</title></td><script>]]>";
/// An escape, a bell, a carriage return, an 8-bit escape, and one that reverses what follows.
const CONTROLS: [char; 5] = ['\u{1b}', '\u{7}', '\r', '\u{9b}', '\u{202e}'];

/// It puts its text wherever a script can, and then faults.
fn workdir() -> Workdir {
    let controls = CONTROLS.map(|it| format!("llChar({})", it as u32)).join(" + ");
    let body = format!(
        r#"string s = {controls} + "[6n\"\n{MARKUP}"; key owner = llGetOwner(); llOwnerSay(s);
        llSetObjectName(s); llSay(0, s); llSetText(s, ZERO_VECTOR, 1); llSetSitText(s); print(s);
        llMessageLinked(LINK_SET, 0, s, s); llDialog(owner, s, [llGetSubString(s, 0, 8)], 1);
        llLoadURL(owner, s, s); llGiveInventory(owner, s); llPlaySound(s, 1); llInstantMessage(owner, s);
        llAbs(1 / 0); /* {} */"#,
        String::from_iter(CONTROLS).replace('\r', "")
    );
    Workdir::with(on_entry(&body)).and("a.scene", "object o a.lsl\nexpect chat \"never\"")
}

#[test]
fn on_a_terminal() {
    let workdir = workdir();
    let colour = regex_lite::Regex::new("\u{1b}\\[[0-9;]*m").unwrap();
    for line in ["run a.scene", "test", "memory a.lsl", "dump ir a.lsl", "run a.lsl --json"] {
        // Without colours, escapes are stripped wherever they have come from.
        let mut command = workdir.command(line);
        command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        let run = finish(command, "");
        let all = run.out + &run.errors;
        assert!(
            all.contains("a.lsl") && !colour.replace_all(&all, "").contains(CONTROLS),
            "{line}: {all:?}"
        );
    }
}

#[test]
fn in_json() {
    let wanted = format!("{}[6n\"\n{MARKUP}", String::from_iter(CONTROLS));
    assert_eq!(workdir().lslvm("run a.lsl --json").json()[0]["text"], wanted);
}

#[test]
fn in_pages_and_junit() {
    let workdir = workdir();
    for line in [
        "run a.scene --report out.html",
        "memory a.scene --report out.html",
        "test --junit out.html",
    ] {
        workdir.lslvm(line);
        let text = read(&workdir.path("out.html"));
        assert!(
            text.contains("&lt;script&gt;") && !text.contains(MARKUP) && !text.contains(CONTROLS),
            "{line}: {text:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn in_lcov() {
    let workdir =
        Workdir::with("").and("box/x\nDA:9,9\n.lsl", on_entry("")).and("a.scene", "object o box");
    workdir.lslvm("test --coverage out.info").prints(0, "1 passed");
    assert_eq!(
        read(&workdir.path("out.info")),
        "TN:\nSF:box/x?DA:9,9?.lsl\nDA:1,1\nLF:1\nLH:1\nend_of_record\n"
    );
}
