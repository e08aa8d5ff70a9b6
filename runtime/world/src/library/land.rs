//! The region's land: flat, all one parcel, and the first avatar's.

use std::collections::BTreeMap;

use super::chat::{SAY_RANGE, SHOUT_RANGE, WHISPER_RANGE};
use super::prelude::*;
use crate::object::Whereabouts;
use crate::population::MAX_PRIMS;
use crate::space::REGION_WIDTH;
use crate::time::FRAMES_PER_SECOND;

/// The first region's corner on the grid, in metres.
const CORNER: Vec3 = Vec3::new(256_000.0, 256_000.0, 0.0);
/// The name is reserved, so that it can never reach a real machine.
pub(super) const HOSTNAME: &str = "simulator.invalid";
const RATING: &str = "MATURE";
/// Of each of the parcel's lists.
const MAX_LISTED: usize = 300;

const PARCEL_FLAGS: i32 = PARCEL_FLAG_ALLOW_FLY
    | PARCEL_FLAG_ALLOW_SCRIPTS
    | PARCEL_FLAG_ALLOW_LANDMARK
    | PARCEL_FLAG_ALLOW_CREATE_OBJECTS
    | PARCEL_FLAG_ALLOW_ALL_OBJECT_ENTRY
    | PARCEL_FLAG_USE_BAN_LIST;

/// Avatars, each with the end of its time on the list.
type AccessList = BTreeMap<Key, WorldTime>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Land {
    pub name: String,
    /// How many regions east of the first it is.
    pub place: u16,
    pub owner: Option<AvatarId>,
    /// Heights in metres.
    pub ground: f32,
    water: f32,
    parcel: Key,
    music: String,
    banned: AccessList,
    passes: AccessList,
}

#[derive(Clone, Copy, Debug)]
enum Access {
    Ban,
    Pass,
}

impl Land {
    pub fn new(parcel: Key) -> Self {
        let (banned, passes, music) = Default::default();
        Self {
            name: "Sandbox".into(),
            place: 0,
            owner: None,
            ground: 0.0,
            water: 20.0,
            parcel,
            music,
            banned,
            passes,
        }
    }

    pub fn corner(&self) -> Vec3 {
        CORNER + Vec3::X * REGION_WIDTH * f32::from(self.place)
    }

    /// As the headers of mail and of requests give it.
    pub fn address(&self) -> String {
        format!("{} ({}, {})", self.name, self.corner().x, self.corner().y)
    }

    pub fn keeps_out(&self, avatar: Key, now: WorldTime) -> bool {
        self.banned.get(&avatar).is_some_and(|&until| now < until)
    }

    fn list(&mut self, access: Access) -> &mut AccessList {
        match access {
            Access::Ban => &mut self.banned,
            Access::Pass => &mut self.passes,
        }
    }
}

impl Region {
    /// Changes whichever of the region's name, ground height and water height is given.
    pub fn shape_land(&mut self, name: Option<&str>, ground: Option<f32>, water: Option<f32>) {
        let land = &mut self.land;
        land.name = name.unwrap_or(&land.name).to_owned();
        (land.ground, land.water) = (ground.unwrap_or(land.ground), water.unwrap_or(land.water));
    }

    fn land_owner(&self) -> Key {
        self.land.owner.map_or(Key::NULL, |owner| self[owner].key)
    }

    /// `category` is one of `PARCEL_COUNT_*`.
    fn prim_count(&self, category: i32) -> usize {
        let rezzed = self.objects.values().filter(|it| it.whereabouts == Whereabouts::Rezzed);
        let counted = rezzed.filter(|object| match category {
            PARCEL_COUNT_TEMP => object.temporary,
            _ if object.temporary => false,
            PARCEL_COUNT_TOTAL => true,
            PARCEL_COUNT_OWNER => Some(object.owner) == self.land.owner,
            PARCEL_COUNT_OTHER => Some(object.owner) != self.land.owner,
            _ => false,
        });
        counted.map(|object| object.prims.len()).sum()
    }

