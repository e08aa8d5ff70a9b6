//! Looking through a prim's inventory.

use super::prelude::*;
use crate::model::inventory::Item;
use crate::model::space::{REGION_CENTRE, REGION_WIDTH};
use crate::systems::inventory;

const FULL_PERMISSIONS: i32 = PERM_COPY | PERM_MODIFY | PERM_TRANSFER;

/// The prim's items of one `INVENTORY_*` kind. The script pays for looking through all of them.
fn of_kind<'a>(call: &'a mut Call<'_>, kind: i32) -> impl Iterator<Item = &'a Item> {
    call.charge(Work::Search(call.region[call.prim].inventory.len()));
    call.prim().inventory.of_kind(kind)
}

fn name_at(call: &mut Call<'_>, kind: i32, index: i32) -> Option<String> {
    Some(of_kind(call, kind).nth(index.try_into().ok()?)?.name.to_string())
}

fn kind_of(call: &mut Call<'_>, name: &str) -> i32 {
    call.prim().inventory.get(name).map_or(INVENTORY_NONE, |item| item.asset.kind())
}

/// A script learns an asset's key only if the item has full permissions.
fn key_of(item: &Item) -> Option<Key> {
    item.masks.allow(FULL_PERMISSIONS).then_some(item.key)
}

/// Only a landmark is answered. Each leads to the middle of the next region to the east.
fn request_data(call: &mut Call<'_>, name: &str) -> Attempt<Key> {
    let is_landmark = call.find_item(name)?.asset.kind() == INVENTORY_LANDMARK;
    let place = REGION_CENTRE + Vec3::X * REGION_WIDTH;
    Ok(call.request_data(is_landmark.then(|| lslvm_vm::csv(&values![place]))))
}

bindings! { call;
    llGetInventoryNumber(kind) => of_kind(call, kind).count(),
    llGetInventoryName(kind, index) => name_at(call, kind, index),
    llGetInventoryType(name) => kind_of(call, name),
    llGetInventoryKey(name) => key_of(call.find_item(name)?),
    llGetInventoryDesc(name) => call.find_item(name)?.description.clone(),
    llGetInventoryPermMask(name, which) => call.find_item(name)?.masks.read(which),
    llGetInventoryCreator(name) => call.find_item(name).map(|_| call.region[call.object].creator),
    llGetInventoryAcquireTime(name) => format!("{:.0}", call.find_item(name)?.acquired.timestamp()),
    llRequestInventoryData(name) => request_data(call, name),
    llRemoveInventory(name) => inventory::remove_item(call.region, call.prim, name),
}
