//! Handing items to avatars and to other prims.

use lslvm_compiler::Type;

use super::options;
use super::prelude::*;
use crate::model::inventory::{Asset, Item};
use crate::systems::{capacity, events, inventory, pools};

const MAX_ITEMS_IN_PRIM: usize = 10_000;

/// The seconds that a gift to an avatar costs. The table of functions lists no forced delay,
/// since a gift to a prim has none.
const OFFER_DELAY: f32 = 2.0;

/// Gives an item, and returns whether an avatar has got it. One that may not be copied leaves the
/// prim.
fn give(call: &mut Call<'_>, to: Key, name: &str) -> Attempt<bool> {
    let refuse = |reason: &str| format!("Unable to give inventory: '{reason}'.");
    let mut item = call.find_item(name).map_err(|missing| refuse(&missing.text))?.clone();
    let (is_copy, prim) = (item.masks.allow(PERM_COPY), call.region.prim_with(to));
    let resident = call.region.resident_with(to);
    let Some(recipient) = prim.map(|prim| call.region.object_of(prim).owner).or(resident) else {
        return Ok(false);
    };
    let is_worn = |prim| call.region.object_of(prim).wearer().is_some();
    if !is_copy && (is_worn(call.prim) || prim.is_some_and(is_worn)) {
        return Err(refuse("An attachment cannot give or take a no-copy item").into());
    }
    if recipient != call.owner() {
        if !item.masks.allow(PERM_TRANSFER) {
            return Err(refuse("Item is not transferable").into());
        }
        item.masks = item.masks.handed_on();
    }
    if let Some(prim) = prim
        && !put_in(call, prim, item)?
    {
        return Ok(false);
    }
    let to = prim
        .map_or_else(|| call.region[recipient].label(), |prim| call.region[prim].label.to_string());
    call.report(HappeningKind::Give { to, name: name.into() });
    if !is_copy {
        inventory::remove_item(call.region, call.prim, name);
    }
    Ok(prim.is_none())
}

/// Puts an item in another prim, and returns whether there was room. A script arrives stopped.
fn put_in(call: &mut Call<'_>, prim: PrimId, mut item: Item) -> Attempt<bool> {
    let change = match (call.region.object_of(prim).owner == call.owner(), &mut item.asset) {
        (true, Asset::Script { running, .. }) => {
            *running = false;
            CHANGED_INVENTORY
        }
        (true, _) => CHANGED_INVENTORY,
        (false, asset) if call.region[prim].allows_drop && asset.kind() != INVENTORY_SCRIPT => {
            CHANGED_ALLOWED_DROP
        }
        (false, _) => return Err("Unable to give inventory: 'Destination did not accept'.".into()),
    };
    let fits = has_room(call, prim, &item, None)?;
    if fits {
        if let Some(script) = inventory::add_item(call.region, prim, item) {
            call.region[script].is_inert = true;
        }
        events::prim_changed(call.region, prim, change);
    }
    Ok(fits)
}

/// Whether a prim can take an item. Only a lack of script memory is complained of.
fn has_room(
    call: &mut Call<'_>,
    prim: PrimId,
    item: &Item,
    replaced: Option<ScriptId>,
) -> Attempt<bool> {
    let (object, bytes) = (call.region[prim].object, pools::reservation(call.region, item));
    pools::admit_into(call.region, object, bytes, replaced)
        .map_err(|refusal| format!("Unable to give '{}': {refusal}", item.name))?;
    Ok(call.region[prim].inventory.len() < MAX_ITEMS_IN_PRIM
        && capacity::has_room(call.region, call.script, 0, [item].into_iter()))
}

/// Returns whether an avatar has got any of the items.
fn give_list(call: &mut Call<'_>, to: Key, names: &[ItemRef<'_>]) -> bool {
    let mut has_given = false;
    for name in names.iter().filter_map(<&str>::from_value) {
        match give(call, to, name) {
            Ok(is_given) => has_given |= is_given,
            Err(complaint) => _ = call.complain(complaint),
        }
    }
    has_given
}

/// Gives items to an avatar in the region. An error is one of `TRANSFER_*`.
fn give_folder(
    call: &mut Call<'_>,
    to: Key,
    names: &[ItemRef<'_>],
    list: &[ItemRef<'_>],
) -> Result<(), i32> {
    let types_of = |code| match code {
        TRANSFER_DEST => Some([Type::String]),
        TRANSFER_FLAGS => Some([Type::Integer]),
        _ => None,
    };
    let given = options::read(call, list, types_of).map_err(|_| TRANSFER_BAD_OPTS)?;
    let path = given.iter().rfind(|&&(code, _)| code == TRANSFER_DEST);
    if path.is_some_and(|(_, path)| item::<&str>(path, 0).trim_matches(['|', ' ']).is_empty()) {
        return Err(TRANSFER_BAD_ROOT);
    }
    call.avatar(to).ok_or(TRANSFER_NO_TARGET)?;
    give_list(call, to, names).then_some(()).ok_or(TRANSFER_NO_ITEMS)
}

/// Copies a script into another prim of the same owner, in the place of any of the same name.
fn load_script(
    call: &mut Call<'_>,
    to: Key,
    name: &str,
    pin: i32,
    runs: bool,
    parameter: i32,
) -> Attempt {
    let item = call.prim().inventory.get(name).filter(|item| item.asset.kind() == INVENTORY_SCRIPT);
    let mut item = item.ok_or_else(|| Complaint::missing("script", name))?.clone();
    let Some(prim) = call.region.prim_with(to).filter(|&prim| prim != call.prim) else {
        return Ok(());
    };
    let (from, onto) = (&call.region[call.prim], &call.region[prim]);
    if pin == 0 || onto.script_pin != pin || call.region[onto.object].owner != call.owner() {
        let (from, onto) = (&from.name, &onto.name);
        Err(format!("Task '{from}' trying to illegally load script onto task '{onto}'!"))?;
    }
    let to = onto.label.to_string();
    if let Asset::Script { running, .. } = &mut item.asset {
        *running = runs;
    }
    if has_room(call, prim, &item, call.region.script_named(prim, name))? {
        call.report(HappeningKind::Give { to, name: name.into() });
        inventory::replace_item(call.region, prim, item, parameter);
    }
    Ok(())
}

/// Only a script in the root can open a prim to other people's items.
fn allow_drop(call: &mut Call<'_>, allowed: bool) {
    if call.object().root() == call.prim {
        call.prim().allows_drop = allowed;
    }
}

bindings! { call;
    llGiveInventory(to, name) => give(call, to, name)?.then_some(Reply::Sleep(OFFER_DELAY)),
    llGiveInventoryList(to, _: &str, names: ListRef) => _ = give_list(call, to, &names),
    llGiveAgentInventory(to, _: &str, names: ListRef, options: ListRef) =>
        give_folder(call, to, &names, &options).err().unwrap_or(TRANSFER_OK),
    llAllowInventoryDrop(allowed) => allow_drop(call, allowed),
    llSetRemoteScriptAccessPin(pin) => call.prim().script_pin = pin,
    llRemoteLoadScriptPin(to, name, pin, runs, parameter) =>
        load_script(call, to, name, pin, runs, parameter),
}
