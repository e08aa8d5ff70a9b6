//! An object's flags, and its mass.

use super::prelude::*;

/// `STATUS_CAST_SHADOWS` is the one that cannot be set.
const SETTABLE: i32 = ((STATUS_DIE_AT_NO_ENTRY << 1) - 1) & !STATUS_CAST_SHADOWS;

/// In lindograms, which are hundreds of kilograms.
const MASS_OF_CUBIC_METRE: f32 = 10.0;
const AVATAR_MASS: f32 = 1.7;
pub(super) const KILOGRAMS: f32 = 100.0;

impl Region {
    pub(super) fn mass_of(&self, thing: Thing) -> f32 {
        let Thing::Prim(prim) = thing else { return AVATAR_MASS };
        let volumes = self.object_of(prim).prims.iter().map(|&prim| self[prim].volume());
        volumes.sum::<f32>() * MASS_OF_CUBIC_METRE
    }
}

impl Call<'_> {
    pub fn set_status(&mut self, bits: i32, set: bool) -> Attempt {
        let object = self.object();
        if set && bits & STATUS_PHYSICS != 0 && object.plays_keyframes() {
            return Err("Can't enable physics for keyframed objects.".into());
        }
        object.status = if set { object.status | bits & SETTABLE } else { object.status & !bits };
        self.region.start_motion(self.object);
        Ok(())
    }

    /// Only what stands in the region, and is not on its way out of it, can change in this.
    pub fn make_temporary(&mut self, temporary: bool) {
        let object = self.object();
        let is_staying = object.temporary || object.departure.is_none();
        if object.temporary != temporary && is_staying && object.wearer().is_none() {
            self.region.set_temporary(self.object, temporary);
        }
    }
}

/// Turning it off also makes the object solid.
fn volume_detect(call: &mut Call<'_>, detects: bool) {
    let object = call.object();
    (object.detects_volume, object.status) = (detects, object.status & !STATUS_PHANTOM);
}

/// An attachment gives its wearer's.
fn own_mass(call: &mut Call<'_>) -> f32 {
    let thing = call.object().wearer().map_or(Thing::Prim(call.prim), Thing::Avatar);
    call.region.mass_of(thing)
}

bindings! { call;
    llSetStatus(bits, set) => call.set_status(bits, set),
    llGetStatus(bits) => call.object().has_status(bits),
    llVolumeDetect(detects) => volume_detect(call, detects),
    llGetMass() => own_mass(call),
    llGetMassMKS() => own_mass(call) * KILOGRAMS,
    llGetObjectMass(key) => call.region.thing(key).map(|thing| call.region.mass_of(thing)),
}
