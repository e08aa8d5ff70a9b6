//! `lslvm bench`: times the back ends on the same script, folder or scene, in turns.

mod report;
mod subject;
mod transcript;
mod trial;

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lslvm_scene::{BackendName, Player, Problem};
use lslvm_world::WorldTime;

use crate::failure::{self, Failure};
use crate::options::{BenchOptions, DEFAULT_DURATION, Projects};
use crate::output::{self, json, problems};
use crate::page::Page;
use crate::recording::Recording;
use report::{Comparison, Series};
use subject::{Kind, Subject};
use transcript::Transcript;
use trial::Trial;

const BACKENDS: [BackendName; 3] = [BackendName::Interp, BackendName::Jit, BackendName::Auto];

/// What has not finished in this much real time is taken to have no end.
const PATIENCE: Duration = Duration::from_secs(5);
/// The world time that passes between two looks at the real clock, while an end is sought.
const PROBE_STEP: Duration = Duration::from_secs(1);

/// Unless told otherwise, as many runs as fit this time, within these bounds.
const TIME_FOR_RUNS: Duration = Duration::from_secs(1);
const RUNS: (u32, u32) = (5, 25);

pub fn bench(options: &BenchOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let mut projects = Projects::on_disk(&options.world.dialect);
    let project = options.world.dialect.project(&projects.files);
    let mut page = options.report.page(&project, "The back ends on", &options.paths)?;
    let outcome = failure::for_each(&options.paths, |path| {
        let chosen = options.world.or(&projects.around(path)?.world);
        let subject = Subject::open(&chosen.dialect.project(&projects.files), path, &chosen)?;
        let comparison = measure(&subject, options.runs)?;
        if options.world.json {
            json::line(out, &comparison.json(&subject))?;
        } else {
            out.write_all(comparison.table(&subject).as_bytes())?;
        }
        out.flush()?;
        if let Some(page) = &mut page {
            add_to_page(page, &subject, &comparison)?;
        }
        judge(&subject, comparison)
    });
    page.map_or(Ok(()), Page::write).and(outcome)
}

fn measure(subject: &Subject, runs: Option<u32>) -> Result<Comparison, Failure> {
    let style =
        ProgressStyle::with_template("{msg:<12} {bar:40} {pos}/{len}").expect("it is valid");
    let progress = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
    progress.set_message("warming up");
    let deadline = match subject.options.duration {
        Some(duration) => duration.into(),
        None if subject.kind == Kind::Scene => DEFAULT_DURATION.into(),
        None => natural_end(subject, &progress)?,
    };

    let start = Instant::now();
    let mut series = Vec::new();
    for backend in BACKENDS {
        let warm_up = Trial::run(subject, backend, deadline, Transcript::with_lines())?;
        series.push(Series { backend, warm_up, trials: Vec::new() });
    }
    let fitting = TIME_FOR_RUNS.div_duration_f64(start.elapsed()) as u32;
    let runs = runs.unwrap_or(fitting.clamp(RUNS.0, RUNS.1));
    for warning in &series[0].warm_up.warnings {
        progress.suspend(|| output::note_all(&problems::warning(warning)));
    }

    progress.set_length(u64::from(runs) * BACKENDS.len() as u64);
    for _ in 0..runs {
        for Series { backend, trials, .. } in &mut series {
            progress.set_message(backend.as_str());
            trials.push(Trial::run(subject, *backend, deadline, Transcript::default())?);
            progress.inc(1);
        }
    }
    Ok(Comparison { series })
}

/// A deadline that lets the scripts of one object end by themselves, if they ever do.
fn natural_end(subject: &Subject, progress: &ProgressBar) -> Result<WorldTime, Failure> {
    let mut world = subject.world(BackendName::Auto);
    let mut player = Player::new(&mut world, []);
    player.play(&subject.scene)?;
    let start = Instant::now();
    while start.elapsed() < PATIENCE && !player.world.is_out_of_time() {
        let Some(next) = player.world.regions.first_mut().next_time() else {
            // A margin for the interpreter, whose profile may have other delays; and still an end,
            // in case its own memory figures send it into a loop.
            let twice = Duration::from_secs_f64(2.0 * player.world.now().seconds());
            return Ok(twice.max(DEFAULT_DURATION).into());
        };
        player.run_on(next.after(PROBE_STEP.into()))?;
    }
    let (name, seconds) = (subject.name(), DEFAULT_DURATION.as_secs());
    let message =
        format!("`{name}` does not end, so its first {seconds}s are timed; --for sets that");
    progress.suspend(|| output::report(Problem::warning(message)));
    Ok(DEFAULT_DURATION.into())
}

fn add_to_page(page: &mut Page, subject: &Subject, comparison: &Comparison) -> Result<(), Failure> {
    page.add_bars(&subject.name(), &comparison.bars());
    page.add_summary(&comparison.table(subject));
    // Keeping a journal takes time, so these runs are not the timed ones.
    for Series { backend, warm_up, .. } in &comparison.series {
        let mut world = subject.world(*backend);
        let mut recording = Recording::new(true, None, world.epoch());
        let mut player = Player::new(&mut world, recording.observers());
        player.play(&subject.scene)?;
        player.run_on(warm_up.world_time)?;
        let heading = format!("{} on {}", subject.name(), backend.as_str());
        page.add_run(&heading, &world, &mut recording);
    }
    Ok(())
}

/// Shows the faults. Fails if the outputs differ, and otherwise as `run` would.
fn judge(subject: &Subject, mut comparison: Comparison) -> Result<(), Failure> {
    for alike in comparison.series.chunk_by(|a, b| a.fault() == b.fault()) {
        if let Some(fault) = alike[0].fault() {
            let names: Vec<_> = alike.iter().map(|series| series.backend.as_str()).collect();
            output::note(format_args!("on {}:\n{fault}", names.join(", ")));
        }
    }
    if comparison.same_output() {
        return comparison.series.swap_remove(0).warm_up.verdict;
    }
    let help = "each back end has its own memory profile; `--memory` gives them the same one";
    let help = (!comparison.same_profile()).then(|| help.into());
    let message = format!("the back ends' outputs differ for `{}`", subject.name());
    let notes = comparison.first_difference();
    Err(Failure::failed(Problem { notes, ..Problem::new(message).help(help) }))
}
