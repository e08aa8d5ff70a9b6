//! Times the back ends beside ports of the same programs, and checks every output. A peer that is
//! not installed is left out. Run it with `cargo bench --bench peers [-- [--rounds N] PROGRAM...]`.
//!
//! All take turns, and each one's best time counts, so that a busy machine favours none.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use Peer::{Auto, Gcc, Interpreter, Jit, LuaInterpreter, LuaJit, Mono, Node};

const SCALAR: &[&str] = &[
    "recursion",
    "integer_hash",
    "mandelbrot",
    "vectors",
    "globals",
    "calls",
    "branches",
    "physics",
    "queens",
    "followers",
    "lift",
];
const TEXTUAL: &[&str] = &[
    "sieve",
    "heapsort",
    "gestures",
    "sha256",
    "spelling",
    "cipher",
    "calculator",
    "strings",
    "unicode",
    "lists",
    "visitors",
    "parsing",
    "messages",
    "json",
];
const ROUNDS: usize = 15;

const SCALAR_COLUMNS: &[Column] = &[
    Column::Time("gcc -O2", Gcc),
    Column::Ratio("JIT ÷ gcc", Jit, &[Gcc]),
    Column::Ratio("auto ÷ gcc", Auto, &[Gcc]),
    Column::Ratio("Mono ÷ gcc", Mono, &[Gcc]),
    Column::Ratio("LuaJIT ÷ gcc", LuaJit, &[Gcc]),
    Column::Ratio("interpreter ÷ gcc", Interpreter, &[Gcc]),
    Column::Ratio("JIT ÷ Mono", Jit, &[Mono]),
    Column::Ratio("interpreter ÷ -joff", Interpreter, &[LuaInterpreter]),
];
const TEXTUAL_COLUMNS: &[Column] = &[
    Column::Time("LuaJIT", LuaJit),
    Column::Time("Node", Node),
    Column::Ratio("JIT ÷ the better", Jit, &[LuaJit, Node]),
    Column::Ratio("auto ÷ the better", Auto, &[LuaJit, Node]),
    Column::Time("luajit -joff", LuaInterpreter),
    Column::Ratio("interpreter ÷ -joff", Interpreter, &[LuaInterpreter]),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Peer {
    Interpreter,
    Jit,
    Auto,
    Gcc,
    Mono,
    LuaJit,
    LuaInterpreter,
    Node,
}

/// Seconds, for each peer that ran.
type Times = HashMap<Peer, f64>;

/// Each has its heading first.
enum Column {
    Time(&'static str, Peer),
    /// One peer's time as a multiple of the best among some others.
    Ratio(&'static str, Peer, &'static [Peer]),
}

fn main() {
    let (mut rounds, mut named) = (ROUNDS, Vec::new());
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        if argument == "--rounds" {
            let number = arguments.next().and_then(|text| text.parse().ok());
            rounds = number.filter(|&number| number > 0).expect("--rounds takes a number from 1");
        } else if !argument.starts_with('-') {
            assert!([SCALAR, TEXTUAL].concat().contains(&&*argument), "no program is {argument}");
            named.push(argument);
        }
    }
    for (programs, columns) in [(SCALAR, SCALAR_COLUMNS), (TEXTUAL, TEXTUAL_COLUMNS)] {
        let is_wanted = |program: &&&str| named.is_empty() || named.iter().any(|it| it == *program);
        let rows: Vec<_> =
            programs.iter().filter(is_wanted).map(|&name| (name, time(name, rounds))).collect();
        if !rows.is_empty() {
            print_table(columns, &rows);
        }
    }
}

impl Column {
    fn heading(&self) -> String {
        match self {
            Self::Time(heading, _) => format!("{heading}, ms"),
            Self::Ratio(heading, ..) => heading.to_string(),
        }
    }

    fn ratio(&self, times: &Times) -> Option<f64> {
        let Self::Ratio(_, peer, others) = self else { return None };
        let best = others.iter().filter_map(|other| times.get(other).copied()).reduce(f64::min)?;
        Some(times.get(peer)? / best)
    }

    fn cell(&self, times: &Times) -> Option<String> {
        match self {
            Self::Time(_, peer) => Some(format!("{:.1}", times.get(peer)? * 1e3)),
            Self::Ratio(..) => Some(format!("{:.2}", self.ratio(times)?)),
        }
    }
}

fn print_table(columns: &[Column], rows: &[(&str, Times)]) {
    let print_row = |name: &str, cell: &dyn Fn(&Column) -> Option<String>| {
        let cells: Vec<_> = columns.iter().map(|it| cell(it).unwrap_or_default()).collect();
        println!("| {name} | {} |", cells.join(" | "));
    };
    let print_summary = |name, summary: fn(&[f64]) -> f64| {
        print_row(name, &|column| {
            let ratios: Vec<_> = rows.iter().filter_map(|(_, times)| column.ratio(times)).collect();
            (!ratios.is_empty()).then(|| format!("**{:.2}**", summary(&ratios)))
        })
    };
    println!();
    print_row("Program", &|column| Some(column.heading()));
    println!("|---|{}", "---|".repeat(columns.len()));
    for (program, times) in rows {
        print_row(program, &|column| column.cell(times));
    }
    print_summary("**Geometric mean**", |all| {
        all.iter().product::<f64>().powf(1.0 / all.len() as f64)
    });
    print_summary("**Worst**", |all| all.iter().copied().fold(0.0, f64::max));
}

fn time(program: &str, rounds: usize) -> Times {
    let ports = ports(program);
    let script = fs::read_to_string(file(program, "lsl")).unwrap();
    let repeat = script.split("REPEAT = ").nth(1).and_then(|rest| rest.split(';').next()).unwrap();
    check_output(program, &lslvm(program, &["run"]));

    let keep_best = |times: &mut Times, peer, time: f64| {
        times.entry(peer).and_modify(|best| *best = best.min(time)).or_insert(time);
    };
    // A port's time with nothing to repeat is that of starting a process, and is taken off.
    let (mut times, mut starts) = (Times::new(), Times::new());
    for _ in 0..rounds {
        let report: serde_json::Value =
            serde_json::from_slice(&lslvm(program, &["bench", "--json", "--runs", "1"])).unwrap();
        for (peer, name) in [(Interpreter, "interp"), (Jit, "jit"), (Auto, "auto")] {
            keep_best(&mut times, peer, report[name]["run_s"].as_f64().unwrap());
        }
        for (peer, words) in &ports {
            let Some((time, output)) = run(words, repeat) else { continue };
            check_output(program, &output);
            keep_best(&mut times, *peer, time);
            keep_best(&mut starts, *peer, run(words, "0").unwrap().0);
        }
    }
    times.into_iter().map(|(peer, time)| (peer, time - starts.get(&peer).unwrap_or(&0.0))).collect()
}

/// The command for each of a program's ports, which are built if they need it.
fn ports(program: &str) -> Vec<(Peer, Vec<String>)> {
    let source = |extension| {
        let path = file(program, extension);
        path.exists().then(|| path.display().to_string())
    };
    let built = |extension| format!("{}/{program}.{extension}", env!("CARGO_TARGET_TMPDIR"));
    let (native, assembly) = (built("bin"), built("exe"));

    let mut ports = Vec::new();
    let mut add = |peer, words: &[&str]| {
        ports.push((peer, words.iter().map(|word| word.to_string()).collect()));
    };
    if source("c").is_some_and(|c| build(&["gcc", "-O2", "-fwrapv", "-o", &native, &c, "-lm"])) {
        add(Gcc, &[&native]);
    }
    if source("cs").is_some_and(|cs| build(&["mcs", "-optimize", &format!("-out:{assembly}"), &cs]))
    {
        add(Mono, &["mono", &assembly]);
    }
    if let Some(lua) = source("lua") {
        add(LuaJit, &["luajit", "-jon", &lua]);
        add(LuaInterpreter, &["luajit", "-joff", &lua]);
    }
    if let Some(js) = source("js") {
        add(Node, &["node", &js]);
    }
    ports
}

/// `false` if the compiler is not installed.
fn build(words: &[&str]) -> bool {
    let Ok(status) = Command::new(words[0]).args(&words[1..]).status() else { return false };
    assert!(status.success(), "`{}` failed", words.join(" "));
    true
}

fn file(program: &str, extension: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs");
    folder.join(program).with_extension(extension)
}

fn lslvm(program: &str, arguments: &[&str]) -> Vec<u8> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lslvm"));
    command.args(arguments).args(["--for", "1day"]).arg(file(program, "lsl"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// `None` if the program is not installed.
fn run(words: &[String], repeat: &str) -> Option<(f64, Vec<u8>)> {
    let start = Instant::now();
    let output = Command::new(&words[0]).args(&words[1..]).arg(repeat).output().ok()?;
    Some((start.elapsed().as_secs_f64(), output.stdout))
}

fn check_output(program: &str, output: &[u8]) {
    let expected = fs::read_to_string(file(program, "expected")).unwrap();
    let output = String::from_utf8_lossy(output);
    assert!(output.trim_end().ends_with(expected.trim_end()), "{program} printed {output}");
}
