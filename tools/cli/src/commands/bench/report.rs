//! The figures of a benchmark, as a table and as JSON.

use std::time::Duration;

use lslvm_scene::BackendName;
use lslvm_scene::wording::Printable;
use lslvm_world::Ending;
use serde_json::{Value, json};

use super::subject::{Kind, Subject};
use super::trial::Trial;
use crate::output::{json, text};
use crate::page::Bar;

/// One back end's runs.
pub struct Series {
    pub backend: BackendName,
    /// Its times do not count.
    pub warm_up: Trial,
    /// At least one.
    pub trials: Vec<Trial>,
}

pub struct Comparison {
    /// The interpreter's is first, and the JIT's second.
    pub series: Vec<Series>,
}

struct Spread {
    least: Duration,
    median: Duration,
    most: Duration,
}

impl Series {
    /// The first fault, unless the run has passed: a scene may expect one.
    pub fn fault(&self) -> Option<&str> {
        self.warm_up.transcript.fault.as_deref().filter(|_| self.warm_up.verdict.is_err())
    }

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

    fn total(&self) -> Duration {
        self.compile() + self.run().median
    }

    fn json(&self) -> Value {
        let (run, memory) = (self.run(), &self.warm_up.memory);
        json!({
            "compile_s": self.compile().as_secs_f64(),
            "run_s": run.median.as_secs_f64(),
            "run_min_s": run.least.as_secs_f64(),
            "run_max_s": run.most.as_secs_f64(),
            "total_s": self.total().as_secs_f64(),
            "memory": json::Memory::new(memory),
        })
    }

    fn row(&self) -> String {
        let (run, memory) = (self.run(), &self.warm_up.memory);
        row([
            self.backend.as_str(),
            &format!("{:.2?}", self.compile()),
            &format!("{:.2?}", run.median),
            &format!("{:.2?}", self.total()),
            &format!("{:.2?} to {:.2?}", run.least, run.most),
            &text::peak(memory),
        ])
    }
}

impl Comparison {
    pub fn same_output(&self) -> bool {
        self.trials().all(|trial| trial.transcript.hash() == self.first().transcript.hash())
    }

    pub fn same_profile(&self) -> bool {
        self.trials().all(|trial| trial.memory.profile == self.first().memory.profile)
    }

    /// A line for the interpreter and one for the first back end that departs from it.
    pub fn first_difference(&self) -> Vec<String> {
        let described = self.series[1..].iter().find_map(|other| {
            let lines = self.first().transcript.first_difference(&other.warm_up.transcript)?;
            let describe = |(series, line): (&Series, Option<&str>)| {
                format!("on {}: {}", series.backend.as_str(), line.unwrap_or("nothing more"))
            };
            Some([&self.series[0], other].into_iter().zip(lines).map(describe).collect())
        });
        described.unwrap_or_default()
    }

    pub fn json(&self, subject: &Subject) -> Value {
        let mut line = json!({
            "file": subject.name(),
            "same_output": self.same_output(),
            "speedup": self.speedup(),
            "fastest": self.fastest(),
            "runs": self.runs(),
            "ran_to_end": self.trials().all(|trial| trial.ending == Ending::Quiet),
            "scripts": self.first().scripts,
        });
        for series in &self.series {
            line[series.backend.as_str()] = series.json();
        }
        line
    }

    pub fn table(&self, subject: &Subject) -> String {
        let outputs = if self.same_output() { "agree" } else { "DIFFER" };
        let mut table =
            format!("{}: medians of {} runs; the outputs {outputs}\n", subject.name(), self.runs());
        table += &row(["", "compile", "run", "total", "spread of runs", "peak memory"]);
        table.extend(self.series.iter().map(Series::row));
        let (speedup, fastest) = (self.speedup(), self.fastest());
        let decimals = if speedup < 0.1 { 3 } else { 2 };
        table +=
            &format!("  speed-up of the JIT: {speedup:.decimals$}x; fastest in total: {fastest}\n");
        if subject.kind != Kind::Script {
            let Trial { scripts, world_time, memory, .. } = self.first();
            table += &format!(
                "  {:.2}s of world time; the times to run include making machine code\n",
                world_time.seconds()
            );
            if *scripts > 1 {
                let nearest = Printable(&memory.origin.script);
                table +=
                    &format!("  of {scripts} scripts, `{nearest}` came nearest to its limit\n");
            }
        }
        table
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
        let time = |index: usize| self.series[index].run().median.max(Duration::from_nanos(1));
        time(0).div_duration_f64(time(1))
    }

    fn fastest(&self) -> &'static str {
        let fastest = self.series.iter().min_by_key(|series| series.total());
        fastest.expect("there are back ends").backend.as_str()
    }

    fn runs(&self) -> usize {
        self.series[0].trials.len()
    }

    /// The run that the others are compared with.
    fn first(&self) -> &Trial {
        &self.series[0].warm_up
    }

    fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.series.iter().flat_map(|series| &series.trials)
    }
}

fn row([name, compile, run, total, spread, memory]: [&str; 6]) -> String {
    format!("  {name:<6} {compile:>9} {run:>9} {total:>9}   {spread:<22} {memory}\n")
}
