//! Times compiling. Run it with `cargo bench --bench compiling [-- FOLDER]`, where the folder has
//! the scripts to compile; by default they are the samples.

use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs};

use lslvm_compiler::Source;
use lslvm_jit::Jit;
use lslvm_vm::{Interpreter, Profile, Program};
use walkdir::WalkDir;

/// Each is repeated to make a large handler.
const SHAPES: [(&str, &str); 3] = [
    ("arithmetic", "if (n & 1) n = n * 3 + m; else m = m / (n | 1);"),
    ("calls", "m += f(n);"),
    ("loops and text", "for (n = 0; n < m; ++n) s += (string)n; llOwnerSay(s);"),
];

fn main() {
    let folder = env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or("samples".into());
    let files = WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path());
    let scripts = files.filter(|path| path.extension().is_some_and(|it| it == "lsl"));
    let texts: Vec<_> = scripts
        .filter_map(|path| fs::read_to_string(path).ok())
        .filter(|text| program(text).is_some())
        .collect();
    let lines = texts.iter().map(|text| text.lines().count()).sum::<usize>();
    println!("| {} scripts, {lines} lines | |\n|---|---|", texts.len());
    let time = best(20, || {
        texts.iter().for_each(|text| _ = black_box(program(text).map(Interpreter::new)))
    });
    println!("| To bytecode | {:.0} lines a second |", lines as f64 / time.as_secs_f64());
    let time = texts.iter().map(|text| machine_code(text)).sum::<Duration>();
    println!("| On to machine code | {:.2?} for 10 lines |", time * 10 / lines as u32);

    for (name, line) in SHAPES {
        let [small, large] = [500, 5000].map(|lines| {
            let body = format!("{line}\n").repeat(lines);
            let text = format!("integer f(integer n) {{ llSleep(n); return n; }} default {{ touch(integer n) {{ integer m = n; string s; {body} f(m); }} }}");
            machine_code(&text) * 10 / lines as u32
        });
        println!(
            "| One handler of {name} | {small:.2?} for 10 lines of 500, and {large:.2?} of 5,000 |"
        );
    }

    let hello = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("hello.lsl");
    fs::write(&hello, r#"default { state_entry() { llSay(0, "Hello"); } }"#).unwrap();
    for backend in ["interp", "jit"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lslvm"));
        command.args(["run", "--backend", backend]).arg(&hello);
        let time = best(100, || assert!(command.output().unwrap().status.success()));
        println!("| Hello, as a whole process, on `{backend}` | {time:.1?} |");
    }
}

fn program(text: &str) -> Option<Arc<Program>> {
    Some(Program::new(lslvm_compiler::compile(&Source::new(text)).module?, Profile::Mono).into())
}

fn machine_code(text: &str) -> Duration {
    let program = program(text).unwrap();
    best(2, || Jit::new(program.clone()).unwrap().compile_handlers().unwrap())
}

fn best(runs: u32, mut work: impl FnMut()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap()
}
