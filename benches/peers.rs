//! Times both back ends beside ports of the same programs, and checks every output. A peer that is
//! not installed is left out. Run it with `cargo bench --bench peers [-- PROGRAM...]`.
//!
//! All take turns, and each one's best time counts, so that a busy machine favours none.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

const SCALAR: [&str; 8] = [
    "recursion",
    "integer_hash",
    "mandelbrot",
    "vectors",
    "globals",
    "calls",
    "branches",
    "physics",
];
const TEXTUAL: [&str; 3] = ["strings", "lists", "parsing"];
const ROUNDS: usize = 15;

const PEERS: [&str; 6] =
    ["gcc -O2", "lslvm, JIT", "Mono", "LuaJIT", "lslvm, interpreter", "luajit -joff"];

/// Seconds, for each of [`PEERS`] that ran.
type Times = [Option<f64>; PEERS.len()];

fn main() {
    let named: Vec<_> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for programs in [&SCALAR[..], &TEXTUAL] {
        let programs =
            programs.iter().filter(|it| named.is_empty() || named.iter().any(|name| name == *it));
        print_table(&programs.map(|&program| (program, time(program))).collect::<Vec<_>>());
    }
}

/// As multiples of the first peer's time, or of LuaJIT's where there is no port to C.
fn print_table(columns: &[(&str, Times)]) {
    let row =
        |peer: usize| columns.iter().map(|(_, times)| times[peer]).collect::<Option<Vec<_>>>();
    let Some((base, bases)) = [0, 3, 1]
        .into_iter()
        .find_map(|peer| Some((peer, row(peer)?)))
        .filter(|_| !columns.is_empty())
    else {
        return;
    };
    let cells = |cells: Vec<String>| cells.join(" | ");
    println!("\n| | {} | geometric mean |", cells(columns.iter().map(|it| it.0.into()).collect()));
    println!("|---|{}---|", "---|".repeat(columns.len()));
    println!(
        "| {} | {} | |",
        PEERS[base],
        cells(bases.iter().map(|it| format!("{:.1} ms", it * 1e3)).collect())
    );
    for (peer, name) in PEERS.iter().enumerate().filter(|&(peer, _)| peer != base) {
        let Some(times) = row(peer) else { continue };
        let ratios = times.iter().zip(&bases).map(|(time, base)| time / base);
        let mean = ratios.clone().product::<f64>().powf(1.0 / columns.len() as f64);
        println!(
            "| {name} | {} | {mean:.2} |",
            cells(ratios.map(|it| format!("{it:.2}")).collect())
        );
    }
}

fn time(program: &str) -> Times {
    let built =
        |extension| Path::new(env!("CARGO_TARGET_TMPDIR")).join(program).with_extension(extension);
    let (native, assembly) = (built("bin"), built("exe"));
    let [native, assembly, c, cs, lua] =
        [native, assembly, file(program, "c"), file(program, "cs"), file(program, "lua")]
            .map(|it| it.display().to_string());
    let build = |source: &str, words: &[&str]| {
        let status = Path::new(source)
            .exists()
            .then(|| Command::new(words[0]).args(&words[1..]).status().ok())??;
        assert!(status.success(), "{} failed on {source}", words[0]);
        Some(())
    };
    let ports = [
        build(&c, &["gcc", "-O2", "-fwrapv", "-o", &native, &c, "-lm"]).map(|()| vec![&*native]),
        None,
        build(&cs, &["mcs", "-optimize", &format!("-out:{assembly}"), &cs])
            .map(|()| vec!["mono", &assembly]),
        Some(vec!["luajit", "-jon", &lua]),
        None,
        Some(vec!["luajit", "-joff", &lua]),
    ];

    let script = fs::read_to_string(file(program, "lsl")).unwrap();
    let repeat = script.split("REPEAT = ").nth(1).and_then(|rest| rest.split(';').next()).unwrap();
    check_output(program, &lslvm(program, &["run", "--for", "1day"]));
    // A port's time with nothing to repeat is that of starting a process, and is taken off.
    let mut best = [[f64::INFINITY, 0.0]; PEERS.len()];
    for round in 0..ROUNDS {
        let report: serde_json::Value =
            serde_json::from_slice(&lslvm(program, &["bench", "--json", "--runs", "1"])).unwrap();
        for (peer, name) in [(1, "jit"), (4, "interp")] {
            best[peer][0] = best[peer][0].min(report[name]["run_s"].as_f64().unwrap());
        }
        for (words, [whole, start]) in ports.iter().zip(&mut best) {
            let Some((time, output)) = words.as_ref().and_then(|words| run(words, repeat)) else {
                continue;
            };
            check_output(program, &output);
            let empty = run(words.as_ref().unwrap(), "0").unwrap().0;
            (*whole, *start) = (whole.min(time), if round == 0 { empty } else { start.min(empty) });
        }
    }
    best.map(|[whole, start]| whole.is_finite().then_some(whole - start))
}

fn file(program: &str, extension: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs");
    folder.join(program).with_extension(extension)
}

fn lslvm(program: &str, arguments: &[&str]) -> Vec<u8> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lslvm"));
    let output = command.args(arguments).arg(file(program, "lsl")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// `None` if the program is not installed.
fn run(words: &[&str], repeat: &str) -> Option<(f64, Vec<u8>)> {
    let start = Instant::now();
    let output = Command::new(words[0]).args(&words[1..]).arg(repeat).output().ok()?;
    Some((start.elapsed().as_secs_f64(), output.stdout))
}

fn check_output(program: &str, output: &[u8]) {
    let expected = fs::read_to_string(file(program, "expected")).unwrap();
    let output = String::from_utf8_lossy(output);
    assert!(output.trim_end().ends_with(expected.trim_end()), "{program} printed {output}");
}
