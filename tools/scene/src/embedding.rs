//! [`ScenePlayer`], the part of this crate that the `lslvm` crate promises to embedders.
#![warn(missing_docs, missing_debug_implementations)]

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use lslvm_engine::internal::public_types;
use lslvm_engine::{Backend, Budget, Diagnostic, Engine, ErrorKind, Happening, Region};

use crate::error::plain;
use crate::files::Disk;
use crate::wording::Printable;
use crate::{
    BuildSettings, Dialect, Error, MemoryChoice, Observer, Player, Problem, Project, Scene,
    Scripts, SourceFile, Warning, World, WorldSettings,
};

/// Loads objects from their folders and plays scenes among them, as `lslvm test` does.
///
/// Each call goes on in the world that the last one left, even after an error. World time passes
/// only as lines need it, or by a `wait` line. It reads the files that a scene names, and writes
/// those that a `save` line names, so play only scenes that you trust.
pub struct ScenePlayer {
    world: World,
    log: Log,
}

#[derive(Default)]
struct Log {
    happenings: Vec<Happening>,
    warnings: Vec<String>,
}

impl ScenePlayer {
    /// An empty world, whose scripts know `engine`'s functions, constants and macros.
    ///
    /// They run on `backend` within `budget`, unless a `prim.toml` says otherwise.
    pub fn new(engine: &Engine, seed: u64, backend: Backend, budget: Budget) -> Self {
        let (pipeline, defines) = public_types::open_engine(engine);
        let dialect = Dialect { defines: defines.into(), ..Dialect::default() };
        let project = Project { files: Arc::new(Disk), pipeline: pipeline.clone(), dialect };
        let (profile, limit) = public_types::open_budget(budget);
        let memory = MemoryChoice { profile: Some(profile), limit: Some(limit) };
        let build = BuildSettings { backend: Some(backend), memory, ..BuildSettings::default() };
        let settings = WorldSettings { build, seed, ..WorldSettings::default() };
        Self { world: World::new(&project, settings), log: Log::default() }
    }

    /// Places a folder, a script or a saved object, as the line `object NAME PATH` does.
    ///
    /// The first avatar owns it. If there is none yet, one called `owner` is made.
    pub fn load_object(
        &mut self,
        name: &str,
        path: impl AsRef<Path>,
    ) -> Result<(), lslvm_engine::Error> {
        if self.world.known_names().contains(name) {
            return Err(public_error(&Error::Mistake(Problem::new(format_args!(
                "`{name}` is taken"
            )))));
        }
        self.play_scene(Ok(Scene::of_object(name, path.as_ref())))
    }

    /// Plays a `.scene` file, whose paths are relative to its own folder.
    ///
    /// If a line has a mistake, nothing is played. Otherwise it stops at the first line that fails.
    /// Each named test is played in a copy of the world, and one that fails stops no other.
    pub fn play_file(&mut self, path: impl AsRef<Path>) -> Result<(), lslvm_engine::Error> {
        self.play_scene(Scene::read(&self.world.project, path.as_ref(), self.world.known_names()))
    }

    /// Plays lines as [`Self::play_file`] does. Their paths are relative to the working folder.
    pub fn play(&mut self, lines: &str) -> Result<(), lslvm_engine::Error> {
        self.play_scene(self.world.parse(SourceFile::of_text("input", lines)))
    }

    /// What has happened since this was last called. It is all kept until then.
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.log.happenings)
    }

    /// What there has been to warn of, such as a file that is no kind of item.
    pub fn warnings(&self) -> &[String] {
        &self.log.warnings
    }

    /// Fails, as a test would, if there has been a fault or a script error that no line has
    /// expected, or what an `expect never` line forbids.
    pub fn verdict(&self) -> Result<(), lslvm_engine::Error> {
        self.world.test_verdict().map_err(|error| public_error(&error))
    }

    /// The regions, to be advanced by your own loop. There is at least one.
    ///
    /// [`Region::object`] and [`Region::avatar`] find things by the names that they were given here.
    pub fn into_regions(self) -> Vec<Region> {
        let backend = self.world.backend();
        let World { regions, project, .. } = self.world;
        let public = |region| public_types::region(region, project.pipeline.clone(), backend);
        regions.all.into_iter().map(public).collect()
    }

    fn play_scene(&mut self, scene: Result<Scene, Error>) -> Result<(), lslvm_engine::Error> {
        let mut player = Player::new(&mut self.world, [&mut self.log as &mut dyn Observer]);
        scene.and_then(|scene| player.play(&scene)).map_err(|error| public_error(&error))
    }
}

impl fmt::Debug for ScenePlayer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ScenePlayer").finish_non_exhaustive()
    }
}

impl Observer for Log {
    fn happening(
        &mut self,
        happening: &lslvm_world::Happening,
        _: Option<&str>,
        _: &Scripts,
    ) -> io::Result<()> {
        self.happenings.push(public_types::happening(happening.clone()));
        Ok(())
    }

    fn warning(&mut self, warning: &Warning) -> io::Result<()> {
        let problems = match warning {
            Warning::Compiler(found) => found.list.iter().map(|each| found.problem(each)).collect(),
            Warning::Other(problem) => vec![problem.clone()],
        };
        self.warnings.extend(problems.iter().map(|problem| Printable(&plain(problem)).to_string()));
        Ok(())
    }
}

fn public_error(error: &Error) -> lslvm_engine::Error {
    public_types::error(kind_of(error), Printable(&error.to_string()), diagnostics_of(error))
}

fn kind_of(error: &Error) -> ErrorKind {
    match error {
        Error::Compile(_) | Error::Mistake(Problem { place: Some(_), .. }) => ErrorKind::Compile,
        Error::Mistake(_) | Error::Unwritable { .. } | Error::Observer(_) => ErrorKind::Refused,
        Error::Unmet(_)
        | Error::OutOfTime(_)
        | Error::Unexpected { .. }
        | Error::Unsimulated(_) => ErrorKind::Unmet,
        Error::TooLarge { .. } => ErrorKind::DoesNotFit,
        Error::BadClip { .. } | Error::Unreadable { .. } => ErrorKind::Unreadable,
        Error::NoJit(_) => ErrorKind::Backend,
        Error::Several(errors) => kind_of(&errors[0]),
    }
}

fn diagnostics_of(error: &Error) -> Vec<Diagnostic> {
    match error {
        Error::Compile(found) => {
            let public = |each| public_types::diagnostic(found.file_of(each), Clone::clone(each));
            found.list.iter().map(public).collect()
        }
        Error::Mistake(problem) | Error::Unmet(problem) => {
            let Problem { place: Some(place), message, help, .. } = problem else {
                return Vec::new();
            };
            let diagnostic = lslvm_compiler::Diagnostic {
                help: help.clone(),
                ..lslvm_compiler::Diagnostic::error(place.span, message)
            };
            vec![public_types::diagnostic(&place.file, diagnostic)]
        }
        Error::Several(errors) => errors.iter().flat_map(diagnostics_of).collect(),
        _ => Vec::new(),
    }
}
