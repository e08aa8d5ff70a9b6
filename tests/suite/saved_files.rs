//! Compiled scripts, saved objects and saved worlds, from the command line.

use std::fs;

use lslvm::{Budget, Engine, Reply, Status, Value};
use serde_json::{Value as Json, json};

use crate::exercise::PUBLIC_BACKENDS;
use crate::support::{path, read};
use crate::transcript::Transcript;
use crate::workdir::{BACKENDS, Workdir, command, finish};

const DIVIDER: &str = "integer half(integer n) {\n    return 2 / n;\n}\ndefault { state_entry() { llOwnerSay((string)half(1)); half(0); } }";

/// Each turn of the loop takes a second, in a call.
const COUNTER: &str = r#"list seen; nap() { llSleep(1); }
default { state_entry() { integer n; while (TRUE) { seen += llFrand(9); llOwnerSay((string)(++n) + " " + llList2CSV(seen)); nap(); } } }"#;

fn of_kind(lines: Vec<Json>, kind: &str) -> Vec<Json> {
    lines.into_iter().filter(|line| line["kind"] == kind).collect()
}

#[test]
fn a_compiled_script_runs_without_its_source() {
    let workdir = Workdir::with(DIVIDER);
    let wanted = workdir.lslvm("run a.lsl --json --memory lso").out;
    workdir.lslvm("build a.lsl").prints(0, "a.lslc");
    workdir.lslvm("build a.lsl --strip -o bare.lslc").prints(0, "bare.lslc");
    fs::remove_file(workdir.path("a.lsl")).unwrap();
    for backend in BACKENDS {
        assert_eq!(
            workdir.lslvm(&format!("run a.lslc --json --memory lso --backend {backend}")).out,
            wanted
        );
    }
    workdir.lslvm("run a.lslc").says(1, "a.lsl:2:14");
    let fault = &of_kind(workdir.lslvm("run bare.lslc --json").json(), "fault")[0];
    assert_eq!(
        [&fault["file"], &fault["line"], &fault["stack"]],
        [&json!("bare.lslc"), &Json::Null, &json!(["half", "state_entry"])]
    );
    workdir.lslvm("check a.lslc").prints(0, "ok");
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let workdir =
        Workdir::with(DIVIDER).and("broken.lsl", "default {").and("broken.lslc", "earlier");
    workdir.lslvm("build a.lsl -o a.lsl").says(2, "not the place for a compiled script");
    workdir.lslvm("run a.lsl --save a.lsl").says(2, "not the place for a saved world");
    workdir.lslvm("run a.lsl --save nowhere/a.lslw").says(2, "cannot write");
    workdir.lslvm("build broken.lsl").says(1, "error");
    assert_eq!(
        [read(&workdir.path("a.lsl")), read(&workdir.path("broken.lslc"))],
        [DIVIDER, "earlier"]
    );
}

#[test]
fn a_source_hides_what_was_built_beside_it() {
    let workdir = Workdir::with("").and("box/a.lsl", COUNTER);
    workdir.lslvm("build box/a.lsl").prints(0, "a.lslc");
    let scripts = || of_kind(workdir.lslvm("run box --json --for 1s").json(), "memory").len();
    assert_eq!(scripts(), 1);
    fs::remove_file(workdir.path("box/a.lsl")).unwrap();
    assert_eq!(scripts(), 1);
}

#[test]
fn a_world_and_an_object_go_on_where_they_were() {
    let workdir = Workdir::with(COUNTER);
    let run = |line: &str| workdir.lslvm(&format!("run {line} --json")).json();
    let whole = run("a.lsl --memory lso --seed 5 --for 5500ms");
    let (said, memory) = (of_kind(whole.clone(), "owner_say"), of_kind(whole, "memory"));
    run("a.lsl --memory lso --seed 5 --for 2500ms --save a.lslw");
    run("a.lsl --memory lso --seed 5 --for 2500ms --save a.lslo");
    fs::remove_file(workdir.path("a.lsl")).unwrap();
    let texts = |lines: &[Json]| Vec::from_iter(lines.iter().map(|line| line["text"].clone()));
    for backend in BACKENDS {
        let rest = run(&format!("a.lslw --for 3s --backend {backend}"));
        assert_eq!(
            (&of_kind(rest.clone(), "owner_say")[..], of_kind(rest, "memory")),
            (&said[3..], memory.clone())
        );
        let rest = of_kind(run(&format!("a.lslo --for 3s --backend {backend}")), "owner_say");
        assert_eq!(texts(&rest), texts(&said[3..]));
    }
    workdir.lslvm("run a.lslw --memory mono --for 1s").says(0, "keeps its memory profiles");
}

#[test]
fn a_scene_saves_an_object_and_places_copies_of_it() {
    let scene = "object a a.lsl\nwait 1500ms\nsave a a.lslo\nobject b a.lslo\nobject c a.lslo\n\
        expect owner_say \"3 *\" from b\nexpect owner_say \"3 *\" from c";
    Workdir::with(COUNTER).and("a.scene", scene).lslvm("test a.scene").prints(0, "1 passed");
}

#[test]
fn a_resumed_world_knows_its_names() {
    let workdir = Workdir::with(read(&path("samples/ferry/ferry.lsl")));
    let saved = workdir.typing(
        "run -i --save a.lslw",
        "avatar ann\nobject ferry a.lsl\nann sits on ferry\nferry crosses to \"Island\"\n",
    );
    saved.says(0, "ended");
    workdir
        .typing("run a.lslw -i", "ferry crosses to \"Sandbox\"\nexpect ann sitting\n")
        .prints(0, "ann Resident reaches Sandbox");
}

