//! Making a region, and setting the scene in it.

use std::collections::BTreeMap;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Builtin;

use super::Region;
use crate::model::key::digest;
use crate::model::region::RegionState;
use crate::model::setup::{Pool, Settings};
use crate::model::web::HttpFixture;
use crate::systems::{avatars, bodies};

impl Region {
    pub fn new(settings: Settings) -> Self {
        Self { state: RegionState::new(settings), names: BTreeMap::new() }
    }

    /// One of several regions. Its keys differ from those of a region with any other name.
    pub fn named(settings: Settings, name: &str) -> Self {
        let mut region =
            Self::new(Settings { seed: settings.seed ^ digest(name.as_bytes()), ..settings });
        region.state.land.name = name.into();
        region
    }

    /// An empty region `place` places east of the first, with this one's time, owner and fixtures.
    pub fn neighbour(&self, name: &str, place: u16) -> Self {
        let mut neighbour = Self::named(self.state.settings, name);
        let (old, new) = (&self.state, &mut neighbour.state);
        new.now = old.now;
        new.setup = old.setup.clone();
        new.web.fixtures = old.web.fixtures.clone();
        new.land.place = place;
        new.land.owner = old.land.owner.map(|owner| avatars::introduce(new, &old[owner]));
        neighbour
    }

    /// How many places east of the first region it is.
    pub fn number(&self) -> u16 {
        self.state.land.place
    }

    pub fn name(&self) -> &str {
        &self.state.land.name
    }

    /// Changes whichever of the region's name, ground height and water height is given.
    pub fn shape_land(&mut self, name: Option<&str>, ground: Option<f32>, water: Option<f32>) {
        let land = &mut self.state.land;
        land.name = name.unwrap_or(&land.name).to_owned();
        let heights = (ground.unwrap_or(land.ground), water.unwrap_or(land.water));
        if heights != (land.ground, land.water) {
            (land.ground, land.water) = heights;
            bodies::disturb_everything(&mut self.state);
        }
    }

    /// Makes every call of `function` do nothing but return `value`.
    pub fn stub(&mut self, function: Builtin, value: Value) {
        self.state.setup.stubs.insert(function, value);
    }

    /// Caps the memory that a pool's scripts reserve. Those that are there already stay.
    pub fn cap_pool(&mut self, pool: Pool, bytes: Option<u64>) {
        self.state.setup.caps[pool as usize] = bytes;
    }

    /// Puts every script in an experience of this name.
    pub fn set_experience(&mut self, name: &str) {
        self.state.setup.experience = Some((name.into(), self.state.keys.fresh()));
    }

    /// Adds a canned answer to scripts' requests. A later one wins over an earlier one.
    pub fn add_fixture(&mut self, fixture: HttpFixture) {
        self.state.web.fixtures.push(fixture);
    }
}
