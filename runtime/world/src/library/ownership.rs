//! A script handing its own object to an avatar.

use super::prelude::*;
use crate::systems::pools::Tenant;
use crate::systems::{inventory, objects, pools, transfers};

/// Takes the items that lack a `PERM_*` bit out of the object.
fn remove_items_without(call: &mut Call<'_>, permission: i32) {
    for prim in call.object().prims.clone() {
        let items = call.region.walk(call.region[prim].inventory.iter());
        let lacking = items.filter(|item| !item.masks.allow(permission));
        // From the last, so that few others have to move up.
        for name in Vec::from_iter(lacking.map(|item| item.name.clone())).iter().rev() {
            call.charge(Work::Recipient);
            inventory::remove_item(call.region, prim, name);
        }
    }
}

/// A copy is only reported, like any gift to an avatar. An error is one of `TRANSFER_*`.
fn transfer(call: &mut Call<'_>, to: Key, flags: i32, options: &[ItemRef<'_>]) -> Result<(), i32> {
    let is_copy = flags & TRANSFER_FLAG_COPY != 0;
    let avatar = call.region.avatar_with(to).ok_or(TRANSFER_NO_TARGET)?;
    let object = call.object();
    if !options.is_empty() {
        return Err(TRANSFER_BAD_OPTS);
    }
    if !object.is_rezzed() || object.is_parting() {
        return Err(TRANSFER_NO_ATTACHMENT);
    }
    if !object.masks.allow(if is_copy { PERM_TRANSFER | PERM_COPY } else { PERM_TRANSFER }) {
        return Err(TRANSFER_NO_PERMS);
    }
    let root = object.root();
    if is_copy {
        remove_items_without(call, PERM_COPY);
    } else {
        hand_over(call, avatar, flags & TRANSFER_FLAG_TAKE != 0)?;
    }
    let (to, name) = (call.region[avatar].label(), call.region[root].name.to_string());
    call.report(HappeningKind::Give { to, name });
    Ok(())
}

fn hand_over(call: &mut Call<'_>, owner: AvatarId, is_taken: bool) -> Result<(), i32> {
    let room = pools::admit_move(call.region, call.object, Tenant { owner, is_worn: false });
    if let (Err(refusal), false) = (room, is_taken) {
        call.complain(format!("Unable to transfer: {refusal}"));
        return Err(TRANSFER_THROTTLE);
    }
    if owner != call.owner() {
        remove_items_without(call, PERM_TRANSFER);
    }
    // Each script loses its permissions, and is told.
    call.region.scripts_in(call.object).for_each(|_| call.charge(Work::Recipient));
    objects::hand_over(call.region, call.object, owner);
    if is_taken {
        transfers::stow_soon(call.region, call.object);
    }
    Ok(())
}

bindings! { call;
    llTransferOwnership(to, flags, options: ListRef) =>
        transfer(call, to, flags, &options).err().unwrap_or(TRANSFER_OK),
}
