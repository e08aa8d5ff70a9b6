//! Objects and avatars that leave one region and go on in another.
//!
//! What travels is copied into an empty region, the *parcel*, and arriving copies it out again. The
//! caller saves and loads the parcel like any other region, so a crossing has no format of its own.

mod cargo;
mod copier;
pub mod originals;
mod twins;

use glam::Vec3;
use lslvm_compiler::builtins::constants::{CHANGED_LINK, CHANGED_REGION};

use self::cargo::Cargo;
use self::copier::Copied;
use super::{avatars, bodies, capacity, events, objects, pools, scripts, sitting};
use crate::model::ids::{AvatarId, PrimId, Thing};
use crate::model::population::avatar::Avatar;
use crate::model::population::object::Object;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::setup::Names;

/// What can cross to another region.
#[derive(Clone, Copy)]
pub enum Traveller {
    /// An object, with those who sit on it.
    Object(PrimId),
    /// An avatar, with its attachments and its inventory.
    Avatar(AvatarId),
}

/// Copies one object into a parcel, without its sitters or its wearer.
pub(crate) fn pack_object(region: &RegionState, prim: PrimId) -> Result<RegionState, Refusal> {
    let object = region.present_object(prim)?;
    let (mut parcel, copied) = copy_to_parcel(region, &Cargo::object_alone(object));
    if !region[object].sitters.is_empty() {
        events::object_changed(&mut parcel, copied.cargo.objects[0], CHANGED_LINK);
    }
    Ok(parcel)
}

/// Copies a traveller and all that goes with it into a parcel, with the names of its objects. It
/// stays in the region too, until [`see_off`].
pub(crate) fn pack(
    region: &mut RegionState,
    names: &Names,
    traveller: Traveller,
) -> Result<(RegionState, Names), Refusal> {
    if let Traveller::Avatar(avatar) = traveller {
        sitting::unseat(region, avatar);
    }
    let (parcel, copied) = copy_to_parcel(region, &cargo_of(region, traveller)?);
    Ok((parcel, copied.translate(names)))
}

/// Removes a traveller that another region has taken in, and the names of its objects.
pub(crate) fn see_off(
    region: &mut RegionState,
    names: &mut Names,
    traveller: Traveller,
) -> Result<(), Refusal> {
    let cargo = cargo_of(region, traveller)?;
    names.retain(|_, prim| {
        region.population.prims.get(*prim).is_none_or(|prim| !cargo.objects.contains(&prim.object))
    });
    clear_away(region, &cargo);
    Ok(())
}

/// Whether a region that has been loaded as a parcel has anything that could arrive.
pub(crate) fn holds_traveller(parcel: &RegionState) -> bool {
    parcel.population.objects.values().any(Object::is_rezzed)
        || parcel.present_avatars().next().is_some()
}

/// Lets the traveller in a parcel in, where it was or `at`. After a refusal none of it is here.
pub(crate) fn arrive(
    region: &mut RegionState,
    names: &mut Names,
    (parcel, parcel_names): (&RegionState, &Names),
    at: Option<Vec3>,
) -> Result<Traveller, Refusal> {
    let coming = Cargo::all_of(parcel);
    for &avatar in &coming.avatars {
        admit_avatar(region, &parcel[avatar])?;
    }
    let records =
        coming.avatars.iter().filter_map(|&avatar| region.resident_with(parcel[avatar].key));
    let owed: Vec<_> = records.map(|record| (record, region[record].paid_while_away())).collect();
    let copied = copy_from_parcel(region, parcel, &coming, at);
    if let Err(refusal) = keep_if_room(region, &copied.cargo) {
        // The avatars are still elsewhere, so what they were paid here has yet to reach them.
        for (record, amount) in owed {
            region[record].abroad = Some(region[record].balance().saturating_sub(amount));
        }
        return Err(refusal);
    }
    names.extend(copied.translate(parcel_names));
    for &object in &copied.cargo.objects {
        scripts::forget_stopped(region, object);
        events::prim_changed(region, region[object].root(), CHANGED_REGION);
    }
    Ok(leader(region, &copied.cargo))
}

