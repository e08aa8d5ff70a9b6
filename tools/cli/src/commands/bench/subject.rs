//! What is timed, and the world that it is given on each back end.

use std::path::Path;

use lslvm_engine::internal::Pipeline;
use lslvm_scene::files::is_scene;
use lslvm_scene::{BackendName, Project, Scene, World};

use crate::failure::Failure;
use crate::options::WorldOptions;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Script,
    Folder,
    Scene,
}

pub struct Subject<'a> {
    pub path: &'a Path,
    pub kind: Kind,
    pub scene: Scene,
    pub options: &'a WorldOptions,
    project: Project,
}

impl<'a> Subject<'a> {
    pub fn open(
        project: &Project,
        path: &'a Path,
        options: &'a WorldOptions,
    ) -> Result<Self, Failure> {
        let kind = if project.files.is_folder(path) {
            Kind::Folder
        } else if is_scene(path) {
            Kind::Scene
        } else {
            Kind::Script
        };
        let mut project = project.clone();
        // A product has many handlers that a run never reaches, and `run` would not compile them.
        if kind == Kind::Script {
            project.pipeline = Pipeline::compiling_ahead();
        }
        Ok(Self { path, kind, scene: Scene::at(&project, path)?, options, project })
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// An empty world, in which nothing has been compiled yet.
    pub fn world(&self, backend: BackendName) -> World {
        let mut settings = self.options.settings(Some(backend));
        // Few products fit the interpreter's own profile, and many ask how much memory is free.
        settings.build.ignores_backend_profile = self.kind != Kind::Script;
        World::new(&self.project, settings)
    }
}
