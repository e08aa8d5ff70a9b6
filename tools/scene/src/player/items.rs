//! The lines that change a prim's inventory.

use std::path::Path;

use lslvm_world::Asset;

use super::checks::unknown;
use super::{Player, Stop, World};
use crate::language::step::Link;
use crate::objects::{Loader, Replaced, usual_name};

impl Player<'_> {
    /// Reads a file afresh, and puts it in the place of any item of its name.
    pub(super) fn put(&mut self, into: &Link, path: &Path, name: Option<&str>) -> Result<(), Stop> {
        let (prim, build) = (self.world.prim(into)?, self.world.build_settings());
        let World { project, loaded, regions, .. } = &mut *self.world;
        let name = name.map_or_else(|| usual_name(&*project.files, path), str::to_owned);
        let region = regions.focused_mut();
        let replaced =
            region.item(prim, &name).map(|(item, budget)| Replaced { item: item.clone(), budget });
        let (item, warnings) =
            Loader::new(project, build, loaded, region).load_item(path, &name, replaced);
        self.warn(warnings)?;
        let item = item?;

        let clips = match item.asset {
            Asset::Animation(clip) => Vec::from_iter(clip),
            Asset::Object(blueprint) => self.world.region().clips_of(blueprint),
            _ => Vec::new(),
        };
        if !clips.is_empty() {
            // A package is loaded only once, so each set of clips needs a name of its own.
            self.load_package(&format!("{}/{clips:?}", into.object), &clips)?;
        }
        let region = self.world.region_mut();
        region.give_pasts(region.owner_of(prim));
        Ok(region.replace_item(prim, item)?)
    }
}

impl World {
    pub(super) fn delete(&mut self, from: &Link, name: &str) -> Result<(), Stop> {
        let prim = self.prim(from)?;
        if self.region().item(prim, name).is_none() {
            let start = format!("{} has no item", from.object);
            return Err(unknown(&start, name, self.region().item_names(prim)).into());
        }
        self.region_mut().delete_item(prim, name);
        Ok(())
    }
}