/// Lets the object in a parcel go on alone as `owner`'s, where it was or `at`. Returns its root.
pub(crate) fn restore_object(
    region: &mut RegionState,
    names: &mut Names,
    (parcel, parcel_names): (&RegionState, &Names),
    owner: AvatarId,
    at: Option<Vec3>,
) -> Result<PrimId, Refusal> {
    let original = Cargo::all_of(parcel).standing_object(parcel);
    let original = original.ok_or_else(|| Refusal("it holds an avatar, and no object".into()))?;
    let copied = copy_from_parcel(region, parcel, &Cargo::object_alone(original), at);
    let object = copied.cargo.objects[0];
    objects::hand_over(region, object, owner);
    keep_if_room(region, &copied.cargo)?;
    names.extend(copied.translate(parcel_names));
    Ok(region[object].root())
}

fn cargo_of(region: &RegionState, traveller: Traveller) -> Result<Cargo, Refusal> {
    match traveller {
        Traveller::Object(prim) => Cargo::with_object(region, prim),
        Traveller::Avatar(avatar) => Cargo::with_avatar(region, avatar),
    }
}

/// The traveller that the rest of a cargo goes with.
fn leader(region: &RegionState, cargo: &Cargo) -> Traveller {
    match cargo.standing_object(region) {
        Some(object) => Traveller::Object(region[object].root()),
        None => Traveller::Avatar(cargo.avatars[0]),
    }
}

fn admit_avatar(region: &RegionState, avatar: &Avatar) -> Result<(), Refusal> {
    let (label, place) = (&avatar.visitor.label, &region.land.name);
    if region.resident_with(avatar.key).is_some_and(|known| region[known].abroad.is_none()) {
        Err(Refusal(format!("{label} is in {place} already")))
    } else if region.land.keeps_out(avatar.key, region.now) {
        Err(Refusal(format!("{label} is banned from {place}")))
    } else {
        Ok(())
    }
}

fn copy_to_parcel(region: &RegionState, cargo: &Cargo) -> (RegionState, Copied) {
    let mut parcel = copier::empty_like(region);
    let copied = copier::copy(region, cargo, &mut parcel);
    (parcel, copied)
}

fn copy_from_parcel(
    region: &mut RegionState,
    parcel: &RegionState,
    cargo: &Cargo,
    at: Option<Vec3>,
) -> Copied {
    region.keys.diverge(b"arrival");
    let copied = copier::copy(parcel, cargo, region);
    if let Some(position) = at {
        let leader = match leader(region, &copied.cargo) {
            Traveller::Object(root) => Thing::Prim(root),
            Traveller::Avatar(avatar) => Thing::Avatar(avatar),
        };
        region.population.set_position(leader, position);
    }
    copied.cargo.objects.iter().for_each(|&object| bodies::wake(region, object));
    copied
}

/// Removes a cargo that has just been copied in, if the region or its pools have no room for it.
fn keep_if_room(region: &mut RegionState, cargo: &Cargo) -> Result<(), Refusal> {
    let verdict = capacity::require_room(region, 0).and_then(|()| {
        cargo.objects.iter().try_for_each(|&object| pools::admit_newcomer(region, object))
    });
    if verdict.is_err() {
        clear_away(region, cargo);
    }
    verdict
}

/// Removes a cargo that is elsewhere. It has not died, so it leaves no report of memory.
fn clear_away(region: &mut RegionState, cargo: &Cargo) {
    let reports = region.population.census.departed.len();
    for &object in &cargo.objects {
        objects::delete_object(region, object);
    }
    region.population.census.departed.truncate(reports);
    for &id in &cargo.avatars {
        avatars::leave(region, id);
        let avatar = &mut region[id];
        avatar.abroad = Some(avatar.balance());
        avatar.held_keys = 0;
    }
}
