//! Finding objects, and looking at them and their scripts.

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_vm::{Instance, MemoryUsage, Profile};

use super::Region;
use crate::library::parameters::reading;
use crate::model::census::MemoryReport;
use crate::model::ids::{AvatarId, PrimId, Thing};
use crate::model::inventory::{Asset, Item};
use crate::model::key::Key;
use crate::model::population::Population;
use crate::model::refusal::Refusal;
use crate::systems::{scripts, web};

impl Region {
    pub fn prim_with(&self, key: Key) -> Option<PrimId> {
        self.state.prim_with(key)
    }

    pub fn prim_key(&self, prim: PrimId) -> Result<Key, Refusal> {
        self.state.existing_object(prim).map(|_| self.state[prim].key)
    }

    /// The prim with that link number in `prim`'s object, or else `prim`. It refuses an object that
    /// is not in the region. Unlike in a script, a lone prim is 1 as well as 0.
    pub fn linked_prim(&self, prim: PrimId, link: Option<i32>) -> Result<PrimId, Refusal> {
        let prims = &self.state[self.state.present_object(prim)?].prims;
        let Some(link) = link else { return Ok(prim) };
        let found = usize::try_from(link).ok().and_then(|link| prims.get(link.saturating_sub(1)));
        found.copied().ok_or_else(|| no_link(link, prims.len()))
    }

    /// The roots of the objects that scripts have rezzed from an item of this name, oldest first.
    pub fn rezzed_from(&self, item: &str) -> Vec<PrimId> {
        let objects =
            self.state.population.objects.values().filter(|object| !object.rezzer.is_null());
        let mut found: Vec<_> =
            objects.filter(|object| *self.state[object.root()].label == *item).collect();
        found.sort_by_key(|object| (object.rezzed_at, object.serial));
        found.into_iter().map(|object| object.root()).collect()
    }

    /// Whether physics is moving the object that `prim` is in, and its velocity. The prim is one that
    /// [`Region::linked_prim`] has given.
    pub fn object_motion(&self, prim: PrimId) -> (bool, Vec3) {
        (self.state.object_of(prim).is_awake(), self.state.velocity_of(Thing::Prim(prim)))
    }

    pub fn avatar_motion(&self, avatar: AvatarId) -> (bool, Vec3) {
        (self.state[avatar].is_awake(), self.state.velocity_of(Thing::Avatar(avatar)))
    }

    /// Whether a script of the object that `prim` is in holds a URL.
    pub fn has_url(&self, prim: PrimId) -> bool {
        web::url_of(&self.state, prim).is_some()
    }

    /// Whether [`Region::prim_parameter`] knows the `PRIM_*` rule of this name.
    pub fn can_read_rule(name: &str) -> bool {
        reading::is_readable_by_name(name)
    }

    /// What `llGetLinkPrimitiveParams` would give for one rule. The link is counted as for
    /// [`Region::linked_prim`], and the sitters follow the prims.
    pub fn prim_parameter(
        &self,
        prim: PrimId,
        link: Option<i32>,
        code: i32,
        face: i32,
    ) -> Result<Vec<Value>, Refusal> {
        let object = &self.state[self.state.present_object(prim)?];
        let seat =
            link.and_then(|link| usize::try_from(link).ok()?.checked_sub(object.prims.len() + 1));
        let thing = match seat.map(|seat| object.sitters.get(seat)) {
            Some(Some(&sitter)) => Thing::Avatar(sitter),
            Some(None) => return Err(no_link(link.unwrap_or_default(), object.link_count())),
            None => Thing::Prim(self.linked_prim(prim, link)?),
        };
        Ok(reading::read_one_rule(&self.state, thing, code, face))
    }

    /// The scripts of the object that `prim` is in, by name and in link order. There are none if it
    /// has died.
    pub fn instances(&self, prim: PrimId) -> impl Iterator<Item = (&str, &Instance)> {
        self.scripts(prim).map(|(name, id)| (name, self.instance(id)))
    }

    /// A value of the linkset data of the object that `prim` is in, even if it is protected.
    pub fn linkset_data(&self, prim: PrimId, name: &str) -> Result<Option<&str>, Refusal> {
        Ok(self.state[self.state.existing_object(prim)?].data.inspect(name))
    }

    /// The names of the items in a prim that [`Region::linked_prim`] has given.
    pub fn item_names(&self, prim: PrimId) -> impl Iterator<Item = &str> {
        self.state[prim].inventory.iter().map(|item| &*item.name)
    }

    /// An item in such a prim, and for a script its profile and its limit.
    pub fn item(&self, prim: PrimId, name: &str) -> Option<(&Item, Option<(Profile, u32)>)> {
        let item = self.state[prim].inventory.get(name)?;
        let Asset::Script { code, .. } = item.asset else { return Some((item, None)) };
        let code = &self.state[code];
        Some((item, Some((code.backend.program().profile(), code.memory_limit))))
    }

    /// A report for each of the earliest scripts to have been deleted, and then for each that is
    /// there.
    pub fn memory_reports(&self) -> impl Iterator<Item = MemoryReport> {
        let Population { scripts, census, .. } = &self.state.population;
        let mut present: Vec<_> = scripts
            .keys()
            .filter_map(|script| scripts::memory_report(&self.state, script))
            .collect();
        present.sort_by_key(|report| report.serial);
        census.departed.iter().cloned().chain(present)
    }

    /// The memory of each script that is there, by its report's serial. It costs less than a
    /// report.
    pub fn memory_usages(&self) -> impl Iterator<Item = (u64, MemoryUsage)> {
        self.state.population.scripts.values().filter_map(|script| {
            Some((scripts::report_serial(&self.state, script), script.instance.as_ref()?.memory()))
        })
    }
}

fn no_link(link: i32, last: usize) -> Refusal {
    Refusal(format!("there is no link {link}: the last is {last}"))
}
