//! The figures of a benchmark, as a table and as JSON.

use std::time::Duration;

use lslvm_scene::{BackendName, SourceFile};
use lslvm_world::Ending;
use serde_json::{Value, json};

use super::trial::Trial;
use crate::output::{json, text};
use crate::page::Bar;

/// One back end's trials; at least one.
pub struct Series {
    pub backend: BackendName,
    pub trials: Vec<Trial>,
}

pub struct Comparison {
    /// The interpreter's, and then the JIT's.
    pub series: [Series; 2],
}

struct Spread {
    least: Duration,
    median: Duration,
    most: Duration,
}

impl Series {
    fn spread(&self, time: fn(&Trial) -> Duration) -> Spread {
        let mut times: Vec<_> = self.trials.iter().map(time).collect();
        times.sort();
        let last = times.len() - 1;
        Spread {
            least: times[0],
            median: (times[last / 2] + times[last.div_ceil(2)]) / 2,
            most: times[last],
        }
    }

    fn compile(&self) -> Duration {
        self.spread(|trial| trial.compile_time).median
    }

    fn run(&self) -> Spread {
        self.spread(|trial| trial.run_time)
    }

    fn json(&self) -> Value {
        let (run, first) = (self.run(), &self.trials[0]);
        json!({
            "compile_s": self.compile().as_secs_f64(),
            "run_s": run.median.as_secs_f64(),
            "run_min_s": run.least.as_secs_f64(),
            "run_max_s": run.most.as_secs_f64(),
            "memory": json::Memory::new(first.profile, first.memory),
        })
    }

    fn row(&self) -> String {
        let (run, first) = (self.run(), &self.trials[0]);
        row([
            self.backend.as_str(),
            &format!("{:.2?}", self.compile()),
            &format!("{:.2?}", run.median),
            &format!("{:.2?} to {:.2?}", run.least, run.most),
            &text::peak(first.profile, first.memory),
        ])
    }
}

impl Comparison {
    pub fn same_output(&self) -> bool {
        self.trials().all(|trial| trial.output == self.series[0].trials[0].output)
    }

    pub fn json(&self, file: &SourceFile) -> Value {
        json!({
            "file": file.path(),
            "same_output": self.same_output(),
            "interp": self.series[0].json(),
            "jit": self.series[1].json(),
            "speedup": self.speedup(),
            "runs": self.runs(),
            "ran_to_end": self.trials().all(|trial| trial.ending == Ending::Quiet),
        })
    }

    pub fn table(&self, file: &SourceFile) -> String {
        let outputs = if self.same_output() { "agree" } else { "DIFFER" };
        [
            format!("{}: medians of {} runs; the outputs {outputs}\n", file.path(), self.runs()),
            row(["", "compile", "run", "spread", "peak memory"]),
            self.series[0].row(),
            self.series[1].row(),
            format!("  speed-up of the JIT: {:.2}x\n", self.speedup()),
        ]
        .concat()
    }

    /// The running times, and then the times to compile.
    pub fn bars(&self) -> Vec<Bar> {
        let bar = |series: &Series, what, time: Duration| Bar {
            label: format!("{}, {what}", series.backend.as_str()),
            value: time.as_secs_f64(),
            text: format!("{time:.2?}"),
        };
        let runs = self.series.iter().map(|it| bar(it, "running", it.run().median));
        runs.chain(self.series.iter().map(|it| bar(it, "compiling", it.compile()))).collect()
    }

    fn speedup(&self) -> f64 {
        // A coarse clock can time a tiny script at nothing.
        let [interpreter, jit] =
            self.series.each_ref().map(|s| s.run().median.max(Duration::from_nanos(1)));
        interpreter.div_duration_f64(jit)
    }

    fn runs(&self) -> usize {
        self.series[0].trials.len()
    }

    fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.series.iter().flat_map(|series| &series.trials)
    }
}

fn row([name, compile, run, spread, memory]: [&str; 5]) -> String {
    format!("  {name:<6} {compile:>9} {run:>9}   {spread:<22} {memory}\n")
}
