//! Saving and resuming what a scene has made, and crossing between its regions.

use std::path::Path;

use glam::Vec3;
use lslvm_vm::stored::{Kind, Unloadable};
use lslvm_world::{AvatarId, Parcel, PrimId, Refusal, Region, Traveller, WorldTime};

use super::Regions;
use super::player::{Player, Stop};
use super::step::NewObject;
use crate::failure::Failure;
use crate::options::WorldOptions;
use crate::output::Problem;
use crate::stored_file;

impl Player<'_> {
    /// Takes up a saved world, before any line is played.
    pub fn resume(&mut self, path: &Path, options: &WorldOptions) -> Result<(), Failure> {
        let regions = stored_file::read(path, |bytes| {
            let regions = Region::restore_world(bytes, &self.loader.scripts.linker)?;
            lslvm_vm::stored::require(
                regions.iter().all(|it| it.now() == regions[0].now()),
                "its regions differ in time",
            )
            .map(|()| regions)
        })?;
        self.avatars =
            regions.iter().flat_map(Region::residents).map(|(name, _)| name.into()).collect();
        self.objects = regions.iter().flat_map(|region| region.names.keys().cloned()).collect();
        self.region = Regions::new(regions);
        self.epoch = self.region.now();
        self.end = self.epoch.after(self.end).min(WorldTime::END);
        self.film.iter_mut().for_each(|film| film.start = self.epoch.seconds());
        let WorldOptions { budget, seed, shuffle, .. } = options;
        let is_overruled =
            budget.memory.is_some() || budget.memory_limit.is_some() || *seed != 0 || *shuffle;
        let text =
            "what was saved keeps its memory profiles and limits, its seed and its order of turns";
        self.warn(is_overruled.then(|| Problem::warning(text).to_string()))
    }

    /// The world, or by the extension the first object.
    pub fn save(&mut self, path: &Path) -> Result<(), Failure> {
        if stored_file::named_kind(path) != Some(Kind::Object) {
            return stored_file::write(path, &Region::save_world(&self.region.all));
        }
        let first = self.objects.first().and_then(|name| self.region.object(name));
        let first = first.ok_or_else(|| Refusal("there is no object".into()));
        let bytes = first.and_then(|(region, prim)| self.region.all[region].save_object(prim));
        stored_file::write(
            path,
            &bytes.map_err(|cause| Failure::unwritable(path, std::io::Error::other(cause)))?,
        )
    }

    pub(super) fn save_object(&mut self, name: &str, path: &Path) -> Result<(), Stop> {
        self.settle()?;
        stored_file::check_destination(path, &[Kind::Object])?;
        Ok(stored_file::write(path, &self.region.save_object(self.object(name)?)?)?)
    }

    pub(super) fn restore_object(
        &mut self,
        object: &NewObject,
        owner: AvatarId,
    ) -> Result<PrimId, Stop> {
        if self.loader.scripts.recipe.surveyed.is_some() {
            let text = format_args!(
                "`{}` is saved, and only a script's start can be surveyed",
                object.path.display()
            );
            return Err(Failure::unusable(Problem::new(text)).into());
        }
        let parcel = stored_file::read(&object.path, |bytes| {
            Parcel::read(bytes, &self.loader.scripts.linker)
        })?;
        let root = self.region.restore_object(&parcel, owner, object.position)?;
        self.region.relabel(root, &object.name);
        Ok(root)
    }

    /// From the region in focus.
    pub(super) fn cross(
        &mut self,
        traveller: Traveller,
        to: &str,
        at: Option<Vec3>,
    ) -> Result<(), Stop> {
        let destination = self.region.find_or_make(to)?;
        if destination == self.region.focus {
            return Err(Refusal(format!("it is in {to} already")).into());
        }
        let parcel = Parcel::read(&self.region.pack(traveller)?, &self.loader.scripts.linker)
            .map_err(own_bytes)?;
        self.region.all[destination].arrive(&parcel, at)?;
        self.region.see_off(traveller)?;
        Ok(())
    }

    /// Nothing is remembered, so that all of the code is read back too.
    pub(super) fn reload(&mut self) -> Result<(), Failure> {
        let linker = self.loader.scripts.recipe.engine.linker();
        let mut restored = Region::restore_world(&Region::save_world(&self.region.all), &linker)
            .map_err(own_bytes)?;
        self.region
            .all
            .iter_mut()
            .zip(&mut restored)
            .for_each(|(old, new)| old.pass_happenings_to(new));
        self.region.all = restored;
        Ok(())
    }
}

fn own_bytes(cause: Unloadable) -> Failure {
    Failure::unloadable(Path::new("the saved form"), cause)
}
