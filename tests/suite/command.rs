//! The `lslvm` command, as its users see it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{on_entry, path, read, scripts_in};
use crate::workdir::{BACKENDS, Workdir};

#[test]
fn every_sample_runs_to_its_end() {
    for sample in scripts_in("samples") {
        let workdir = Workdir::with(read(&sample));
        for backend in BACKENDS {
            let run =
                workdir.lslvm(&format!("run a.lsl --strict --memory mono --backend {backend}"));
            run.says(0, "nothing more can happen");
            assert!(!run.out.is_empty(), "{sample:?}");
        }
    }
}

#[test]
fn the_readme_shows_what_its_first_sample_prints() {
    let readme = read(&path("README.md"));
    let workdir = Workdir::with(read(&path("samples/traffic_light.lsl")));
    let printed = workdir.lslvm("run a.lsl").out.replace("s a ", "s traffic_light ");
    assert!(
        readme.contains(&printed.split_inclusive('\n').take(3).collect::<String>()),
        "{printed}"
    );
}

#[test]
fn run_writes_each_happening_and_then_the_memory() {
    let workdir = Workdir::with(on_entry(
        r#"llOwnerSay("a\n" + llChar(127)); llShout(3, "b"); llInstantMessage(llGetOwner(), "c"); print(1);"#,
    ));
    let mut lines = workdir.lslvm("run a.lsl --json --backend interp").json();
    for line in lines.iter_mut().map(|line| line.as_object_mut().unwrap()) {
        assert_eq!(["object", "script", "prim"].map(|field| line.remove(field).unwrap()), ["a"; 3]);
    }
    let memory = lines.pop().unwrap();
    let expected = [
        json!({"t": 0.0, "kind": "owner_say", "text": "a\n\u{7f}"}),
        json!({"t": 0.0, "kind": "chat", "channel": 3, "range": "shout", "text": "b"}),
        json!({"t": 0.0, "kind": "instant_message", "avatar": "owner", "text": "c"}),
        json!({"t": 2.0, "kind": "print", "text": "1"}),
    ];
    assert_eq!(lines, expected);
    let fields = ["kind", "stack", "heap", "limit"].map(|field| memory[field].clone());
    assert_eq!(Value::from_iter(fields), json!(["memory", 0, 7, 16_384]));
    assert!(memory["peak"].as_u64() > memory["code"].as_u64());
}

#[test]
fn a_fault_has_its_place_and_its_calls() {
    let workdir = Workdir::with(format!("f(integer n) {{\n n = 1 / n;\n}}\n{}", on_entry("f(0);")));
    let fault = &workdir.lslvm("run a.lsl --json").json()[0];
    let fields = ["kind", "error", "file", "line", "stack"].map(|field| fault[field].clone());
    assert_eq!(
        Value::from_iter(fields),
        json!(["fault", "Math Error", "a.lsl", 2, ["f", "state_entry"]])
    );
    for words in ["Math Error in `a`", "a.lsl:2:8", "n = 1 / n;", "called from state_entry, line 4"]
    {
        workdir.lslvm("run a.lsl").says(1, words);
    }
}

#[test]
fn the_options_choose_the_budget() {
    let workdir = Workdir::with(on_entry("llOwnerSay((string)llGetMemoryLimit());"));
    for (options, limit) in [
        ("--backend interp", "16384"),
        ("--backend interp --memory mono", "65536"),
        ("--memory lso", "16384"),
        ("--memory-limit 100000", "100000"),
        ("--backend auto", "65536"),
        ("--seed 0", "65536"),
    ] {
        assert_eq!(workdir.lslvm(&format!("run a.lsl --json {options}")).json()[0]["text"], limit);
    }
    let refused = workdir.lslvm("run a.lsl --memory lso --memory-limit 100");
    refused.says(1, "under `lso`, and the limit is 100");
    assert_eq!(refused.out, "");
}

