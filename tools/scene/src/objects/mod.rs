//! Objects as files. A script alone is a prim, and so is a folder, whose files are its inventory
//! and whose sub-folders are its linked prims.

mod inventory;
mod kinds;
mod manifest;
mod patterns;
mod prim_toml;
mod scripts;
mod upload;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use glam::Vec3;
pub(crate) use inventory::Replaced;
pub use kinds::ItemKind;
pub(crate) use kinds::{check_item_name, usual_name};
use lslvm_vm::stored::Kind;
use lslvm_world::{Blueprint, BlueprintId, Placement, PrimPlan, REGION_CENTRE, Region};
pub use manifest::Manifest;
pub use prim_toml::PRIM_TOML;
pub use prim_toml::{ItemSettings, PrimToml};
pub use scripts::{LinkedScript, Scripts};
pub use upload::UploadOptions;

use crate::files::{extension, files_under, in_any_case, is_script, stem, stored};
use crate::project::{Bounds, Included};
use crate::{BuildSettings, Error, Files, Project, Warning};

/// Second Life's limit.
const MAX_PRIMS: usize = 256;

/// What a world has loaded so far, so that nothing is read twice.
#[derive(Clone, Default)]
pub struct Loaded {
    pub scripts: Scripts,
    /// By the region's number, the object's real path, and whether it has a past.
    blueprints: HashMap<(u16, PathBuf, bool), BlueprintId>,
    /// Real paths.
    notecards: HashSet<PathBuf>,
}

impl Loaded {
    /// Whether the file of this real path is a notecard in some object.
    pub fn has_read(&self, real: &Path) -> bool {
        self.notecards.contains(real)
    }
}

/// Reads one object into a region, and every object that it can rez.
pub struct Loader<'a> {
    project: &'a Project,
    settings: BuildSettings,
    loaded: &'a mut Loaded,
    region: &'a mut Region,
    /// Objects that have an id, and have yet to be read, with the name of each that is to have a past.
    unread: Vec<(PathBuf, BlueprintId, Option<String>)>,
    /// Reading goes on after a bad file, so that one run reports them all.
    errors: Vec<Error>,
    warnings: Vec<Warning>,
}

/// What one folder gives.
struct PrimFolder {
    plan: PrimPlan,
    settings: PrimToml,
    /// The sub-folders that are prims too.
    linked: Vec<PathBuf>,
}

