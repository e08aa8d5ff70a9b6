//! `lslvm test`.

mod junit;
mod lcov;
mod summary;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use lcov::Coverage;
use lslvm_compiler::Options;
use lslvm_world::WorldTime;
use summary::Summary;

use crate::engine::{Engine, Engines};
use crate::failure::Failure;
use crate::objects::Recipe;
use crate::options::TestOptions;
use crate::paths::files_under;
use crate::scene::{Player, Scene, is_scene};

/// How long the world runs after a scene's last line, so that a fault there is not missed.
const AFTERMATH: Duration = Duration::from_secs(1);

/// One scene on one back end.
struct Case {
    path: PathBuf,
    engine: Engine,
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
    let cases = cases(options)?;
    // Creating them first finds a bad path before the tests have taken their time.
    let junit = options.junit.as_deref().map(Report::create).transpose()?;
    let lcov = options.coverage.as_deref().map(Report::create).transpose()?;

    let mut summary = Summary::begin(out, options, cases.len())?;
    let results = run_all(&cases, options, |finished| summary.line(finished))?;
    summary.end(&results)?;

    if let Some(report) = junit {
        report.write(|out| junit::write(out, &results))?;
    }
    if let Some(report) = lcov {
        report.write(|out| lcov::write(out, results.iter().map(|finished| &finished.coverage)))?;
    }
    let worst = results.iter().flat_map(|finished| &finished.failure).map(Failure::status).max();
    worst.map_or(Ok(()), |status| Err(Failure::reported(status)))
}

fn cases(options: &TestOptions) -> Result<Vec<Case>, Failure> {
    let scenes = files_under(&options.paths, "`.scene`", is_scene)?;
    let engines = options.backend.map_or(vec![Engine::default()], Engines::engines);
    let case = |path: &PathBuf, engine: Engine| {
        let which = if engines.len() > 1 { format!(" ({})", engine.name()) } else { String::new() };
        Case { path: path.clone(), engine, name: format!("{}{which}", path.display()) }
    };
    Ok(scenes.iter().flat_map(|path| engines.iter().map(|&engine| case(path, engine))).collect())
}

/// Runs the cases side by side, and shows them in their own order.
fn run_all<'a>(
    cases: &'a [Case],
    options: &TestOptions,
    mut show: impl FnMut(&Finished<'_>) -> io::Result<()>,
) -> io::Result<Vec<Finished<'a>>> {
    let threads = options.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let (taken, (sender, receiver)) = (&AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for sender in vec![sender; threads.min(cases.len())] {
            scope.spawn(move || {
                loop {
                    let index = taken.fetch_add(1, Ordering::Relaxed);
                    let Some(case) = cases.get(index) else { break };
                    if sender.send((index, run_case(case, options))).is_err() {
                        break;
                    }
                }
            });
        }
        let (mut results, mut early) = (Vec::new(), BTreeMap::new());
        for (index, finished) in receiver {
            early.insert(index, finished);
            while let Some(next) = early.remove(&results.len()) {
                show(&next)?;
                results.push(next);
            }
        }
        Ok(results)
    })
}

fn run_case<'a>(case: &'a Case, options: &TestOptions) -> Finished<'a> {
    let start = Instant::now();
    let compiler =
        Options { counts_visits: options.coverage.is_some(), ..options.world.dialect.compiler() };
    let recipe = Recipe { compiler, ..Recipe::new(case.engine, &options.world) };
    let mut player = Player::new(&options.world, recipe);
    (player.must_finish, player.reloads) = (true, options.reload);
    let played = Scene::read(&case.path).and_then(|scene| player.play(&scene));
    let end =
        options.world.duration.map_or(player.region.now().after(AFTERMATH.into()), WorldTime::from);
    let played = played.and_then(|()| player.run_on(end));
    let failure =
        [played.err(), player.verdict(true).err()].into_iter().flatten().reduce(Failure::and);
    // A warning may be the cause.
    let warnings = Failure::Described { status: 0, text: player.warnings.join("\n") };
    Finished {
        case,
        failure: failure.map(|failure| failure.and(warnings)),
        real_time: start.elapsed(),
        world_time: player.region.now(),
        coverage: Coverage::of(&player.loader.scripts),
    }
}

struct Report<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> Report<'a> {
    fn create(path: &'a Path) -> Result<Self, Failure> {
        Ok(Self {
            path,
            file: File::create(path).map_err(|cause| Failure::unwritable(path, cause))?,
        })
    }

    fn write(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let mut out = BufWriter::new(self.file);
        write(&mut out)
            .and_then(|()| out.flush())
            .map_err(|cause| Failure::unwritable(self.path, cause))
    }
}

impl Finished<'_> {
    /// The account of its failure, without colours.
    fn plain_failure(&self) -> Option<String> {
        Some(anstream::adapter::strip_str(&self.failure.as_ref()?.describe()).to_string())
    }
}
