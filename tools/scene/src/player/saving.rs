//! Saving and resuming what a scene has made, and crossing between its regions.

use std::io;
use std::path::Path;

use glam::Vec3;
use lslvm_engine::internal::{CrossingError, receive, send};
use lslvm_vm::stored::{Kind, Unloadable, require};
use lslvm_world::{AvatarId, Moment, PrimId, Refusal, Region, Traveller};

use super::{Regions, Stop, World};
use crate::files::stored;
use crate::language::step::NewObject;
use crate::{Contents, Error, KnownNames, Output, Problem, Project, WorldSettings};

impl World {
    /// Takes up a saved world. It keeps its own seed, memory profiles and limits.
    pub fn restore(project: &Project, settings: WorldSettings, path: &Path) -> Result<Self, Error> {
        let empty = Self::new(project, settings);
        let regions = stored::read(&*project.files, path, |bytes| {
            let regions = empty.project.pipeline.restore_world(bytes, empty.backend())?;
            let keep_one_time = regions.iter().all(|region| region.now() == regions[0].now());
            require(keep_one_time, "its regions differ in time")?;
            Ok(regions)
        })?;
        let names = KnownNames {
            avatars: regions
                .iter()
                .flat_map(Region::residents)
                .map(|(name, _)| name.into())
                .collect(),
            objects: regions.iter().flat_map(|region| region.names.keys().cloned()).collect(),
            ..KnownNames::default()
        };
        Ok(Self { epoch: regions[0].now(), names, regions: Regions::new(regions), ..empty })
    }

    /// A copy that goes on by itself. It shares the compiled code, with its counts of visits.
    pub(super) fn fork(&self) -> Result<Self, Error> {
        let file = Region::save_world(&self.regions.all);
        let regions = self.project.pipeline.restore_world(&file, self.backend());
        Ok(self.with_regions(Regions::new(regions.map_err(unreadable_own_bytes)?)))
    }

    /// A copy that goes on exactly as this one will, with its expectations in progress. There is none
    /// while some happening has yet to be passed on.
    pub fn snapshot(&self) -> Option<Self> {
        let is_settled =
            self.regions.all.iter().all(|region| region.moment().happenings().is_empty());
        let mut copy = is_settled.then(|| self.fork().ok())??;
        (copy.watcher, copy.regions.focus) = (self.watcher.clone(), self.regions.focus);
        Some(copy)
    }

    /// Saves the whole world, or its first object if the extension is that of a saved object.
    pub fn save(&self, output: &Output) -> Result<(), Error> {
        match stored::named_kind(output.path()) {
            Some(Kind::Object) => {
                output.write_made(self.first_object_saved().map_err(io::Error::other))
            }
            _ => output.write(&Region::save_world(&self.regions.all)),
        }
    }

    fn first_object_saved(&self) -> Result<Vec<u8>, Refusal> {
        let first = self.names.objects.first().and_then(|name| self.regions.object(name));
        let (region, root) = first.ok_or_else(|| Refusal("there is no object".into()))?;
        self.regions.all[region].save_object(root)
    }

    pub(super) fn save_object(&self, name: &str, path: &Path) -> Result<(), Stop> {
        let output = Output::new(&self.project, path, Contents::Stored(&[Kind::Object]), &[])?;
        Ok(output.write(&self.region().save_object(self.object(name)?)?)?)
    }

    pub(super) fn restore_object(
        &mut self,
        object: &NewObject,
        owner: AvatarId,
    ) -> Result<PrimId, Stop> {
        if self.settings.build.surveyed.is_some() {
            let path = object.path.display();
            let message = format!("`{path}` is saved, and only a script's start can be surveyed");
            return Err(Error::Mistake(Problem::new(message)).into());
        }
        let saved = stored::read(&*self.project.files, &object.path, |bytes| {
            self.project.pipeline.read_traveller(bytes, self.backend())
        })?;
        let root = self.region_mut().restore_object(&saved, owner, object.position)?;
        self.region_mut().relabel(root, &object.name);
        Ok(root)
    }

    /// Moves a traveller from the region in focus to the one named `to`, which is made if need be.
    pub(super) fn cross(
        &mut self,
        traveller: Traveller,
        to: &str,
        at: Option<Vec3>,
    ) -> Result<(), Stop> {
        let indexes = [self.regions.focus, self.regions.find_or_make(to)?];
        let (pipeline, backend) = (&self.project.pipeline, self.backend());
        let Ok([from, into]) = self.regions.all.get_disjoint_mut(indexes) else {
            return Err(Refusal(format!("it is in {to} already")).into());
        };
        match send(from, traveller, |file| receive(into, file, at, pipeline, backend)) {
            Ok(_) => Ok(()),
            Err(CrossingError::Refused(refusal)) => Err(refusal.into()),
            Err(CrossingError::Unloadable(cause)) => Err(unreadable_own_bytes(cause).into()),
        }
    }

    /// Saves the world and restores it. A fresh pipeline does that, so that the code is read back too.
    pub(super) fn reload(&mut self) -> Result<(), Error> {
        let file = Region::save_world(&self.regions.all);
        let restored = self.project.pipeline.fresh().restore_world(&file, self.backend());
        let mut restored = restored.map_err(unreadable_own_bytes)?;
        for (old, new) in self.regions.all.iter_mut().zip(&mut restored) {
            old.pass_happenings_to(new);
        }
        self.regions.all = restored;
        Ok(())
    }
}

fn unreadable_own_bytes(cause: Unloadable) -> Error {
    Error::unloadable(Path::new("the saved form"), cause)
}
