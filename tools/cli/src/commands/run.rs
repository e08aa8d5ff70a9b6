//! `lslvm run`.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use lslvm_pictures::Framing;
use lslvm_scene::files::{Disk, stored};
use lslvm_scene::{
    Contents, MemoryChoice, Observer, Output, Player, Problem, Project, Scene, World, WorldSettings,
};
use lslvm_vm::stored::Kind;

use super::prompt::Prompt;
use crate::failure::Failure;
use crate::options::{DEFAULT_DURATION, Projects, RunOptions};
use crate::output::{self, Printer, text};
use crate::picture::Picture;
use crate::recording::{Camera, Recording};

/// How long a recording goes on after its run has ended, unless `--for` gives its length.
const EPILOGUE_SECONDS: f64 = 1.0;

pub fn run(options: &RunOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let path = options.path.as_deref();
    let mut projects = Projects::on_disk(&options.world.dialect);
    let defaults = projects.around(path.unwrap_or(".".as_ref()))?;
    let (chosen, shown) = (options.world.or(&defaults.world), options.shown.or(&defaults.shown));
    let project = chosen.dialect.project(&projects.files);
    let mut settings = chosen.settings(defaults.backend_unless(options.backend));
    settings.reloads = options.reload;
    settings.traces |= shown.needs_traces();

    let saved = path.filter(|path| stored::kind_of(&Disk, path) == Some(Kind::World));
    let scene = path.filter(|_| saved.is_none()).map(|path| open_scene(&project, path, options));
    let scene = scene.transpose()?;

    // A run can be long, so a bad place for an output is reported before it.
    Output::require_distinct(&project, &[&options.save, &options.report.report, &options.record])?;
    let inputs = options.path.as_slice();
    let state = Contents::Stored(&[Kind::World, Kind::Object]);
    let save = options
        .save
        .as_deref()
        .map(|path| Output::new(&project, path, state, inputs))
        .transpose()?;
    let page = options.report.page(&project, "A run of", inputs)?;
    let rate = options.picture.fps;
    let picture = options
        .record
        .as_deref()
        .map(|path| Picture::new(&project, path, inputs, rate))
        .transpose()?;

    let (prompt, mut above_prompt) = options
        .interactive
        .then(|| Prompt::open(options.realtime, options.world.json))
        .transpose()?
        .unzip();
    let out = match &mut above_prompt {
        Some(Some(above_prompt)) => above_prompt,
        _ => out,
    };
    let mut printer =
        Printer::new(out, options.world.json, options.interactive || options.realtime)
            .showing(shown);
    let mut world = open_world(&project, settings, options, saved)?;
    world.script_watcher = prompt.as_ref().map(|prompt| prompt.debugging.watcher());
    let mut recording =
        Recording::new(page.is_some(), picture.as_ref().map(|_| rate), world.epoch());
    if let Some(camera) = recording.camera.as_mut().filter(|_| picture.is_some()) {
        camera.delay(options.picture.first_second());
    }

    let observers = [&mut printer as &mut dyn Observer].into_iter().chain(recording.observers());
    let mut player = Player::new(&mut world, observers);
    let played = scene.map_or(Ok(()), |scene| player.play(&scene)).map_err(Failure::from);
    let (ending, outcome) = match (played, prompt) {
        (Err(failure), _) if !player.world.has_begun() || matches!(failure, Failure::Output(_)) => {
            return Err(failure);
        }
        (Err(failure), _) => ("a line of the scene failed", Err(failure)),
        (Ok(()), Some(prompt)) => ("the prompt was closed", prompt.converse(&mut player)),
        (Ok(()), None) => {
            let duration = chosen.duration.unwrap_or(DEFAULT_DURATION);
            match player.run_on(player.world.epoch().after(duration.into())).map_err(Failure::from)
            {
                Ok(ending) => (text::ending(ending), Ok(())),
                Err(closed @ Failure::Output(_)) => return Err(closed),
                Err(failure) => ("a standing reply failed", Err(failure)),
            }
        }
    };

    printer.close(&world.regions, ending)?;
    if let Some(output) = &save {
        world.save(output)?;
    }
    if let Some(camera) = &mut recording.camera {
        film_epilogue(camera, &mut world);
    }
    if let Some(mut page) = page {
        page.add_run("", &world, &mut recording);
        page.write()?;
    }
    if let (Some(picture), Some(camera)) = (picture, &recording.camera) {
        let framing = Framing { tints_awake: options.tint_awake, ..options.picture.framing() };
        picture.write(&camera.film, &framing)?;
    }
    outcome.and(verdict(&world))
}

/// Fails for an unexpected fault, which has been shown already, for what `expect never` forbids,
/// and for what `--strict` refuses.
pub(super) fn verdict(world: &World) -> Result<(), Failure> {
    let fault = world.has_faulted().then_some(Failure::SCRIPT);
    let refused = world.breaches().chain(world.strict_verdict().err()).map(Failure::from);
    fault.into_iter().chain(refused).reduce(Failure::and).map_or(Ok(()), Err)
}

fn open_scene(project: &Project, path: &Path, options: &RunOptions) -> Result<Scene, Failure> {
    let mut scene = Scene::at(project, path)?;
    if let Some(text) = &options.filter {
        let all = Vec::from_iter(scene.tests().map(|test| test.name.clone()));
        scene.keep_tests(|test| test.name.contains(text));
        if scene.tests().next().is_none() {
            let problem = Problem::new(format_args!("no test's name has {text:?} in it"));
            return Err(Failure::unusable(
                problem.note(format_args!("the scene's tests are {all:?}")),
            ));
        }
        scene.unwrap_only_test();
    }
    Ok(scene)
}

fn open_world(
    project: &Project,
    settings: WorldSettings,
    options: &RunOptions,
    saved: Option<&Path>,
) -> Result<World, Failure> {
    let mut world = match saved {
        Some(path) => World::restore(project, settings, path)?,
        None => World::new(project, settings),
    };
    let typed = options.world.settings(None);
    let has_choices = typed.build.memory != MemoryChoice::default()
        || typed.seed != 0
        || typed.shuffle
        || options.world.pace.is_some();
    if saved.is_some() && has_choices {
        output::report(Problem::warning(
            "what was saved keeps its memory profiles and limits, its seed, its pace and its order of turns",
        ));
    }
    if options.interactive {
        world.expect_any_line();
    }
    world.paced_from = options.realtime.then(Instant::now);
    Ok(world)
}

/// Bones go on moving after the last thing has happened.
fn film_epilogue(camera: &mut Camera, world: &mut World) {
    let end = match world.settings.time_limit {
        Some(length) => world.epoch().seconds() + length.as_secs_f64(),
        None => world.now().seconds() + EPILOGUE_SECONDS,
    };
    camera.record(world.regions.first_mut(), end);
}
