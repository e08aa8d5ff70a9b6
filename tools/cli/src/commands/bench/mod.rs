//! `lslvm bench`: times both back ends on the same script, in turns.

mod report;
mod trial;

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lslvm_engine::internal::Pipeline;
use lslvm_scene::files::{Disk, stem};
use lslvm_scene::{BackendName, Error, Player, Problem, Project, Scene, SourceFile, World};
use lslvm_world::{Ending, WorldTime};

use super::compiling::reported;
use crate::failure::{self, Failure};
use crate::options::{BenchOptions, DEFAULT_DURATION};
use crate::output::{self, json, problems};
use crate::page::Page;
use crate::recording::Recording;
use report::{Comparison, Series};
use trial::Trial;

const BACKENDS: [BackendName; 2] = [BackendName::Interp, BackendName::Jit];

/// A script that the JIT has not finished in this much real time is taken to have no end.
const PATIENCE: Duration = Duration::from_secs(5);

/// Unless told otherwise, as many runs as fit this time, within these bounds.
const TIME_FOR_RUNS: Duration = Duration::from_secs(1);
const RUNS: (u32, u32) = (5, 25);

pub fn bench(options: &BenchOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let project = options.world.dialect.project();
    let mut page = options.report.page(&project, "The two back ends on", &options.files)?;
    let outcome = failure::for_each(&options.files, |path| {
        bench_file(&project, path, options, page.as_mut(), out)
    });
    page.map_or(Ok(()), Page::write).and(outcome)
}

fn bench_file(
    project: &Project,
    path: &Path,
    options: &BenchOptions,
    page: Option<&mut Page>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let file = project.read_script(path)?;
    let compilation = project.compile(&file, project.dialect.compiler_options());
    let sources = compilation.diagnostics.files.clone();
    reported(compilation)?;
    let timed = Project { pipeline: Pipeline::compiling_ahead(), ..project.clone() };
    let comparison = measure(&timed, &file, options)?;
    if options.world.json {
        json::line(out, &comparison.json(&file))?;
    } else {
        out.write_all(comparison.table(&file).as_bytes())?;
    }
    out.flush()?;
    if let Some(page) = page {
        page.add_bars(file.path(), &comparison.bars());
        page.add_summary(&comparison.table(&file));
        // Keeping a journal takes time, so these runs are not the timed ones.
        for Series { backend, trials } in &comparison.series {
            let mut world = World::new(project, options.world.settings(Some(*backend)));
            let mut recording = Recording::new(true, None, world.epoch());
            let mut player = Player::new(&mut world, recording.observers());
            player.play(&Scene::of_object(&stem(&Disk, path), path))?;
            player.run_on(trials[0].world_time)?;
            page.add_run(
                &format!("{} on {}", file.path(), backend.as_str()),
                &world,
                &mut recording,
            );
        }
    }

    for Series { backend, trials } in &comparison.series {
        if let Some(fault) = &trials[0].fault {
            output::note(format_args!("on {}:", backend.as_str()));
            output::note(problems::fault(&sources, &stem(&Disk, path), fault));
        }
    }
    if !comparison.same_output() {
        let help = "each back end has its own memory profile; `--memory` gives them the same one";
        let help = options.world.limits.memory.is_none().then(|| help.into());
        return Err(Failure::failed(Problem::new("the back ends' outputs differ").help(help)));
    }
    let trial = &comparison.series[0].trials[0];
    if options.world.strict && !trial.unsimulated.is_empty() {
        return Err(Error::Unsimulated(trial.unsimulated.iter().copied().collect()).into());
    }
    trial.fault.as_ref().map_or(Ok(()), |_| Err(Failure::SCRIPT))
}

fn measure(
    project: &Project,
    file: &SourceFile,
    options: &BenchOptions,
) -> Result<Comparison, Failure> {
    let style =
        ProgressStyle::with_template("{msg:<12} {bar:40} {pos}/{len}").expect("it is valid");
    let progress = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
    progress.set_message("warming up");
    let deadline = match options.world.duration {
        Some(duration) => duration.into(),
        None => natural_end(project, file, options, &progress)?,
    };
    let trial = |backend| Trial::run(project, file, backend, &options.world, deadline, None);

    let start = Instant::now();
    BACKENDS.into_iter().try_for_each(|backend| trial(backend).map(drop))?;
    let fitting = TIME_FOR_RUNS.div_duration_f64(start.elapsed()) as u32;
    let runs = options.runs.unwrap_or(fitting.clamp(RUNS.0, RUNS.1));

    progress.set_length(u64::from(runs) * BACKENDS.len() as u64);
    let mut series = BACKENDS.map(|backend| Series { backend, trials: Vec::new() });
    for _ in 0..runs {
        for Series { backend, trials } in &mut series {
            progress.set_message(backend.as_str());
            trials.push(trial(*backend)?);
            progress.inc(1);
        }
    }
    Ok(Comparison { series })
}

/// A deadline that lets the script end by itself, if it ever does.
fn natural_end(
    project: &Project,
    file: &SourceFile,
    options: &BenchOptions,
    progress: &ProgressBar,
) -> Result<WorldTime, Failure> {
    let probe = Trial::run(
        project,
        file,
        BackendName::Jit,
        &options.world,
        WorldTime::END,
        Some(PATIENCE),
    )?;
    if probe.ending == Ending::Quiet {
        // A margin for the interpreter, whose profile may have other delays; and still an end,
        // in case its own memory figures send it into a loop.
        return Ok(Duration::from_secs_f64(2.0 * probe.world_time.seconds())
            .max(DEFAULT_DURATION)
            .into());
    }
    let (name, seconds) = (file.path(), DEFAULT_DURATION.as_secs());
    let message =
        format!("`{name}` does not end, so its first {seconds}s are timed; --for sets that");
    progress.suspend(|| output::report(Problem::warning(message)));
    Ok(DEFAULT_DURATION.into())
}
