//! No output replaces a source, and none is left half written.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::{on_entry, path, read};
use crate::workdir::Workdir;

/// Each way to name an output, with `@` in its place.
const WRITERS: &[&str] = &[
    "test a.scene --junit @",
    "test a.scene --coverage @",
    "run a.scene --report @",
    "run a.scene --save @",
    "memory a.scene --report @",
    #[cfg(feature = "jit")]
    "bench a.lsl --runs 1 --report @",
    "build a.lsl -o @",
    "anim convert raise.bvh -o @",
];

fn project() -> Workdir {
    let workdir =
        Workdir::with(format!("#include \"words.def\"\n{}", on_entry("llOwnerSay(HELLO);")))
            .and("words.def", "#define HELLO \"working\"")
            .and("a.scene", "object a a.lsl\nobject box box\nobject bare bare")
            .and("b.scene", "object a a.lsl")
            .and("bare", on_entry(""))
            .and("box/prim.toml", "objects.Ball = '../ball'")
            .and("ball", on_entry(""))
            .and("raise.bvh", read(&path("samples/arm_raise/raise.bvh")));
    assert_eq!(workdir.lslvm("anim convert raise.bvh -o box/g.anim").status, 0);
    workdir
}

fn contents(workdir: &Workdir) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = WalkDir::new(workdir.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

/// The command must end with status 2, having done nothing.
#[track_caller]
fn assert_refused(workdir: &Workdir, line: &str, words: &str) {
    let before = contents(workdir);
    let run = workdir.lslvm(line);
    run.says(2, words);
    assert_eq!((line, &*run.out), (line, ""));
    assert!(contents(workdir) == before, "{line} changed a file");
}

#[test]
fn a_source_is_refused_by_its_kind() {
    let sources = [
        "x.LSL",
        "x.lslp",
        "x.lslh",
        "x.lslo",
        "x.scene",
        "x.txt",
        "x.notecard",
        "x.bvh",
        "x.avm",
        "Prim.toml",
    ];
    let workdir = sources.iter().fold(project(), |workdir, name| workdir.and(name, "precious"));
    for writer in WRITERS {
        for name in sources.iter().chain(&["new.lsl"]) {
            assert_refused(&workdir, &writer.replace('@', name), &format!("`{name}`"));
        }
    }
    assert_refused(&workdir, "test --junit a.scene b.scene", "it is named as a scene");
}

#[test]
fn a_file_that_the_run_reads_is_refused_whatever_its_name() {
    let workdir = project();
    assert_eq!(
        workdir.lslvm("run a.lsl --save w.lslw").status + workdir.lslvm("build a.lsl").status,
        0
    );
    for line in [
        "run bare --report bare",
        "run a.lsl --report ./box/../words.def",
        "test . --junit words.def",
        "test a.scene --coverage bare",
        "memory a.scene --report ball",
        "run a.scene --report box/g.anim",
        "run w.lslw --report w.lslw",
        "build a.lslc --strip",
        "anim convert box/g.anim -o box/g.anim",
    ] {
        assert_refused(&workdir, line, "this run reads it");
    }
}

#[test]
fn a_read_only_file_or_a_folder_is_refused() {
    for (writer, name) in WRITERS
        .iter()
        .map(|&writer| (writer, "locked"))
        .chain([("run a.lsl --record @", "a.png"), ("anim render raise.bvh -o @", "a.gif")])
    {
        let workdir = project().and(name, "");
        let mut permissions = workdir.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(workdir.path(name), permissions).unwrap();
        assert_refused(&workdir, &writer.replace('@', name), "it is read-only");
    }
    assert_refused(&project(), "test a.scene --junit box", "it is a folder");
    assert_refused(&project(), "run a.lsl --report new/", "it is a folder");
}

#[test]
fn two_outputs_cannot_share_a_file() {
    for line in
        ["test a.scene --junit out --coverage box/../out", "run a.lsl --save out --report out"]
    {
        assert_refused(&project(), line, "it is named for two outputs");
    }
}

#[test]
fn other_names_can_be_written_again_and_again() {
    for (writer, name) in
        WRITERS.iter().flat_map(|writer| ["out", "out.dat"].map(|name| (writer, name))).chain([
            (&"test a.scene --coverage @", "coverage.txt"),
            (&"run a.scene --report @", "box/page.txt"),
            (&"run box --for 100ms --record @", "box/photo.png"),
        ])
    {
        let workdir = project();
        for _ in 0..2 {
            let run = workdir.lslvm(&writer.replace('@', name));
            assert_eq!(run.status, 0, "{writer} {name}: {}", run.errors);
            assert!(workdir.path(name).metadata().unwrap().len() > 0);
        }
    }
}

#[test]
fn a_resumed_world_can_be_saved_in_its_place() {
    let workdir = Workdir::with(
        "integer n; default { state_entry() { llSetTimerEvent(1); } timer() { llOwnerSay((string)(++n)); } }",
    );
    workdir.lslvm("run a.lsl --for 1500ms --save w.lslw").prints(0, "a: 1\n");
    workdir.lslvm("run w.lslw --for 1s --save w.lslw").prints(0, "a: 2\n");
    workdir.lslvm("run w.lslw --for 1s").prints(0, "a: 3\n");
}

#[test]
fn a_scenes_save_line_spares_a_script() {
    let workdir = Workdir::with(on_entry(""))
        .and("a.lslo", "optimised")
        .and("a.scene", "object a a.lsl\nsave a a.lslo");
    workdir.lslvm("run a.scene").says(2, "it is named as a script");
    assert_eq!(read(&workdir.path("a.lslo")), "optimised");
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::symlink;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_link_counts_as_what_it_leads_to_and_stays_a_link() {
        let workdir = project();
        symlink("a.lsl", workdir.path("trap.xml")).unwrap();
        assert_refused(&workdir, "test b.scene --junit trap.xml", "it is named as a script");
        symlink("box/real.xml", workdir.path("out.xml")).unwrap();
        assert_eq!(workdir.lslvm("test b.scene --junit out.xml").status, 0);
        assert!(
            workdir.path("out.xml").is_symlink()
                && read(&workdir.path("box/real.xml")).starts_with("<?xml")
        );
    }

    #[test]
    fn pipes_go_on_working() {
        let workdir = project().and("old.html", "something");
        workdir.lslvm("test b.scene --junit /dev/stdout").prints(0, "<testsuites");
        workdir
            .typing("run /dev/stdin --report old.html", &on_entry("llOwnerSay(\"piped\");"))
            .prints(0, "piped");
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_file() {
        for writer in WRITERS.iter().chain(&["run a.lsl --for 100ms --record @.png"]) {
            let (workdir, line) = (project(), writer.replace('@', "out"));
            assert_eq!(workdir.lslvm(&line).status, 0);
            let before = contents(&workdir);
            // No file may grow at all, which is how a full disk behaves.
            let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}");
            let mut command = Command::new("sh");
            command
                .args(["-c", &script, env!("CARGO_BIN_EXE_lslvm")])
                .current_dir(workdir.path(""));
            crate::workdir::finish(command, "").says(2, "cannot write `out");
            assert!(contents(&workdir) == before, "{line} changed a file");
        }
    }

    #[test]
    fn an_interrupted_run_leaves_nothing_behind() {
        let workdir = project().and("out.html", "<!DOCTYPE html>");
        let before = contents(&workdir);
        let mut command =
            workdir.command("run a.lsl -i --report out.html --save w.lslw --record a.gif");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _input = child.stdin.take();
        // Its first line shows that it has checked its outputs, and is running.
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().signal(), Some(2));
        assert!(contents(&workdir) == before);
    }
}
