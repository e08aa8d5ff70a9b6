//! Looking through a prim's inventory.

use super::prelude::*;
use crate::Item;

const FULL_PERMISSIONS: i32 = PERM_COPY | PERM_MODIFY | PERM_TRANSFER;

impl Call<'_> {
    pub fn find_item(&self, name: &str) -> Attempt<&Item> {
        let item = self.region[self.prim].inventory.get(name);
        Ok(item.ok_or_else(|| format!("No item named '{name}'."))?)
    }

    /// Whether `name` is an item of one `INVENTORY_*` kind, or else a key, which is taken on trust.
    pub fn has_asset(&self, kind: i32, name: &str) -> bool {
        let item = self.region[self.prim].inventory.get(name);
        item.is_some_and(|item| item.asset.kind() == kind) || !Key::parse(name).is_null()
    }
}

fn of_kind<'a>(call: &'a mut Call<'_>, kind: i32) -> impl Iterator<Item = &'a Item> {
    call.pay_for_search(call.region[call.prim].inventory.len());
    call.prim().inventory.of_kind(kind)
}

fn name_at(call: &mut Call<'_>, kind: i32, index: i32) -> Option<String> {
    Some(of_kind(call, kind).nth(index.try_into().ok()?)?.name.to_string())
}

fn kind_of(call: &mut Call<'_>, name: &str) -> i32 {
    call.prim().inventory.get(name).map_or(INVENTORY_NONE, |item| item.asset.kind())
}

fn key_of(item: &Item) -> Option<Key> {
    item.masks.allow(FULL_PERMISSIONS).then_some(item.key)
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
    llRemoveInventory(name) => call.region.remove_item(call.prim, name),
}
