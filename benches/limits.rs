//! How the command's time and memory grow with its input, and what a refusal costs.
//! Run it with `cargo bench --bench limits`. It needs `sh`, for `ulimit`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// Two GiB of address space, and 20 s of processor time.
const CAPS: &str = "ulimit -v 2097152; ulimit -t 20";

/// Writes an input of some size in a folder, and gives the command that reads it.
type Shape = fn(&Path, usize) -> &'static str;

/// Each with the size of a large real one.
const GROWING: [(&str, usize, Shape); 10] = [
    ("Functions in a script", 500, functions),
    ("Statements in a handler", 1000, |folder, n| {
        handler(folder, n, ["", "if (i < #) i = llAbs(i);\n", ""])
    }),
    ("Nested brackets", 50, brackets),
    ("A chain of `else if`", 200, chain),
    ("Cases of a `switch`", 200, |folder, n| {
        handler(folder, n, ["\n#define A\nswitch (i) {", "case #: ++i; break;\n", "}"])
    }),
    ("Macros, each used once", 1000, |folder, n| {
        handler(folder, n, ["\n", "#define m#(x) (x + #)\ni = m#(i);\n", ""])
    }),
    ("Included files", 50, includes),
    ("Frames of a clip", 600, clip),
    ("Lines of a scene", 1000, scene),
    ("Objects in a region", 1000, |folder, n| objects(folder, n, "a.lsl")),
];

/// Each with a size past its limit.
const REFUSED: [(&str, usize, Shape); 8] = [
    ("Source", 1_000_000, functions),
    ("Nesting", 1_000_000, brackets),
    ("Chain", 500_000, chain),
    ("Macro expansion", 60, |folder, n| {
        let doubling: String = (0..n).map(|k| format!("#define m{k} m{0} m{0}\n", k + 1)).collect();
        fs::write(folder.join("a.lsl"), doubling + "m0").unwrap();
        "check a.lsl"
    }),
    ("Include depth", 1, |folder, n| {
        write(folder, "a.lsl", n, ["", "#include \"a.lsl\"\n", ""]);
        "check a.lsl"
    }),
    ("Clip", 100_000, clip),
    ("Scene", 600_000, scene),
    ("Prims in a region", 2000, |folder, n| {
        (1..256).for_each(|link| fs::create_dir_all(folder.join(format!("large/{link}"))).unwrap());
        objects(folder, n, "large")
    }),
];

fn main() {
    println!("| | Usual size | Usual | 10 times | 100 times |\n|---|---|---|---|---|");
    for (name, usual, shape) in GROWING {
        let costs = [1, 10, 100].map(|times| cost(shape, usual * times, &[0]));
        println!("| {name} | {usual} | {} |", costs.join(" | "));
    }
    println!("\n| Refusal | Cost |\n|---|---|");
    for (name, size, shape) in REFUSED {
        println!("| {name} | {} |", cost(shape, size, &[1, 2]));
    }
}

/// The best of three runs, each of which must end in one of `statuses`.
fn cost(shape: Shape, size: usize, statuses: &[i32]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("{CAPS}; exec \"$0\" {}", shape(folder.path(), size));
    let run = |_| {
        let (mut command, start) = (Command::new("sh"), Instant::now());
        command.args(["-c", &line, env!("CARGO_BIN_EXE_lslvm")]).current_dir(&folder);
        let ended = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .and_then(Wait4::wait4)
            .unwrap();
        assert!(
            ended.status.code().is_some_and(|it| statuses.contains(&it)),
            "{line}, of size {size}: {}",
            ended.status
        );
        (start.elapsed(), ended.rusage.maxrss)
    };
    let (time, bytes): (Duration, u64) = (0..3).map(run).min().unwrap();
    format!("{} ms, {} MB", time.as_millis(), bytes / 1_000_000)
}

/// `part` is repeated, with its number for each `#` that starts no line.
fn write(folder: &Path, name: &str, count: usize, [start, part, end]: [&str; 3]) {
    let mut file = BufWriter::new(File::create(folder.join(name)).unwrap());
    let (hash, part) = part.strip_prefix('#').map_or(("", part), |rest| ("#", rest));
    write!(file, "{start}").unwrap();
    (0..count).for_each(|n| write!(file, "{hash}{}", part.replace('#', &n.to_string())).unwrap());
    write!(file, "{end}").unwrap();
}

fn handler(folder: &Path, count: usize, [start, part, end]: [&str; 3]) -> &'static str {
    write(
        folder,
        "a.lsl",
        count,
        [&format!("default {{ touch(integer i) {{ {start}"), part, &format!("{end} }} }}")],
    );
    "check a.lsl --json"
}

fn functions(folder: &Path, count: usize) -> &'static str {
    let function =
        "integer f#(integer n) {\n    if (n > #) llOwnerSay((string)n);\n    return n * 2;\n}\n";
    write(folder, "a.lsl", count, ["", function, "default { timer() { } }"]);
    "check a.lsl --json"
}

fn brackets(folder: &Path, count: usize) -> &'static str {
    handler(folder, count, ["i = ", "(i + ", &format!("1{};", ")".repeat(count))])
}

fn chain(folder: &Path, count: usize) -> &'static str {
    handler(folder, count, ["", "if (i == #) llDie(); else\n", ";"])
}

fn includes(folder: &Path, count: usize) -> &'static str {
    (0..count).for_each(|n| {
        write(folder, &format!("{n}.lslh"), 20, ["", &format!("integer g{n}_# = #;\n"), ""])
    });
    write(folder, "a.lsl", count, ["", "#include \"#.lslh\"\n", "default { timer() { } }"]);
    "check a.lsl"
}

/// Five joints, for 50 s.
fn clip(folder: &Path, count: usize) -> &'static str {
    let (skeleton, _) =
        include_str!("../samples/arm_raise/raise.bvh").split_once("Frames").unwrap();
    let head = format!("{skeleton}Frames: {count}\nFrame Time: {}\n", 50.0 / count as f64);
    write(folder, "a.bvh", count, [&head, "0 42 0 0 0 0 0 .# 0 0 .# 0 0 .# 0 0 #e-3 0\n", ""]);
    "anim pose a.bvh --time 1s"
}

fn scene(folder: &Path, count: usize) -> &'static str {
    fs::write(folder.join("a.lsl"), "default { touch_start(integer n) { llOwnerSay(\"hi\"); } }")
        .unwrap();
    write(
        folder,
        "a.scene",
        count / 2,
        ["object o a.lsl\n", "owner touches o\nexpect owner_say \"hi\"\n", ""],
    );
    "run a.scene"
}

fn objects(folder: &Path, count: usize, path: &str) -> &'static str {
    fs::write(folder.join("a.lsl"), "default { state_entry() { llListen(1, \"\", \"\", \"\"); } }")
        .unwrap();
    write(folder, "a.scene", count, ["", &format!("object o# {path}\n"), ""]);
    "run a.scene"
}
