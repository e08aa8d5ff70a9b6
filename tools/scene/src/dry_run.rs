//! Loads the objects that a scene names, without playing it. That finds their mistakes, and the
//! files that the scene would read.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use lslvm_animation::Format;
use lslvm_engine::Backend;
use lslvm_vm::stored::Kind;
use lslvm_world::{Region, Settings};

use crate::files::{Entry, stored};
use crate::language::step::{Action, Setup, Statement};
use crate::objects::{Loaded, Loader};
use crate::{BuildSettings, Error, Files, Project, Scene, Scripts, Warning};

#[derive(Default)]
pub struct DryRun {
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
    pub scripts: Scripts,
    /// The files that are read only as the scene plays: clips and transcripts.
    unopened: Vec<PathBuf>,
}

impl DryRun {
    pub fn of(scene: &Scene, project: &Project, settings: BuildSettings) -> Self {
        let files = &*project.files;
        let mut run = Self::default();
        run.warnings.extend(scene.warnings.iter().cloned());
        let mut region = Region::new(Settings::default());
        let mut loaded = Loaded::default();
        // What an earlier line saves is not there yet, and what has been loaded needs no second look.
        let mut settled = HashSet::new();
        for step in scene.all_steps() {
            let (path, is_item) = match &step.statement {
                Statement::Setup(Setup::Object(object)) => (&object.path, false),
                Statement::Action(Action::Put { path, .. }) => (path, true),
                Statement::Setup(Setup::Save(_, path)) => {
                    settled.insert(path);
                    continue;
                }
                Statement::Transcript { path, .. } => {
                    run.unopened.push(path.clone());
                    continue;
                }
                _ => continue,
            };
            if !settled.insert(path) {
                continue;
            }
            let result = if stored::kind_of(files, path) == Some(Kind::Object) {
                let backend = settings.backend();
                stored::read(files, path, |bytes| project.pipeline.read_traveller(bytes, backend))
                    .map(drop)
            } else if is_item {
                let loader = Loader::new(project, settings, &mut loaded, &mut region);
                let (item, warnings) = loader.load_item(path, "item", None);
                run.warnings.extend(warnings);
                run.unopened.push(path.clone());
                item.map(drop)
            } else {
                let (blueprint, warnings) =
                    Loader::new(project, settings, &mut loaded, &mut region).load(path);
                run.warnings.extend(warnings);
                blueprint.map(|blueprint| {
                    let clips = region.clips_of(blueprint).into_iter();
                    run.unopened.extend(
                        clips.map(|clip| region.library().source(clip).name.clone().into()),
                    );
                })
            };
            run.errors.extend(result.err().map(|error| step.trail.locate_error(files, error)));
        }
        Self { scripts: loaded.scripts, ..run }
    }
}

impl Project {
    /// Whether a run of `inputs` would read `file`: as one of them, or as a part of one.
    pub(crate) fn would_read(&self, inputs: &[PathBuf], file: &Path) -> bool {
        let Ok(wanted) = self.files.real_path(file) else { return false };
        let watched = Arc::new(Watched { files: self.files.clone(), opened: Mutex::default() });
        let project = Project { files: watched.clone(), ..self.clone() };
        // The interpreter is always there, and what is read does not depend on the back end.
        let settings =
            BuildSettings { backend: Some(Backend::Interpreter), ..BuildSettings::default() };
        let mut read = inputs.to_vec();
        for input in inputs.iter().filter(|input| Format::of(input).is_none()) {
            if let Ok(scene) = Scene::at(&project, input) {
                read.extend(DryRun::of(&scene, &project, settings).unopened);
            }
        }
        read.append(&mut watched.opened.lock().unwrap_or_else(PoisonError::into_inner));
        read.iter().any(|path| self.files.real_path(path).is_ok_and(|real| real == wanted))
    }
}

/// Notes which files are opened, and changes none.
struct Watched {
    files: Arc<dyn Files>,
    opened: Mutex<Vec<PathBuf>>,
}

impl Files for Watched {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.files.entry(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.files.is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.real_path(path)
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.files.names_in(folder)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        // What is in a pipe must be left for the real run.
        if self.is_special(path) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
        self.files.open(path)
    }

    fn check_writable(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.check_writable(path)
    }

    fn write(&self, path: &Path, _: &[u8]) -> io::Result<()> {
        self.check_writable(path)
    }
}
