//! The region and its one parcel: their details, and what the land's owner may do.

use std::cell::OnceCell;

use super::prelude::*;
use crate::model::land::{Access, HOSTNAME, Land};
use crate::model::space::{REGION_WIDTH, is_in_region};
use crate::model::time::FRAMES_PER_SECOND;
use crate::systems::avatars;
use crate::systems::capacity::MAX_PRIMS;
use crate::systems::chat::{SAY_RANGE, SHOUT_RANGE, WHISPER_RANGE};

const RATING: &str = "MATURE";

const PARCEL_FLAGS: i32 = PARCEL_FLAG_ALLOW_FLY
    | PARCEL_FLAG_ALLOW_SCRIPTS
    | PARCEL_FLAG_ALLOW_LANDMARK
    | PARCEL_FLAG_ALLOW_DAMAGE
    | PARCEL_FLAG_ALLOW_CREATE_OBJECTS
    | PARCEL_FLAG_ALLOW_ALL_OBJECT_ENTRY
    | PARCEL_FLAG_USE_BAN_LIST;

fn land_owner(region: &RegionState) -> Key {
    region.land.owner.map_or(Key::NULL, |owner| region[owner].key)
}

/// The prims on the parcel in one of the `PARCEL_COUNT_*` categories.
fn prim_count(region: &RegionState, category: i32) -> usize {
    let rezzed =
        region.walk(region.population.objects.values()).filter(|object| object.is_rezzed());
    let counted = rezzed.filter(|object| match category {
        PARCEL_COUNT_TEMP => object.temporary,
        _ if object.temporary => false,
        PARCEL_COUNT_TOTAL => true,
        PARCEL_COUNT_OWNER => Some(object.owner) == region.land.owner,
        PARCEL_COUNT_OTHER => Some(object.owner) != region.land.owner,
        _ => false,
    });
    counted.map(|object| object.prims.len()).sum()
}

fn parcel_detail(region: &RegionState, code: i32, prims_used: &OnceCell<usize>) -> Option<Value> {
    Some(match code {
        PARCEL_DETAILS_NAME => region.land.name.as_str().into_value(),
        PARCEL_DETAILS_DESC => "".into_value(),
        PARCEL_DETAILS_OWNER => land_owner(region).into_value(),
        PARCEL_DETAILS_GROUP => {
            region.land.owner.map_or(Key::NULL, |owner| region[owner].group).into_value()
        }
        PARCEL_DETAILS_AREA => Value::Integer((REGION_WIDTH * REGION_WIDTH) as i32),
        PARCEL_DETAILS_ID => region.land.parcel.into_value(),
        PARCEL_DETAILS_SEE_AVATARS => true.into_value(),
        PARCEL_DETAILS_PRIM_CAPACITY => MAX_PRIMS.into_value(),
        PARCEL_DETAILS_PRIM_USED => {
            prims_used.get_or_init(|| prim_count(region, PARCEL_COUNT_TOTAL)).into_value()
        }
        PARCEL_DETAILS_LANDING_POINT | PARCEL_DETAILS_LANDING_LOOKAT => Vec3::ZERO.into_value(),
        PARCEL_DETAILS_TP_ROUTING => TP_ROUTING_FREE.into_value(),
        PARCEL_DETAILS_FLAGS => PARCEL_FLAGS.into_value(),
        PARCEL_DETAILS_SCRIPT_DANGER => false.into_value(),
        _ => return None,
    })
}

/// An unknown code ends the list.
fn parcel_details(call: &mut Call<'_>, codes: &[ItemRef<'_>]) -> List {
    let (mut details, prims_used) = (Vec::new(), OnceCell::new());
    for code in codes.iter().filter_map(i32::from_value) {
        let Some(detail) = parcel_detail(call.region, code, &prims_used) else {
            call.complain(format!("llGetParcelDetails error: Unknown parameter '{code}'"));
            break;
        };
        details.push(detail);
    }
    details
}

/// The answers of `llGetEnv`.
fn environment(region: &RegionState, name: &str) -> Option<String> {
    Some(match name {
        "sim_channel" | "grid" | "estate_name" => "lslvm".into(),
        "sim_version" => env!("CARGO_PKG_VERSION").into(),
        "simulator_hostname" => HOSTNAME.into(),
        "region_name" => region.land.name.clone(),
        "region_rating" => RATING.into(),
        "region_product_name" => "Estate / Full Region".into(),
        "region_product_sku" => "024".into(),
        "region_max_prims" => MAX_PRIMS.to_string(),
        "region_start_time" => region.land.started.timestamp().as_second().to_string(),
        "frame_number" => region.now.frame_number().to_string(),
        "whisper_range" => WHISPER_RANGE.to_string(),
        "chat_range" => SAY_RANGE.to_string(),
        "shout_range" => SHOUT_RANGE.to_string(),
        "agent_limit" | "agent_limit_max" | "agent_unreserved" => "100".into(),
        "dynamic_pathfinding" => "enabled".into(),
        "estate_id" | "region_cpu_ratio" | "region_object_bonus" | "allow_damage_adjust" => {
            "1".into()
        }
        "region_idle" | "agent_reserved" | "damage_limit" => "0".into(),
        _ => return None,
    })
}

/// The avatar with this key, if the script's owner may throw it off the land.
fn trespasser(call: &Call<'_>, key: Key) -> Option<AvatarId> {
    call.region.avatar_with(key).filter(|_| call.owns_land())
}

/// Makes a change and reports it as `text`, if the script's owner owns the land.
fn change_land(call: &mut Call<'_>, text: String, change: impl FnOnce(&mut Land)) {
    if call.owns_land() {
        change(&mut call.region.land);
        call.report(HappeningKind::Land { text });
    }
}

