//! How much a region can hold. These limits bound the memory of the process.

use crate::model::happening::HappeningKind;
use crate::model::ids::ScriptId;
use crate::model::inventory::{Asset, Item};
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;

/// Scripts cannot take the region past these.
pub(crate) const MAX_PRIMS: usize = 15_000;
const MAX_SCRIPTS: usize = 10_000;
const MAX_ITEMS: usize = 200_000;

/// A scene or a host program can go further, up to this.
const MAX_PLACED_PRIMS: usize = 250_000;

/// Checks that so many more prims may be placed from outside.
pub(crate) fn require_room(region: &RegionState, prims: usize) -> Result<(), Refusal> {
    if region.population.prims.len() + prims > MAX_PLACED_PRIMS {
        return Err(Refusal(format!(
            "the region is full: it holds {MAX_PLACED_PRIMS} prims at most"
        )));
    }
    Ok(())
}

/// Whether `script` may add these prims and items. The first refusal in a row is reported.
pub(crate) fn has_room<'a>(
    region: &mut RegionState,
    script: ScriptId,
    prims: usize,
    items: impl Iterator<Item = &'a Item>,
) -> bool {
    let (mut new_items, mut new_scripts) = (0, 0);
    for item in region.walk(items) {
        new_items += 1;
        new_scripts += usize::from(matches!(item.asset, Asset::Script { .. }));
    }
    let population = &region.population;
    let counts = [
        (population.prims.len(), prims, MAX_PRIMS, "prims"),
        (population.scripts.len(), new_scripts, MAX_SCRIPTS, "scripts"),
        (population.census.items, new_items, MAX_ITEMS, "inventory items"),
    ];
    // A host may have gone past a limit already, which stops only what would add to that count.
    let excess =
        counts.into_iter().find(|&(held, added, most, _)| added > 0 && held + added > most);
    let was_full = std::mem::replace(&mut region.population.census.full, excess.is_some());
    if let Some((.., most, what)) = excess.filter(|_| !was_full) {
        let text = format!("the region is full: it holds {most} {what} at most");
        region.report(script, HappeningKind::Throttled { text });
    }
    excess.is_none()
}