#[test]
fn a_run_ends_at_the_time_given() {
    let workdir =
        Workdir::with("default { state_entry() { llSetTimerEvent(1); } timer() { print(1); } }");
    for (options, ticks) in [("", 60), (" --for 2500ms", 2), (" --for 2h", 7200)] {
        let run = workdir.lslvm(&format!("run a.lsl{options}"));
        run.says(0, "the time limit was reached");
        assert_eq!(run.out.lines().count(), ticks);
    }
}

#[test]
fn a_seed_repeats_a_run() {
    let workdir = Workdir::with(on_entry("llOwnerSay((string)[llFrand(1), llGenerateKey()]);"));
    let first = workdir.lslvm("run a.lsl --seed 5").out;
    assert_eq!(workdir.lslvm("run a.lsl --seed 5 --backend interp").out, first);
    assert_ne!(workdir.lslvm("run a.lsl --seed 6").out, first);
}

#[test]
fn check_gives_sizes_and_fails_only_for_a_named_budget() {
    let workdir = Workdir::with(on_entry(&format!("print(\"{}\");", "x".repeat(20_000))));
    let line = &workdir.lslvm("check a.lsl --json").json()[0];
    assert_eq!(
        (&line["file"], &line["ok"], &line["diagnostics"]),
        (&json!("a.lsl"), &json!(true), &json!([]))
    );
    assert_eq!(
        (&line["lso"]["heap"], &line["lso"]["fits"], &line["mono"]["fits"]),
        (&json!(7), &json!(false), &json!(true))
    );
    assert!(line["bytecode_bytes"].as_u64() > Some(20_000));
    assert_eq!(workdir.lslvm("check a.lsl").status, 0);
    assert_eq!(workdir.lslvm("check a.lsl --memory mono").status, 0);
    workdir.lslvm("check a.lsl --memory lso").says(1, "the limit is 16384");
}

#[test]
fn a_bad_script_gets_diagnostics_with_their_lines() {
    let workdir =
        Workdir::with("default { timer() {\n  llOwnersay(\"x\");\n  integer i = \"x\";\n} }");
    for command in ["run", "check", "bench", "dump ir"] {
        for words in ["a.lsl:2:3", "llOwnersay(\"x\");", "did you mean `llOwnerSay`?", "a.lsl:3:15"]
        {
            workdir.lslvm(&format!("{command} a.lsl")).says(1, words);
        }
    }
    let line = &workdir.lslvm("check a.lsl --json").json()[0];
    let fields = ["severity", "line", "column"].map(|field| line["diagnostics"][1][field].clone());
    assert_eq!((&line["ok"], Value::from_iter(fields)), (&json!(false), json!(["error", 3, 15])));
}

#[test]
fn unreadable_input_and_wrong_usage_exit_with_2() {
    let workdir = Workdir::with(on_entry(""));
    for command in ["run", "check", "bench", "dump ir"] {
        workdir.lslvm(&format!("{command} gone.lsl")).says(2, "cannot read `gone.lsl`");
    }
    workdir.lslvm("run a.lsl --for soon").says(2, "write it like 500ms");
    let both = workdir.lslvm("check gone.lsl a.lsl");
    assert!(both.status == 2 && both.out.starts_with("a.lsl: ok"), "{}", both.out);
}

