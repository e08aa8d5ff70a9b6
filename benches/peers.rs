//! Times both back ends beside ports of the same programs, and prints each time as a multiple of
//! `gcc -O2`'s. A peer that is not installed is left out. Run it with `cargo bench`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const PROGRAMS: [&str; 4] = ["recursion", "integer_hash", "mandelbrot", "vectors"];
const RUNS: usize = 15;

/// Seconds for each program.
type Times = [f64; PROGRAMS.len()];

fn main() {
    let Some(gcc) = each_program(gcc) else {
        return eprintln!("the times are multiples of gcc's, and gcc is not installed");
    };
    let reports = PROGRAMS.map(lslvm);
    let backend = |name: &str| Some(reports.each_ref().map(|r| r[name]["run_s"].as_f64().unwrap()));
    let rows = [
        ("lslvm, JIT", backend("jit")),
        ("lslvm, interpreter", backend("interp")),
        ("luajit", each_program(|program| luajit(program, "-jon"))),
        ("luajit -joff", each_program(|program| luajit(program, "-joff"))),
    ];

    println!("| | {} | geometric mean |", PROGRAMS.join(" | "));
    println!("|---|{}---|", "---|".repeat(PROGRAMS.len()));
    println!("| gcc -O2 | {} | |", gcc.map(|time| format!("{:.1} ms", time * 1e3)).join(" | "));
    for (name, times) in rows {
        let Some(times) = times else { continue };
        let ratios: Times = std::array::from_fn(|index| times[index] / gcc[index]);
        let mean = ratios.iter().product::<f64>().powf(1.0 / PROGRAMS.len() as f64);
        println!("| {name} | {} | {mean:.2} |", ratios.map(|r| format!("{r:.2}")).join(" | "));
    }
}

fn each_program(time: impl Fn(&str) -> Option<f64>) -> Option<Times> {
    PROGRAMS.into_iter().map(time).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn file(program: &str, extension: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs");
    folder.join(program).with_extension(extension)
}

fn lslvm(program: &str) -> serde_json::Value {
    let run = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lslvm"));
        let output = command.args(arguments).arg(file(program, "lsl")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    check_output(program, &run(&["run", "--for", "1day"]));
    serde_json::from_slice(&run(&["bench", "--json", "--runs", &RUNS.to_string()])).unwrap()
}

fn gcc(program: &str) -> Option<f64> {
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(program);
    let mut compile = Command::new("gcc");
    compile.args(["-O2", "-fwrapv", "-o"]).arg(&binary).arg(file(program, "c"));
    assert!(compile.status().ok()?.success(), "gcc failed on {program}");
    time_port(program, || Command::new(&binary))
}

fn luajit(program: &str, mode: &str) -> Option<f64> {
    time_port(program, || {
        let mut command = Command::new("luajit");
        command.arg(mode).arg(file(program, "lua"));
        command
    })
}

/// A port takes the script's `REPEAT` as its argument. Its time with 0, which is that of starting
/// a process, is taken off.
fn time_port(program: &str, command: impl Fn() -> Command) -> Option<f64> {
    let script = fs::read_to_string(file(program, "lsl")).unwrap();
    let repeat = script.split("REPEAT = ").nth(1).and_then(|rest| rest.split(';').next()).unwrap();
    check_output(program, &command().arg(repeat).output().ok()?.stdout);
    let median = |argument| {
        let mut times = [(); RUNS].map(|()| {
            let start = Instant::now();
            command().arg(argument).output().unwrap();
            start.elapsed()
        });
        times.sort();
        times[RUNS / 2].as_secs_f64()
    };
    Some(median(repeat) - median("0"))
}

fn check_output(program: &str, output: &[u8]) {
    let expected = fs::read_to_string(file(program, "expected")).unwrap();
    let output = String::from_utf8_lossy(output);
    assert!(output.trim_end().ends_with(expected.trim_end()), "{program} printed {output}");
}