    fn parcel_detail(&self, code: i32) -> Option<Value> {
        Some(match code {
            PARCEL_DETAILS_NAME => self.land.name.as_str().into_value(),
            PARCEL_DETAILS_DESC => "".into_value(),
            PARCEL_DETAILS_OWNER => self.land_owner().into_value(),
            PARCEL_DETAILS_GROUP => self[self.land.owner?].group.into_value(),
            PARCEL_DETAILS_AREA => Value::Integer((REGION_WIDTH * REGION_WIDTH) as i32),
            PARCEL_DETAILS_ID => self.land.parcel.into_value(),
            PARCEL_DETAILS_SEE_AVATARS => true.into_value(),
            PARCEL_DETAILS_PRIM_CAPACITY => MAX_PRIMS.into_value(),
            PARCEL_DETAILS_PRIM_USED => self.prim_count(PARCEL_COUNT_TOTAL).into_value(),
            PARCEL_DETAILS_LANDING_POINT | PARCEL_DETAILS_LANDING_LOOKAT => Vec3::ZERO.into_value(),
            PARCEL_DETAILS_TP_ROUTING => TP_ROUTING_FREE.into_value(),
            PARCEL_DETAILS_FLAGS => PARCEL_FLAGS.into_value(),
            PARCEL_DETAILS_SCRIPT_DANGER => false.into_value(),
            _ => return None,
        })
    }

    fn environment(&self, name: &str) -> Option<String> {
        Some(match name {
            "sim_channel" | "grid" | "estate_name" => "lslvm".into(),
            "sim_version" => env!("CARGO_PKG_VERSION").into(),
            "simulator_hostname" => HOSTNAME.into(),
            "region_name" => self.land.name.clone(),
            "region_rating" => RATING.into(),
            "region_product_name" => "Estate / Full Region".into(),
            "region_max_prims" => MAX_PRIMS.to_string(),
            "region_start_time" => WorldTime::ZERO.timestamp().as_second().to_string(),
            "frame_number" => self.now.frame_number().to_string(),
            "whisper_range" => WHISPER_RANGE.to_string(),
            "chat_range" => SAY_RANGE.to_string(),
            "shout_range" => SHOUT_RANGE.to_string(),
            "agent_limit" => "100".into(),
            "dynamic_pathfinding" => "disabled".into(),
            "estate_id" | "region_cpu_ratio" | "region_object_bonus" => "1".into(),
            "region_idle" => "0".into(),
            _ => return None,
        })
    }
}

impl Call<'_> {
    pub fn owns_land(&self) -> bool {
        self.region.land.owner == Some(self.owner())
    }

    /// An avatar whom the script's owner may throw off the land.
    fn trespasser(&self, key: Key) -> Option<AvatarId> {
        self.region.avatar_with(key).filter(|_| self.owns_land())
    }

    /// Makes a change, if the land is the owner's.
    fn change_land(&mut self, text: String, change: impl FnOnce(&mut Land)) {
        if self.owns_land() {
            change(&mut self.region.land);
            self.report(HappeningKind::Land { text });
        }
    }
}

fn parcel_details(call: &mut Call<'_>, codes: &[Value]) -> List {
    let mut details = Vec::new();
    for code in codes.iter().filter_map(i32::from_value) {
        match call.region.parcel_detail(code) {
            Some(detail) => details.push(detail),
            None => {
                _ = call.complain(format!("llGetParcelDetails error: Unknown parameter '{code}'"))
            }
        }
    }
    details
}

/// Zero hours is for ever. A pass lifts a ban, and a ban a pass.
fn add_to_list(call: &mut Call<'_>, access: Access, avatar: Key, hours: f32) {
    let length = WorldTime::from_seconds(hours * 3600.0);
    let until = if hours > 0.0 { call.region.now.after(length) } else { WorldTime::END };
    if !avatar.is_null() && call.region.land.list(access).len() < MAX_LISTED {
        let text = format!("{access:?} list: add {}", call.region.resident_label(avatar));
        call.change_land(text, |land| {
            land.banned.remove(&avatar);
            land.passes.remove(&avatar);
            land.list(access).insert(avatar, until);
        });
    }
}

