//! Files give the same result however an editor has saved them, and whatever lies beside them.

use serde_json::Value;

use crate::support::{on_entry, path, read};
use crate::workdir::{Workdir, finish};

type Resave = fn(&str) -> Vec<u8>;

const WAYS: [(&str, Resave); 8] = [
    ("with a mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("mixed line ends", |text| text.replacen('\n', "\r\n", 3).into()),
    ("UTF-16LE", |text| {
        utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)
    }),
    ("UTF-16BE", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
    ("UTF-16LE with no mark", |text| utf16(text, u16::to_le_bytes)),
    ("Windows-1252", |text| {
        text.chars().map(|it| if it == '€' { 0x80 } else { it as u8 }).collect()
    }),
];

const SCRIPT: &str = r#"#include "words.lslh"
default {
    attach(key wearer) {
        llOwnerSay(llGetObjectName() + WORDS + "é
€");
        llGetNotecardLine("card", 1);
        llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION);
    }
    dataserver(key query, string line) { llOwnerSay(line); }
    run_time_permissions(integer granted) { llStartAnimation("raise"); }
}
"#;

const SCENE: &str = r#"avatar ann "Zoë €"
object band ./band worn by ann
expect owner_say "Cafe ñé\n€"
expect owner_say "5 €"
expect ann joint mShoulderLeft rotation is <30, 0, 0>
"#;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn files() -> [(&'static str, String); 6] {
    [
        ("visit.scene", SCENE.into()),
        ("band/main.lsl", SCRIPT.into()),
        ("band/words.lslh", "#define WORDS \\\n\" ñ\"\n".into()),
        ("band/card.txt", "Price\n5 €\n".into()),
        ("band/prim.toml", "name = \"Cafe\" # é\n[items.raise]\nease_in = 0\n".into()),
        ("band/raise.bvh", read(&path("samples/arm_raise/raise.bvh"))),
    ]
}

fn workdir(change: impl Fn(&str, &str) -> (String, Vec<u8>)) -> Workdir {
    files()
        .iter()
        .map(|(name, text)| change(name, text))
        .fold(Workdir::with(""), |workdir, (name, bytes)| workdir.and(&name, bytes))
}

fn clean() -> Workdir {
    workdir(|name, text| (name.into(), text.into()))
}

/// Without the scene's own lines, whose numbers may have moved.
fn happenings(workdir: &Workdir, scene: &str, warns: bool) -> Vec<Value> {
    let run = workdir.lslvm(&format!("run {scene} --json --strict --backend interp"));
    assert_eq!((run.status, run.errors.contains("warning")), (0, warns), "{}", run.errors);
    run.json().into_iter().filter(|it| it["kind"] != "action").collect()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let wanted = happenings(&clean(), "visit.scene", false);
    for (way, resave) in WAYS {
        for (name, text) in files() {
            let is_guess = way == "Windows-1252" && !text.is_ascii();
            assert_eq!(
                happenings(&clean().and(name, resave(&text)), "visit.scene", is_guess),
                wanted,
                "{name}, {way}"
            );
        }
    }
}

/// The preprocessor rewrites a string's line ends, so this one does without it.
#[test]
fn a_plain_script_reads_the_same_however_it_was_saved() {
    let text = on_entry("\n llOwnerSay(\"é\n€\");\n");
    for (way, resave) in WAYS {
        assert_eq!(
            Workdir::with(resave(&text)).lslvm("run a.lsl --json").json()[0]["text"],
            "é\n€",
            "{way}"
        );
    }
}

#[test]
fn letter_case_blank_lines_and_litter_change_nothing() {
    let wanted = happenings(&clean(), "visit.scene", false);
    let shouted = workdir(|name, text| {
        let (stem, extension) = name.split_once('.').unwrap();
        (format!("{stem}.{}", extension.to_uppercase()), text.into())
    });
    assert_eq!(happenings(&shouted, "visit.SCENE", false), wanted);

    let spaced = workdir(|name, text| match name {
        "band/main.lsl" | "band/words.lslh" => (name.into(), format!("\n\n{text} \t\n\n").into()),
        "band/card.txt" => (name.into(), text.into()),
        _ => (name.into(), format!("\n{}", text.replace('\n', " \t\n\n")).into()),
    });
    assert_eq!(happenings(&spaced, "visit.scene", false), wanted);

    let litter = [
        ".DS_Store",
        "._main.lsl",
        "Thumbs.db",
        "desktop.ini",
        "main.lsl~",
        "main.lsl.bak",
        "#main.lsl#",
        "~$card.txt",
        "__MACOSX/main.lsl",
    ];
    let littered = litter
        .iter()
        .fold(clean(), |workdir, name| workdir.and(&format!("band/{name}"), "\0litter"));
    assert_eq!(happenings(&littered, "visit.scene", false), wanted);
}

#[cfg(unix)]
#[test]
fn a_script_may_come_through_a_pipe() {
    Workdir::with("")
        .typing("run /dev/stdin", &on_entry("llOwnerSay(\"piped\");"))
        .prints(0, "piped");
}

#[test]
fn a_script_on_the_command_line_may_have_any_name() {
    for name in ["door.LSL", "door.lslp", "door.txt", "door", "My scripts (old)/[v1.2] door.lsl"] {
        let workdir = Workdir::with("").and(name, on_entry("llOwnerSay(\"open\");"));
        for (verb, words) in [("run", "open"), ("check", ": ok")] {
            let mut command = workdir.command(verb);
            command.arg(name);
            finish(command, "").prints(0, words);
        }
    }
}
