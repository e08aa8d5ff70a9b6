//! Times whole runs of the command in which much world time passes, and prints how much faster
//! than the wall clock each one goes. Run it with `cargo bench --bench world`.

use std::process::{Command, Stdio};
use std::time::Instant;

const RUNS: usize = 9;

/// What each is, its path, and its seconds of world time.
const CASES: [(&str, &str, u32); 2] = [
    ("a one-second timer, for an hour", "benches/programs/timer.lsl", 3600),
    (
        "a loop, two floods and a rez bomb, for a minute",
        "tests/scenes/hostile/neighbours.scene",
        60,
    ),
];

fn main() {
    println!("| | interpreter | JIT |\n|---|---|---|");
    for (name, path, seconds) in CASES {
        let cells = ["interp", "jit"].map(|backend| {
            let time = median_time(path, seconds, backend);
            format!("{:.1} ms ({:.0} times real time)", time * 1e3, f64::from(seconds) / time)
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}

fn median_time(path: &str, seconds: u32, backend: &str) -> f64 {
    let mut times = [(); RUNS].map(|()| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lslvm"));
        command.args(["run", path, "--backend", backend, "--for", &format!("{seconds}s")]);
        let start = Instant::now();
        let output = command.stdout(Stdio::null()).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(errors.contains(&format!("ended at {seconds}.00s")), "{errors}");
        start.elapsed()
    });
    times.sort();
    times[RUNS / 2].as_secs_f64()
}