fn remove_from_list(call: &mut Call<'_>, access: Access, avatar: Key) {
    let text = format!("{access:?} list: remove {}", call.region.resident_label(avatar));
    call.change_land(text, |land| _ = land.list(access).remove(&avatar));
}

fn reset_list(call: &mut Call<'_>, access: Access) {
    call.change_land(format!("{access:?} list: reset"), |land| land.list(access).clear());
}

fn set_music(call: &mut Call<'_>, url: &str) {
    let url = cut(url, 255);
    call.change_land(format!("Music: {url}"), |land| land.music = url.into());
}

/// The parcel's edge is the region's.
fn eject(call: &mut Call<'_>, key: Key) -> Option<()> {
    let avatar = call.trespasser(key)?;
    let edge = call.region.position_of(Thing::Avatar(avatar)).with_x(0.0);
    call.region.teleport(call.script, avatar, edge);
    Some(())
}

/// A region knows of no other, whose position is never given.
fn simulator_data(call: &mut Call<'_>, name: &str, which: i32) -> Option<Key> {
    let is_here = name.eq_ignore_ascii_case(&call.region.land.name);
    let Vec3 { x, y, .. } = call.region.land.corner();
    let data = match (which, is_here) {
        (DATA_SIM_POS, _) => is_here.then(|| format!("<{x},{y},0>")),
        (DATA_SIM_STATUS, true) => Some("up".into()),
        (DATA_SIM_STATUS, false) => Some("unknown".into()),
        (DATA_SIM_RATING, true) => Some(RATING.into()),
        (DATA_SIM_RATING, false) => Some("UNKNOWN".into()),
        _ => return None,
    };
    Some(call.serve(data))
}

bindings! { call;
    llGetRegionName() => call.region.land.name.clone(),
    llGetRegionCorner() => call.region.land.corner(),
    llGetRegionFPS() => FRAMES_PER_SECOND as f32,
    llGetRegionTimeDilation() => 1.0_f32,
    llGetSimulatorHostname() => HOSTNAME,
    llGetEnv(name) => call.region.environment(name),
    llRequestSimulatorData(name, which) => simulator_data(call, name, which),
    llGround() => call.region.land.ground,
    llGroundNormal() => Vec3::Z,
    llWater() => call.region.land.water,
    llGetLandOwnerAt() => call.region.land_owner(),
    llOverMyLand(key) => call.owns_land() && call.region.thing(key).is_some(),
    llGetParcelDetails(_: Vec3, codes: List) => parcel_details(call, &codes),
    llGetParcelFlags() => PARCEL_FLAGS,
    llGetParcelMaxPrims() => MAX_PRIMS,
    llGetParcelPrimCount(_: Vec3, category) => call.region.prim_count(category),
    llSetParcelMusicURL(url) => set_music(call, url),
    llGetParcelMusicURL() => call.owns_land().then(|| call.region.land.music.clone()),
    llAddToLandBanList(avatar, hours) => add_to_list(call, Access::Ban, avatar, hours),
    llAddToLandPassList(avatar, hours) => add_to_list(call, Access::Pass, avatar, hours),
    llRemoveFromLandBanList(avatar) => remove_from_list(call, Access::Ban, avatar),
    llRemoveFromLandPassList(avatar) => remove_from_list(call, Access::Pass, avatar),
    llResetLandBanList() => reset_list(call, Access::Ban),
    llResetLandPassList() => reset_list(call, Access::Pass),
    llEjectFromLand(avatar) => eject(call, avatar),
    llTeleportAgentHome(avatar) => call.trespasser(avatar).map(|it| call.send_away(it, "home")),
}
