//! An object's flags, and its mass.

use super::prelude::*;
use crate::systems::objects;

/// The kilograms in a lindogram, which is the region's unit of mass.
pub(super) const KILOGRAMS: f32 = 100.0;

/// Turning volume detection on or off clears `STATUS_PHANTOM`, so the object is solid once it is
/// off.
fn volume_detect(call: &mut Call<'_>, detects: bool) {
    let object = call.object();
    object.detects_volume = detects;
    object.status &= !STATUS_PHANTOM;
}

/// Every `STATUS_*` flag.
const FLAGS: i32 = (STATUS_DIE_AT_NO_ENTRY << 1) - 1;

/// Whether any of the flags is set. A mask with a bit that is no flag reads as unset.
fn get_status(call: &mut Call<'_>, bits: i32) -> bool {
    bits & !FLAGS == 0 && call.object().has_status(bits)
}

/// The mass of the script's object, or of its wearer if it is an attachment.
fn own_mass(call: &mut Call<'_>) -> f32 {
    let thing = call.object().wearer().map_or(Thing::Prim(call.prim), Thing::Avatar);
    call.region.mass_of(thing)
}

bindings! { call;
    llSetStatus(bits, set) => objects::set_status(call.region, call.object, bits, set)?,
    llGetStatus(bits) => get_status(call, bits),
    llVolumeDetect(detects) => volume_detect(call, detects),
    llGetMass() => own_mass(call),
    llGetMassMKS() => own_mass(call) * KILOGRAMS,
    llGetObjectMass(key) => call.region.thing(key).map(|thing| call.region.mass_of(thing)),
}
