//! What `lslvm test` prints: a line for each case, then the failures, then the totals.

use std::io::{self, Write};
use std::time::Instant;

use anstream::adapter::strip_str;
use anstyle::AnsiColor;
use lslvm_scene::wording::Printable;
use serde_json::json;

use super::Finished;
use crate::options::WorldOptions;
use crate::output::{self, json};

pub struct Summary<'a> {
    out: &'a mut dyn Write,
    options: &'a WorldOptions,
    start: Instant,
}

fn verdict(passed: bool) -> String {
    let (word, colour) = if passed { ("ok", AnsiColor::Green) } else { ("FAILED", AnsiColor::Red) };
    let style = colour.on_default();
    fit_for_output(format!("{style}{word}{style:#}"))
}

fn fit_for_output(text: String) -> String {
    if output::is_coloured() { text } else { strip_str(&text).to_string() }
}

impl<'a> Summary<'a> {
    pub fn begin(
        out: &'a mut dyn Write,
        options: &'a WorldOptions,
        count: usize,
    ) -> io::Result<Self> {
        if !options.json {
            writeln!(out, "\nrunning {count} test{}", if count == 1 { "" } else { "s" })?;
        }
        Ok(Self { out, options, start: Instant::now() })
    }

    pub fn line(&mut self, finished: &Finished<'_>) -> io::Result<()> {
        let (case, passed) = (finished.case, finished.failure.is_none());
        if self.options.json {
            let mut line = json!({
                "scene": case.path.display().to_string(),
                "backend": case.backend.as_str(),
                "ok": passed,
                "t": json::seconds(finished.world_time),
                "run_s": finished.real_time.as_secs_f64(),
                "failure": finished.plain_failure(),
            });
            if let Some(test) = &case.test {
                line["test"] = test.as_str().into();
            }
            json::line(self.out, &line)?;
        } else {
            writeln!(self.out, "test {} ... {}", Printable(&case.name), verdict(passed))?;
        }
        self.out.flush()
    }

    pub fn end(self, results: &[Finished<'_>]) -> io::Result<()> {
        let (out, world) = (self.out, self.options);
        if world.json {
            return Ok(());
        }
        let failed: Vec<_> =
            results.iter().filter_map(|it| Some((&it.case.name, it.failure.as_ref()?))).collect();
        if !failed.is_empty() {
            writeln!(out, "\nfailures:")?;
            // The tests that follow a set-up which has failed all have its account.
            let mut last = String::new();
            for (name, failure) in &failed {
                let text = fit_for_output(failure.describe());
                let shown = if text == last { "the same as above" } else { &text };
                writeln!(out, "\n---- {} ----\n{shown}", Printable(name))?;
                last = text;
            }
            writeln!(out, "\nfailures:")?;
            failed.iter().try_for_each(|(name, _)| writeln!(out, "    {}", Printable(name)))?;
            if world.shuffle {
                writeln!(
                    out,
                    "\n`--shuffle --seed {}` repeats this order of scripts",
                    world.seed.unwrap_or(0)
                )?;
            }
        }
        let (verdict, passed, seconds) = (
            verdict(failed.is_empty()),
            results.len() - failed.len(),
            self.start.elapsed().as_secs_f64(),
        );
        writeln!(
            out,
            "\ntest result: {verdict}. {passed} passed; {} failed; finished in {seconds:.2}s\n",
            failed.len()
        )
    }
}
