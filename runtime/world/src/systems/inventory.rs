//! Putting items into prims, and taking them out.

use lslvm_compiler::builtins::constants::CHANGED_INVENTORY;

use super::{events, pools, scripts};
use crate::model::assets::Notecard;
use crate::model::fuel::Work;
use crate::model::ids::{PrimId, ScriptId};
use crate::model::inventory::{Asset, Item};
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;

/// Gives an item that comes from outside its asset key, under which a notecard's text is kept.
pub(crate) fn upload(region: &mut RegionState, item: &mut Item) {
    item.key = region.keys.fresh();
    if let Asset::Notecard(lines) = &item.asset {
        region.assets.notecards.insert(item.key, Notecard::new(lines.clone()));
    }
}

/// Puts an item from outside in a prim, as its owner would. The prim must not have died.
pub(crate) fn put_item(region: &mut RegionState, prim: PrimId, mut item: Item) {
    upload(region, &mut item);
    events::prim_changed(region, prim, CHANGED_INVENTORY);
    add_item(region, prim, item);
}

/// Puts an item from outside in the place of any of its name, as saving it in the viewer does.
pub(crate) fn save_item(
    region: &mut RegionState,
    prim: PrimId,
    mut item: Item,
) -> Result<(), Refusal> {
    let (bytes, replaced) =
        (pools::reservation(region, &item), region.script_named(prim, &item.name));
    pools::admit_into(region, region[prim].object, bytes, replaced)?;
    upload(region, &mut item);
    replace_item(region, prim, item, 0);
    Ok(())
}

/// Deletes an item as its prim's owner would.
pub(crate) fn delete_item(region: &mut RegionState, prim: PrimId, name: &str) {
    remove_item(region, prim, name);
    events::prim_changed(region, prim, CHANGED_INVENTORY);
}

/// Adds an item to a prim, and returns the script that it has become, if it is one.
pub(crate) fn add_item(region: &mut RegionState, prim: PrimId, item: Item) -> Option<ScriptId> {
    region.meter.charge(Work::Making(1));
    // The items after it make room, and a name that is taken is searched for again and again.
    region.meter.charge(Work::Visits(region[prim].inventory.len()));
    region.population.census.items += 1;
    let item = region.population.prims[prim].inventory.add(Item { acquired: region.now, ..item });
    let Asset::Script { code, running } = item.asset.clone() else { return None };
    let name = item.name.clone();
    Some(scripts::add_script(region, prim, name, code, running))
}

/// Removes an item, and its script if it is one.
pub(crate) fn remove_item(region: &mut RegionState, prim: PrimId, name: &str) {
    if let Some(script) = region.script_named(prim, name) {
        region[prim].scripts.retain(|&other| other != script);
        // The scheduler deletes a script that is running, when its slice ends.
        if region[script].instance.is_some() {
            scripts::delete_script(region, script);
        }
    }
    region.population.census.items -= usize::from(region[prim].inventory.remove(name).is_some());
}

/// Puts an item in a prim, in the place of any of the same name. A script gets a start parameter.
pub(crate) fn replace_item(region: &mut RegionState, prim: PrimId, item: Item, parameter: i32) {
    delete_item(region, prim, &item.name);
    let Some(script) = add_item(region, prim, item) else { return };
    region[script].run_state.start_parameter = parameter;
    // Starting a frame later keeps a chain of loads from holding up the clock.
    region[script].asleep_until = region.next_frame();
    events::book_turn(region, script);
}