/// Zero hours is for ever.
fn add_to_list(call: &mut Call<'_>, access: Access, avatar: Key, hours: f32) {
    let length = WorldTime::from_seconds(hours * 3600.0);
    let until = if hours > 0.0 { call.region.now.after(length) } else { WorldTime::END };
    if !avatar.is_null() && !call.region.land.list_is_full(access) {
        let text = format!("{access:?} list: add {}", call.region.label_for_key(avatar));
        change_land(call, text, |land| land.add_to_list(access, avatar, until));
    }
}

fn remove_from_list(call: &mut Call<'_>, access: Access, avatar: Key) {
    let text = format!("{access:?} list: remove {}", call.region.label_for_key(avatar));
    change_land(call, text, |land| _ = land.list_mut(access).remove(&avatar));
}

fn reset_list(call: &mut Call<'_>, access: Access) {
    change_land(call, format!("{access:?} list: reset"), |land| land.list_mut(access).clear());
}

fn set_music(call: &mut Call<'_>, url: &str) {
    let url = cut(url, 255);
    change_land(call, format!("Music: {url}"), |land| land.music = url.into());
}

/// Moves an avatar to the edge of the parcel, which is the west edge of the region.
fn eject(call: &mut Call<'_>, key: Key) -> Option<()> {
    let avatar = trespasser(call, key)?;
    let edge = call.region.position_of(Thing::Avatar(avatar)).with_x(0.0);
    avatars::teleport(call.region, call.script, avatar, edge);
    Some(())
}

fn send_home(call: &mut Call<'_>, key: Key) {
    if let Some(avatar) = trespasser(call, key) {
        avatars::teleport_away(call.region, call.script, avatar, "home");
    }
}

/// A region knows of no other, so a request for another's position is never answered.
fn simulator_data(call: &mut Call<'_>, name: &str, which: i32) -> Option<Key> {
    let is_here = name.eq_ignore_ascii_case(&call.region.land.name);
    let Vec3 { x, y, .. } = call.region.land.corner();
    let data = match (which, is_here) {
        (DATA_SIM_POS, _) => is_here.then(|| format!("<{x},{y},0>")),
        (DATA_SIM_STATUS, true) => Some("up".into()),
        (DATA_SIM_STATUS, false) if name.is_empty() => Some("crashed".into()),
        (DATA_SIM_STATUS, false) => Some("unknown".into()),
        (DATA_SIM_RATING, true) => Some(RATING.into()),
        (DATA_SIM_RATING, false) => Some("UNKNOWN".into()),
        _ => return None,
    };
    Some(call.request_data(data))
}

/// Nothing takes time, and nothing is sent.
fn statistic(region: &RegionState, code: i32) -> Attempt<f32> {
    Ok(match code {
        SIM_STAT_PHYSICS_FPS => FRAMES_PER_SECOND as f32,
        SIM_STAT_AGENT_COUNT => region.present_avatars().count() as f32,
        SIM_STAT_ACTIVE_SCRIPT_COUNT => {
            let scripts = region.walk(region.population.scripts.values());
            scripts.filter(|script| script.enabled && !script.frozen).count() as f32
        }
        SIM_STAT_SCRIPT_RUN_PCT => 100.0,
        SIM_STAT_PCT_CHARS_STEPPED..=SIM_STAT_AI_MS => 0.0,
        _ => return Err("Unknown stat.".into()),
    })
}

bindings! { call;
    llGetRegionName() => call.region.land.name.clone(),
    llGetRegionCorner() => call.region.land.corner(),
    llGetRegionFlags() => REGION_FLAG_ALLOW_DIRECT_TELEPORT,
    // No script can take its object to a neighbour, so every border is the edge.
    llEdgeOfWorld(position) => is_in_region(position),
    llGetRegionFPS() => FRAMES_PER_SECOND as f32,
    llGetRegionTimeDilation() => 1.0_f32,
    llGetSimulatorHostname() => HOSTNAME,
    llGetSimStats(code) => statistic(call.region, code),
    llGetEnv(name) => environment(call.region, name),
    llRequestSimulatorData(name, which) => simulator_data(call, name, which),
    llGround() => call.region.land.ground,
    llGroundNormal() => Vec3::Z,
    llGroundSlope() => Vec3::ZERO,
    llGroundContour() => Vec3::ZERO,
    llScriptDanger(position) => !is_in_region(position),
    llWater() => call.region.land.water,
    llGetLandOwnerAt() => land_owner(call.region),
    llOverMyLand(key) => call.owns_land() && call.region.thing(key).is_some(),
    llGetParcelDetails(_: Vec3, codes: ListRef) => parcel_details(call, &codes),
    llGetParcelFlags() => PARCEL_FLAGS,
    llGetParcelMaxPrims() => MAX_PRIMS,
    llGetParcelPrimCount(_: Vec3, category) => prim_count(call.region, category),
    llSetParcelMusicURL(url) => set_music(call, url),
    llGetParcelMusicURL() => call.owns_land().then(|| call.region.land.music.clone()),
    llAddToLandBanList(avatar, hours) => add_to_list(call, Access::Ban, avatar, hours),
    llAddToLandPassList(avatar, hours) => add_to_list(call, Access::Pass, avatar, hours),
    llRemoveFromLandBanList(avatar) => remove_from_list(call, Access::Ban, avatar),
    llRemoveFromLandPassList(avatar) => remove_from_list(call, Access::Pass, avatar),
    llResetLandBanList() => reset_list(call, Access::Ban),
    llResetLandPassList() => reset_list(call, Access::Pass),
    llEjectFromLand(avatar) => eject(call, avatar),
    llTeleportAgentHome(avatar) => send_home(call, avatar),
}
