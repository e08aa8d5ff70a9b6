//! The region's land: flat, all one parcel, and owned by the first avatar. None of it crosses.

use std::collections::BTreeMap;

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_vm::ItemRef;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use super::ids::AvatarId;
use super::key::Key;
use super::space::{REGION_HEIGHT, REGION_WIDTH};
use super::time::WorldTime;
use super::validation::{KnownIds, Verdict};

/// The first region's corner on the grid, in metres.
const CORNER: Vec3 = Vec3::new(256_000.0, 256_000.0, 0.0);
/// The simulator's host name. It is reserved, so that it can never reach a real machine.
pub(crate) const HOSTNAME: &str = "simulator.invalid";
/// The most avatars on each of the parcel's lists.
const MAX_LISTED: usize = 300;
/// The most values that a rule of the environment or the media has.
const MAX_RULE_VALUES: usize = 7;

/// Avatars, each with the end of its time on the list.
type AccessList = BTreeMap<Key, WorldTime>;

/// The values that scripts have given to some rules, by their codes.
type Rules = BTreeMap<i32, Vec<Value>>;

/// The cycle of the sun and the moon, in seconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Day {
    pub length: i32,
    /// How far it is shifted from UTC.
    pub offset: i32,
}

const HOUR: i32 = 3600;

impl Default for Day {
    fn default() -> Self {
        Self { length: 4 * HOUR, offset: 16 * HOUR }
    }
}

impl Day {
    pub fn is_valid(self) -> bool {
        let Self { length, offset } = self;
        (4 * HOUR..=168 * HOUR).contains(&length) && (-24 * HOUR..=24 * HOUR).contains(&offset)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Land {
    /// The name of the region, and of its parcel.
    pub name: String,
    /// How many regions east of the first it is.
    pub place: u16,
    pub owner: Option<AvatarId>,
    /// The height of the ground, in metres.
    pub ground: f32,
    pub water: f32,
    pub parcel: Key,
    /// The URL of the parcel's music.
    pub music: String,
    /// When the region last restarted.
    #[serde(default)]
    pub started: WorldTime,
    #[serde(default)]
    pub day: Day,
    /// `SKY_*` and `WATER_*`.
    #[serde(default)]
    pub environment: Rules,
    /// `PARCEL_MEDIA_COMMAND_*`.
    #[serde(default)]
    pub media: Rules,
    banned: AccessList,
    passes: AccessList,
}

/// One of the parcel's two lists of avatars.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Access {
    Ban,
    Pass,
}

impl Land {
    pub fn new(parcel: Key) -> Self {
        Self {
            name: "Sandbox".into(),
            place: 0,
            owner: None,
            ground: 0.0,
            water: 20.0,
            parcel,
            music: String::new(),
            started: WorldTime::ZERO,
            day: Day::default(),
            environment: Rules::new(),
            media: Rules::new(),
            banned: AccessList::new(),
            passes: AccessList::new(),
        }
    }

    /// The region's south-west corner on the grid.
    pub fn corner(&self) -> Vec3 {
        CORNER + Vec3::X * REGION_WIDTH * f32::from(self.place)
    }

    /// The region's name and corner, as the headers of mail and of requests give them.
    pub fn address(&self) -> String {
        format!("{} ({}, {})", self.name, self.corner().x, self.corner().y)
    }

    /// The nearest position that is in the region and not under the ground.
    pub fn confine(&self, position: Vec3) -> Vec3 {
        let far_corner = Vec3::new(REGION_WIDTH, REGION_WIDTH, REGION_HEIGHT);
        position.min(far_corner).max(Vec3::Z * self.ground)
    }

    pub fn keeps_out(&self, avatar: Key, now: WorldTime) -> bool {
        self.banned.get(&avatar).is_some_and(|&until| now < until)
    }

    pub fn list_mut(&mut self, access: Access) -> &mut AccessList {
        match access {
            Access::Ban => &mut self.banned,
            Access::Pass => &mut self.passes,
        }
    }

    pub fn list_is_full(&self, access: Access) -> bool {
        let list = match access {
            Access::Ban => &self.banned,
            Access::Pass => &self.passes,
        };
        list.len() >= MAX_LISTED
    }

    /// Puts an avatar on one list, and takes it off the other.
    pub fn add_to_list(&mut self, access: Access, avatar: Key, until: WorldTime) {
        self.banned.remove(&avatar);
        self.passes.remove(&avatar);
        self.list_mut(access).insert(avatar, until);
    }

    pub fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        let Self {
            owner,
            ground,
            day,
            environment,
            media,
            name: _,
            place: _,
            water: _,
            parcel: _,
            music: _,
            started: _,
            banned: _,
            passes: _,
        } = self;
        require(ground.is_finite(), "the ground has no height")?;
        require(day.is_valid(), "the day is impossible")?;
        let is_plain = |values: &Vec<Value>| {
            values.len() <= MAX_RULE_VALUES && values.iter().all(|it| ItemRef::of(it).is_some())
        };
        let mut rules = environment.values().chain(media.values());
        require(rules.all(is_plain), "a setting of the land is impossible")?;
        require(
            owner.is_none_or(|owner| known.avatars.contains_key(owner)),
            "the land has no owner",
        )
    }
}
