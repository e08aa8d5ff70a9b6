//! Managing the land: its access, its sale, its terrain, and the objects on it. But for returning
//! objects, a change is only reported.

use std::collections::BTreeMap;

use lslvm_compiler::Type;

use super::options;
use super::prelude::*;
use crate::systems::objects;

const LISTED_OWNERS: usize = 100;

/// Reports a change, if the script's owner owns the land.
fn announce(call: &mut Call<'_>, text: String) -> Option<()> {
    call.owns_land().then(|| call.report(HappeningKind::Land { text }))
}

fn manage_access(call: &mut Call<'_>, action: i32, key: Key) -> Option<()> {
    let change = match action {
        _ if key.is_null() => return None,
        ESTATE_ACCESS_ALLOWED_AGENT_ADD => "allow",
        ESTATE_ACCESS_ALLOWED_AGENT_REMOVE => "disallow",
        ESTATE_ACCESS_ALLOWED_GROUP_ADD => "allow group",
        ESTATE_ACCESS_ALLOWED_GROUP_REMOVE => "disallow group",
        ESTATE_ACCESS_BANNED_AGENT_ADD => "ban",
        ESTATE_ACCESS_BANNED_AGENT_REMOVE => "unban",
        _ => return None,
    };
    announce(call, format!("Estate: {change} {}", call.region.label_for_key(key)))
}

/// The terms of a sale, in words. An error is one of `PARCEL_SALE_ERROR_*`.
fn terms(call: &Call<'_>, list: &[ItemRef<'_>]) -> Result<String, i32> {
    let types_of = |code| match code {
        PARCEL_SALE_PRICE | PARCEL_SALE_OBJECTS => Some([Type::Integer]),
        PARCEL_SALE_AGENT => Some([Type::Key]),
        _ => None,
    };
    let given = options::read(call, list, types_of).map_err(|_| PARCEL_SALE_ERROR_BAD_PARAMS)?;
    let given = BTreeMap::from_iter(given);
    let option = |code| given.get(&code).map_or(&[][..], Vec::as_slice);
    let price: i32 = item(option(PARCEL_SALE_PRICE), 0);
    let buyer = Key::parse(item(option(PARCEL_SALE_AGENT), 0));
    // Only a chosen buyer can have it for nothing.
    if price < i32::from(buyer.is_null()) {
        return Err(PARCEL_SALE_ERROR_INVALID_PRICE);
    }
    let buyer = if buyer.is_null() { "anyone".into() } else { call.region.label_for_key(buyer) };
    let extras = if item(option(PARCEL_SALE_OBJECTS), 0) { ", with its objects" } else { "" };
    Ok(format!("L${price} to {buyer}{extras}"))
}

fn sell(call: &mut Call<'_>, is_for_sale: bool, list: &[ItemRef<'_>]) -> Result<(), i32> {
    if call.granter(PERMISSION_PRIVILEGED_LAND_ACCESS) != Some(call.owner()) {
        return Err(PARCEL_SALE_ERROR_NO_PERMISSIONS);
    }
    let terms = if is_for_sale { terms(call, list)? } else { "none".into() };
    announce(call, format!("Sale: {terms}")).ok_or(PARCEL_SALE_ERROR_NO_PERMISSIONS)
}

fn modify_land(call: &mut Call<'_>, action: i32, brush: i32) -> Option<()> {
    const ACTIONS: [&str; 6] = ["level", "raise", "lower", "smooth", "noise", "revert"];
    let (action, metres) = (ACTIONS.get(usize::try_from(action).ok()?)?, 2 << brush.clamp(0, 2));
    announce(call, format!("Terrain: {action} {metres} m"))
}

/// It gives 0, whatever happens.
fn set_ground_texture(call: &mut Call<'_>, changes: &[ItemRef<'_>]) -> i32 {
    announce(call, format!("Ground texture: {}", options::shown(call, changes)));
    0
}

/// Each owner's key and count of prims, in the order of the keys.
fn prim_owners(call: &Call<'_>) -> Option<List> {
    let region = &*call.region;
    (call.owns_land() && region[call.owner()].present).then_some(())?;
    let mut counts = BTreeMap::<Key, usize>::new();
    for object in region.walk(region.population.objects.values()) {
        if object.is_rezzed() && !object.temporary {
            *counts.entry(region[object.owner].key).or_default() += object.prims.len();
        }
    }
    Some(
        counts
            .into_iter()
            .take(LISTED_OWNERS)
            .flat_map(|(key, count)| values![key, count])
            .collect(),
    )
}

/// Returns the objects that `choose` gives to their owners, and counts them. The land's owner's
/// stay, but for one that returns itself. An error is one of `ERR_*`.
fn return_objects(
    call: &mut Call<'_>,
    choose: impl FnOnce(&Call<'_>) -> Option<Vec<ObjectId>>,
) -> i32 {
    if call.granter(PERMISSION_RETURN_OBJECTS) != Some(call.owner()) {
        return ERR_RUNTIME_PERMISSIONS;
    }
    let Some(mut chosen) = choose(call) else { return ERR_MALFORMED_PARAMS };
    if !call.owns_land() && chosen != [call.object] {
        return ERR_PARCEL_PERMISSIONS;
    }
    chosen.retain(|&id| {
        let object = &call.region[id];
        let is_exempt = object.owner == call.owner() && id != call.object;
        object.is_rezzed() && !object.is_parting() && !is_exempt
    });
    chosen.sort_by_key(|&object| call.region[object].serial);
    chosen.dedup();
    for &object in &chosen {
        objects::return_to_owner(call.region, object);
    }
    chosen.len() as i32
}

fn with_keys(call: &Call<'_>, keys: &[ItemRef<'_>]) -> Option<Vec<ObjectId>> {
    let keys: Option<Vec<_>> = keys.iter().map(<&str>::from_value).collect();
    let prims = keys?.into_iter().filter_map(|key| call.region.prim_with(Key::parse(key)));
    Some(prims.map(|prim| call.region[prim].object).collect())
}

/// The region is one parcel, so every scope is the same.
fn owned_by(call: &Call<'_>, key: Key, scope: i32) -> Option<Vec<ObjectId>> {
    let scopes = [OBJECT_RETURN_PARCEL, OBJECT_RETURN_PARCEL_OWNER, OBJECT_RETURN_REGION];
    let region = &*call.region;
    let owner = region.resident_with(key).filter(|&owner| owner != call.owner());
    let owned = region.walk(&region.population.objects).filter(|(_, it)| Some(it.owner) == owner);
    scopes.contains(&scope).then(|| owned.map(|(id, _)| id).collect())
}

bindings! { call;
    llManageEstateAccess(action, key) => manage_access(call, action, key).is_some(),
    llSetParcelForSale(is_for_sale, terms: ListRef) =>
        sell(call, is_for_sale, &terms).err().unwrap_or(PARCEL_SALE_OK),
    llModifyLand(action, brush) => modify_land(call, action, brush),
    llSetGroundTexture(changes: ListRef) => set_ground_texture(call, &changes),
    llGetParcelPrimOwners() => prim_owners(call),
    llReturnObjectsByID(keys: ListRef) => return_objects(call, |call| with_keys(call, &keys)),
    llReturnObjectsByOwner(owner, scope) =>
        return_objects(call, |call| owned_by(call, owner, scope)),
}
