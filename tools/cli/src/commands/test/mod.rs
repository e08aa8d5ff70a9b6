//! `lslvm test`.

mod blessings;
mod inclusion;
mod junit;
mod lcov;
mod plan;
mod playing;
mod summary;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use lslvm_scene::files::{files_under, is_scene};
use lslvm_scene::{Contents, Error, Files, Output};
use playing::Finished;
use summary::Summary;

use crate::failure::Failure;
use crate::options::{Projects, TestOptions};

pub fn test(
    options: &TestOptions,
    files: Arc<dyn Files>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let scenes = files_under(&*files, &options.paths, "`.scene`", is_scene);
    let mut projects = Projects::new(files, &options.world.dialect);
    let defaults = projects.around(&options.paths[0])?;
    let chosen = options.world.or(&defaults.world);
    let project = chosen.dialect.project(&projects.files);
    // `--junit *.scene` takes a scene for the report. That is said first, even if it was the only one.
    let report = |path: &Option<PathBuf>, opening| {
        let inputs = scenes.as_deref().unwrap_or_default();
        path.as_deref()
            .map(|path| Output::new(&project, path, Contents::Report(opening), inputs))
            .transpose()
    };
    Output::require_distinct(&project, &[&options.junit, &options.coverage])?;
    let junit = report(&options.junit, junit::OPENING)?;
    let lcov = report(&options.coverage, lcov::OPENING)?;
    let suites = plan::suites(scenes?, options, &mut projects)?;

    let count = suites.iter().map(|suite| suite.cases.len()).sum();
    let threads = options.jobs.or(defaults.jobs).or(thread::available_parallelism().ok());
    let threads = threads.map_or(1, NonZero::get).min(count);
    let mut summary = Summary::begin(out, &chosen, count)?;
    let results = playing::play_all(&suites, threads, |finished| summary.line(finished))?;
    summary.end(&results)?;
    // A report may go to standard output too, and must come after the summary.
    out.flush()?;

    if let Some(report) = junit {
        write_report(&report, |out| junit::write(out, &results))?;
    }
    if let Some(report) = lcov {
        write_report(&report, |out| {
            lcov::write(out, results.iter().flat_map(|finished| &finished.counted))
        })?;
    }
    let worst = results.iter().flat_map(|finished| &finished.failure).map(Failure::status).max();
    worst.map_or(Ok(()), |status| Err(Failure::reported(status)))
}

fn write_report(
    output: &Output,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let mut bytes = Vec::new();
    output.write_made(write(&mut bytes).map(|()| bytes))
}
