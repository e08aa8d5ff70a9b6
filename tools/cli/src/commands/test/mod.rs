//! `lslvm test`.

mod junit;
mod lcov;
mod summary;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use lcov::Coverage;
use lslvm_scene::files::{Disk, files_under, is_scene};
use lslvm_scene::{
    BackendName, Contents, Error, KnownNames, Observer, Output, Player, Scene, Warning, World,
};
use lslvm_world::WorldTime;
use rayon_core::ThreadPoolBuilder;
use summary::Summary;

use crate::failure::Failure;
use crate::options::TestOptions;
use crate::output::problems;

/// How long the world runs after a scene's last line, so that a fault there is not missed.
const AFTERMATH: Duration = Duration::from_secs(1);

/// One scene on one back end.
struct Case {
    path: PathBuf,
    /// `None` for the default one.
    backend: Option<BackendName>,
    /// The path, and the back end if there are two.
    name: String,
}

struct Finished<'a> {
    case: &'a Case,
    failure: Option<Failure>,
    real_time: Duration,
    world_time: WorldTime,
    coverage: Coverage,
}

pub fn test(options: &TestOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let project = options.world.dialect.project();
    let scenes = files_under(&Disk, &options.paths, "`.scene`", is_scene);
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
    let cases = cases(&scenes?, options);

    let mut summary = Summary::begin(out, options, cases.len())?;
    let results = run_all(&cases, options, |finished| summary.line(finished))?;
    summary.end(&results)?;
    // A report may go to standard output too, and must come after the summary.
    out.flush()?;

    if let Some(report) = junit {
        write_report(&report, |out| junit::write(out, &results))?;
    }
    if let Some(report) = lcov {
        write_report(&report, |out| {
            lcov::write(out, results.iter().map(|finished| &finished.coverage))
        })?;
    }
    let worst = results.iter().flat_map(|finished| &finished.failure).map(Failure::status).max();
    worst.map_or(Ok(()), |status| Err(Failure::reported(status)))
}

fn cases(scenes: &[PathBuf], options: &TestOptions) -> Vec<Case> {
    let backends = match options.backend {
        Some(names) => names.each().iter().copied().map(Some).collect(),
        None => vec![None],
    };
    let case = |path: &PathBuf, backend: Option<BackendName>| {
        let mut case = Case { path: path.clone(), backend, name: path.display().to_string() };
        if backends.len() > 1 {
            case.name += &format!(" ({})", case.backend_name());
        }
        case
    };
    scenes.iter().flat_map(|path| backends.iter().map(|&backend| case(path, backend))).collect()
}

/// Runs the cases side by side, and shows them in their own order.
fn run_all<'a>(
    cases: &'a [Case],
    options: &TestOptions,
    mut show: impl FnMut(&Finished<'_>) -> io::Result<()>,
) -> io::Result<Vec<Finished<'a>>> {
    let threads = options.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let pool = ThreadPoolBuilder::new().num_threads(threads.min(cases.len())).build();
    let is_cancelled = &AtomicBool::new(false);
    pool.map_err(io::Error::other)?.in_place_scope_fifo(|scope| {
        let mut pending = Vec::new();
        for case in cases {
            let (sender, receiver) = mpsc::sync_channel(1);
            pending.push(receiver);
            scope.spawn_fifo(move |_| {
                if !is_cancelled.load(Ordering::Relaxed) {
                    _ = sender.send(run_case(case, options));
                }
            });
        }
        let results = pending.iter().flat_map(Receiver::recv);
        let shown = results.map(|finished| show(&finished).map(|()| finished)).collect();
        // If the output has failed, the cases that have yet to start are of no use.
        is_cancelled.store(true, Ordering::Relaxed);
        shown
    })
}

fn run_case<'a>(case: &'a Case, options: &TestOptions) -> Finished<'a> {
    let start = Instant::now();
    let mut settings = options.world.settings(case.backend);
    settings.build.counts_visits = options.coverage.is_some();
    settings.must_finish = true;
    settings.reloads = options.reload;
    let project = options.world.dialect.project();
    let mut world = World::new(&project, settings);
    let mut warnings = Vec::<Warning>::new();
    let mut player = Player::new(&mut world, [&mut warnings as &mut dyn Observer]);
    let played = Scene::read(&project, &case.path, KnownNames::default()).and_then(|scene| {
        player.play(&scene)?;
        let aftermath_end = player.world.now().after(AFTERMATH.into());
        player.run_on(options.world.duration.map_or(aftermath_end, WorldTime::from))
    });
    let errors = played.err().into_iter().chain(world.test_verdict().err());
    let failure = Error::if_any(errors).err().map(|error| {
        // A warning may be the cause.
        let text = warnings.iter().map(problems::warning).collect::<Vec<_>>().join("\n");
        Failure::from(error).and(Failure::Described { status: 0, text })
    });
    Finished {
        case,
        failure,
        real_time: start.elapsed(),
        world_time: world.now(),
        coverage: Coverage::of(world.scripts()),
    }
}

fn write_report(
    output: &Output,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let mut bytes = Vec::new();
    output.write_made(write(&mut bytes).map(|()| bytes))
}

impl Case {
    fn backend_name(&self) -> &'static str {
        self.backend.unwrap_or_default().as_str()
    }
}

impl Finished<'_> {
    /// The account of its failure, without colours.
    fn plain_failure(&self) -> Option<String> {
        Some(anstream::adapter::strip_str(&self.failure.as_ref()?.describe()).to_string())
    }
}