impl<'a> Loader<'a> {
    pub fn new(
        project: &'a Project,
        settings: BuildSettings,
        loaded: &'a mut Loaded,
        region: &'a mut Region,
    ) -> Self {
        Self {
            project,
            settings,
            loaded,
            region,
            unread: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// There may be warnings even where it fails.
    pub fn load(mut self, path: &Path) -> (Result<BlueprintId, Error>, Vec<Warning>) {
        let id = self.blueprint_id(path, None).map_err(|cause| Error::unreadable(path, cause));
        self.finish(id)
    }

    /// Reads the objects that `wanted` refers to, and fails if any of them does.
    fn finish<T>(mut self, wanted: Result<T, Error>) -> (Result<T, Error>, Vec<Warning>) {
        let mut new_ids = Vec::new();
        while let Some((path, id, name)) = self.unread.pop() {
            new_ids.push(id);
            match self.blueprint(&path) {
                Ok(mut blueprint) => {
                    blueprint.awaits_past_as = name.filter(|_| blueprint.original.is_none());
                    self.region.define_blueprint(id, blueprint)
                }
                Err(error) => self.errors.push(error),
            }
        }
        if !self.errors.is_empty() {
            // They are read again once the user has mended them.
            let here = self.region.number();
            self.loaded
                .blueprints
                .retain(|(region, ..), id| *region != here || !new_ids.contains(id));
        }
        (Error::if_any(self.errors).and(wanted), self.warnings)
    }

    fn files(&self) -> &'a dyn Files {
        &*self.project.files
    }

    /// An object has its id before it is read, so that it can hold a copy of itself. One that is to
    /// have a past has the name of its item.
    fn blueprint_id(&mut self, path: &Path, past_as: Option<&str>) -> io::Result<BlueprintId> {
        let files = self.files();
        // A pipe exists, but has no real path.
        let real = files.real_path(path).or_else(|_| files.entry(path).map(|_| path.into()))?;
        let identity = (self.region.number(), real, past_as.is_some());
        Ok(*self.loaded.blueprints.entry(identity).or_insert_with(|| {
            let id = self.region.reserve_blueprint();
            self.unread.push((path.to_owned(), id, past_as.map(str::to_owned)));
            id
        }))
    }

    fn blueprint(&mut self, path: &Path) -> Result<Blueprint, Error> {
        let files = self.files();
        if stored::kind_of(files, path) == Some(Kind::Object) {
            return self.saved_object(path);
        }
        if !files.is_folder(path) {
            let code = self.script(path, &ItemSettings::default())?;
            return Ok(Blueprint::of_script(&stem(files, path), code));
        }
        let included = self.project.included_by(&scripts_under(files, path));
        let bounds = self.project.bounds_of(path);
        let root = self.prim(path, &bounds, &included, REGION_CENTRE)?;
        let mut children = Vec::new();
        let mut unvisited = Vec::from_iter(root.linked.into_iter().rev());
        while let Some(folder) = unvisited.pop() {
            if leads_back_up(files, &folder) {
                let cause = io::Error::other("it leads back to a folder above it");
                return Err(Error::unreadable(&folder, cause));
            }
            if children.len() + 1 == MAX_PRIMS {
                let cause = io::Error::other(format!("an object has {MAX_PRIMS} prims at most"));
                return Err(Error::unreadable(path, cause));
            }
            let mut child = self.prim(&folder, &bounds, &included, Vec3::ZERO)?;
            child.plan.name.get_or_insert_with(|| stem(files, &folder));
            children.push(child.plan);
            unvisited.extend(child.linked.into_iter().rev());
        }
        Ok(Blueprint {
            root: root.plan,
            children,
            masks: root.settings.masks(),
            is_rigid: root.settings.animesh == Some(false),
            status: root.settings.status(),
            ..Blueprint::default()
        })
    }

    fn saved_object(&mut self, path: &Path) -> Result<Blueprint, Error> {
        let (pipeline, backend) = (&self.project.pipeline, self.settings.backend());
        let blueprint = stored::read(self.files(), path, |file| {
            Ok(self.region.blueprint_of(&pipeline.read_traveller(file, backend)?, file))
        })?;
        blueprint.map_err(|refusal| Error::unreadable(path, io::Error::other(refusal)))
    }

    fn prim(
        &mut self,
        folder: &Path,
        bounds: &Bounds<'_>,
        included: &Included<'_>,
        usual_position: Vec3,
    ) -> Result<PrimFolder, Error> {
        let project = self.project;
        let mut manifest = Manifest::read(project, folder, bounds, included)?;
        self.warnings
            .extend(manifest.settings.file.as_ref().and_then(|it| project.encoding_warning(it)));
        manifest.warnings.drain(..).for_each(|warning| self.warn(warning));
        let items = self.inventory(folder, &manifest)?;
        let Manifest { settings, folders: mut linked, items: listed, .. } = manifest;
        // The scripts that come from elsewhere may include from a sub-folder too.
        let from_elsewhere = listed.into_iter().filter(|item| item.kind == ItemKind::Script);
        let mut from_elsewhere = Vec::from_iter(from_elsewhere.flat_map(|item| item.path));
        from_elsewhere.retain(|path| !linked.is_empty() && path.parent() != Some(folder));
        let also_included = project.included_by(&from_elsewhere);
        linked.retain(|inner| {
            [included, &also_included].iter().all(|it| !is_library(project, inner, it))
        });

        let position = settings.position.map_or(usual_position, |position| position.0);
        let plan = PrimPlan {
            name: settings.name.clone(),
            description: settings.description.clone(),
            placement: Placement { position, rotation: settings.rotation() },
            size: settings.size.map_or(PrimPlan::default().size, |size| size.0),
            shape: settings.shape as i32,
            items,
        };
        Ok(PrimFolder { plan, settings, linked })
    }
}

fn scripts_under(files: &dyn Files, folder: &Path) -> Vec<PathBuf> {
    files_under(files, &[folder.into()], "", |path| is_script(files, path)).unwrap_or_default()
}

pub fn has_prim_toml(files: &dyn Files, folder: &Path) -> bool {
    in_any_case(files, folder, PRIM_TOML.as_ref()).is_some()
}

/// Whether a folder holds only files to include, of which some are included. It is then no prim.
fn is_library(project: &Project, folder: &Path, included: &Included<'_>) -> bool {
    let files = &*project.files;
    let is_whole_script = |path: &PathBuf| {
        !included.contains(path)
            && (extension(path) == "lslc"
                || project.read_text(path).is_ok_and(|file| file.source.text().contains("default")))
    };
    included.has_any_under(folder)
        && !has_prim_toml(files, folder)
        && !scripts_under(files, folder).iter().any(is_whole_script)
}

/// Whether a folder is a symbolic link to one of the folders that hold it.
fn leads_back_up(files: &dyn Files, folder: &Path) -> bool {
    let mut places = folder.ancestors().flat_map(|place| files.real_path(place));
    let Some(own) = places.next() else { return false };
    files.is_link(folder) && places.any(|above| above.starts_with(&own))
}