#[test]
fn only_lslvm_can_colour_the_output() {
    let workdir = Workdir::with(on_entry(r#"llOwnerSay(llChar(27) + "[31m");"#));
    let run = workdir.lslvm("run a.lsl");
    assert_eq!(run.out, "    0.00s a: \\u{1b}[31m\n");
    assert!(!run.errors.contains('\u{1b}'));
    let mut forced = workdir.command("run a.lsl");
    forced.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    assert_eq!(forced.output().unwrap().stdout[0], 0x1b);
    assert_eq!(forced.env("NO_COLOR", "1").output().unwrap().stdout, run.out.as_bytes());
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let workdir = Workdir::with(on_entry("while (TRUE) print(1);"));
    let mut command = workdir.command("run a.lsl --for 1000h");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn dump_shows_each_stage() {
    let workdir = Workdir::with(format!(
        "integer twice(integer n) {{ return n * n; }} {}",
        on_entry("twice(1);")
    ));
    for (stage, multiplication) in [
        ("ir", "int.multiply r0, r0"),
        ("bytecode", "Mul "),
        #[cfg(feature = "jit")]
        ("clif", "imul"),
        #[cfg(feature = "jit")]
        ("asm", if cfg!(target_arch = "aarch64") { "madd" } else { "mul" }),
    ] {
        let out = workdir.lslvm(&format!("dump {stage} a.lsl")).out;
        assert!(out.contains("twice") && out.contains(multiplication), "{out}");
    }
}

#[cfg(feature = "jit")]
#[test]
fn bench_runs_to_the_end_and_compares_the_outputs() {
    let workdir = Workdir::with(on_entry("llSleep(100); llOwnerSay((string)llGetMemoryLimit());"));
    workdir.lslvm("bench a.lsl --runs 1").says(1, "the back ends' outputs differ");
    let bench = workdir.lslvm("bench a.lsl --json --memory mono --runs 3");
    let line = &bench.json()[0];
    assert_eq!((bench.status, &line["same_output"], &line["runs"]), (0, &json!(true), &json!(3)));
    let [interpreter, jit] = ["interp", "jit"].map(|name| line[name]["run_s"].as_f64().unwrap());
    assert!((line["speedup"].as_f64().unwrap() * jit / interpreter - 1.0).abs() < 1e-6);
    assert!(line["jit"]["compile_s"].is_f64() && line["jit"]["memory"]["limit"] == 65_536);
}

#[cfg(feature = "jit")]
#[test]
fn bench_shows_where_the_outputs_first_differ() {
    let workdir = Workdir::with(on_entry("print(1); llOwnerSay((string)llGetMemoryLimit());"));
    let bench = workdir.lslvm("bench a.lsl --runs 1");
    for words in ["on interp: a: 16384", "on jit: a: 65536", "`--memory` gives them the same"] {
        bench.says(1, words);
    }
    assert!(bench.out.contains("the outputs DIFFER"), "{}", bench.out);
}

#[cfg(feature = "jit")]
#[test]
fn bench_times_folders_and_scenes_under_one_profile() {
    let large = on_entry("string s = \"x\"; while (llStringLength(s) < 16000) s += s;");
    let chatty = "default { touch_start(integer n) { llOwnerSay((string)llGetMemoryLimit()); } }";
    let scene = "avatar ann\nobject box box\nann touches box\nexpect owner_say \"65536\"";
    let workdir = Workdir::with("")
        .and("box/large.lsl", large)
        .and("box/chatty.lsl", chatty)
        .and("a.scene", scene);
    let bench = workdir.lslvm("bench box a.scene --json --runs 1");
    let lines = bench.json();
    assert_eq!((bench.status, lines.len()), (0, 2), "{}", bench.errors);
    for (line, file) in lines.iter().zip(["box", "a.scene"]) {
        let fields = ["file", "same_output", "scripts", "ran_to_end"].map(|it| line[it].clone());
        assert_eq!(Value::from_iter(fields), json!([file, true, 2, true]));
        for backend in ["interp", "jit", "auto"] {
            let memory = &line[backend]["memory"];
            assert!(memory["profile"] == "mono" && memory["peak"].as_u64() > Some(32_768));
        }
    }
    workdir.lslvm("bench box --runs 1").prints(0, "of 2 scripts, `large` came nearest");
    workdir.lslvm("bench box --runs 1 --memory lso").says(1, "Stack-Heap Collision");
    workdir.lslvm("bench a.scene --runs 1 --memory-limit 70000").says(1, "a.scene:4");
    workdir.and("b.scene", "avatar ann").lslvm("bench b.scene").says(2, "has no script to time");
}