#[test]
fn a_crossing_that_is_refused_loses_nothing() {
    let lines = "object a a.lsl\nobject b a.lsl in \"Island\"\npool region 70000\na crosses to \"Island\"\nexpect no owner_say \"*\" from a for 0s\n\
        a crosses to \"Sandbox\"\nowner touches b\nexpect owner_say \"9 *\" from a";
    let run = Workdir::with(COUNTER).typing("run -i", lines);
    for words in
        ["not enough script memory", "it is in Sandbox already", "b is in Island, not in Sandbox"]
    {
        run.says(1, words);
    }
    run.prints(1, "a: 9 ");
}

#[test]
fn a_file_that_is_not_whole_is_refused() {
    let workdir = Workdir::with(COUNTER);
    for line in
        ["build a.lsl", "run a.lsl --for 1s --save a.lslw", "run a.lsl --for 1s --save a.lslo"]
    {
        assert_eq!(workdir.lslvm(line).status, 0);
    }
    workdir.lslvm("check a.lslw").says(2, "it is a saved world, not a compiled script");
    let mut transcript = Transcript::default();
    for ending in ["lslc", "lslw", "lslo"] {
        let (whole, name) =
            (fs::read(workdir.path(&format!("a.{ending}"))).unwrap(), format!("b.{ending}"));
        let changed = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
        for (bytes, words) in [
            (Vec::new(), "truncated"),
            (whole[..6].into(), "truncated"),
            (whole[..whole.len() - 1].into(), "truncated"),
            ([&whole[..], b"\n"].concat(), "past its end"),
            (changed(40, !whole[40]), "its checksum is wrong"),
            (changed(4, 3), "a newer lslvm wrote it"),
            (COUNTER.into(), "it is not a"),
        ] {
            // Optimisers give plain LSL this extension.
            if ending == "lslo" && bytes == COUNTER.as_bytes() {
                continue;
            }
            fs::write(workdir.path(&name), bytes).unwrap();
            let run = workdir.lslvm(&format!("run {name}"));
            run.says(2, words);
            // The lengths of the files are no part of what is checked.
            let length = (whole.len() - 1).to_string();
            transcript.add_part(&name, &run, &run.errors.replace(&length, "[length]"));
        }
    }
    insta::assert_snapshot!("refusals", transcript);
}

#[test]
fn every_scene_goes_the_same_when_reloaded_after_each_line() {
    let scenes = ["samples", "tests/scenes"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(path(folder)));
    let scenes = scenes
        .map(|entry| entry.unwrap().into_path())
        .filter(|it| it.extension().is_some_and(|end| end == "scene"));
    // The floods would take a debug build minutes.
    for scene in scenes.filter(|it| !it.ends_with("neighbours.scene")) {
        let run = |options: &str| {
            let mut command = command(&path(""), &format!("run --json --memory mono{options}"));
            command.arg(&scene);
            finish(command, "")
        };
        let (plain, reloaded) = (run(""), run(" --reload --backend interp"));
        assert!(
            plain.status == 0 && reloaded.status == 0,
            "{scene:?}: {}{}",
            plain.errors,
            reloaded.errors
        );
        let difference = plain.out.lines().zip(reloaded.out.lines()).find(|(a, b)| a != b);
        assert_eq!((difference, plain.out.len()), (None, reloaded.out.len()), "{scene:?}");
    }
}

/// `tests/formats/README.md` says how each was made.
#[test]
fn the_files_of_version_1_open() {
    let folder = path("tests/formats/1");
    for backend in BACKENDS {
        let run = |line: &str, input: &str| {
            finish(command(&folder, &format!("run {line} --backend {backend}")), input)
        };
        run("counter.lslc --for 2s", "")
            .prints(0, "1.00s counter: 2 of [0.500000, a, <1.000000, 2.000000, 3.000000>]");
        run("counter.lslo --for 2s", "").prints(0, "counter: 4 of [0.500000, a,");
        let world = run("world.lslw -i", &read(&folder.join("afterwards.scene")));
        world.says(0, "ended");
        assert!(!world.errors.contains("error"), "{}", world.errors);
    }
    for &backend in PUBLIC_BACKENDS {
        let mut instance = Engine::new()
            .restore_instance(&fs::read(folder.join("counter.lsli")).unwrap(), backend)
            .unwrap();
        let mut said = Vec::new();
        let mut host = |_: &str, arguments: &[Value]| {
            said.push(arguments[0].to_string());
            Reply::Nothing
        };
        while instance.run(&mut host, 1000) != Status::Idle {}
        assert!(
            said[0].starts_with("4 of [0.500000, a,") && said.ends_with(&["touched 7".into()]),
            "{said:?}"
        );
        assert_eq!(instance.budget(), Budget::LSO);
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Workdir::with("").lslvm(&format!("completions {shell}")).prints(0, "memory-limit");
    }
}

#[cfg(not(feature = "jit"))]
#[test]
fn without_the_jit_the_interpreter_stands_in() {
    let workdir = Workdir::with(COUNTER);
    workdir.lslvm("run a.lsl --for 1s --save a.lslw").says(0, "under mono");
    workdir.lslvm("run a.lsl --for 1s --backend interp").says(0, "under lso");
    for file in ["a.lsl", "a.lslw"] {
        workdir
            .lslvm(&format!("run {file} --backend jit"))
            .says(2, "built without the `jit` feature");
    }
}
