//! An object's flags, its mass and its material.

use super::prelude::*;
use crate::model::physics::material::{KILOGRAMS, Material};
use crate::systems::{bodies, objects};

/// Turning volume detection on or off clears `STATUS_PHANTOM`, so the object is solid once it is
/// off.
fn volume_detect(call: &mut Call<'_>, detects: bool) {
    let object = call.object();
    object.detects_volume = detects;
    object.status &= !STATUS_PHANTOM;
    bodies::disturb(call.region, call.object);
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

/// Only the terms that `bits` names are set, and none if any is out of its range.
fn set_material(
    call: &mut Call<'_>,
    bits: i32,
    [gravity, restitution, friction, density]: [f32; 4],
) -> Attempt {
    let (old, term) =
        (call.object().material(), |bit: i32, value| (bits & bit != 0).then_some(value));
    let material = Material {
        gravity: term(GRAVITY_MULTIPLIER, gravity).unwrap_or(old.gravity),
        restitution: term(RESTITUTION, restitution).or(old.restitution),
        friction: term(FRICTION, friction).or(old.friction),
        density: term(DENSITY, density).unwrap_or(old.density),
    };
    if !material.is_valid() {
        return Err("ERROR: Failed to set material properties.".into());
    }
    let object = call.object;
    bodies::reshape(call.region, call.prim, |region| region[object].body_mut().material = material);
    Ok(())
}

fn get_material(call: &mut Call<'_>) -> List {
    let material = call.object().material();
    let surface = material.surface_of(call.prim());
    values![material.gravity, surface.restitution, surface.friction, material.density]
}

/// That of the whole object from its root, and otherwise the prim's.
fn centre_of_mass(call: &mut Call<'_>) -> Vec3 {
    let Placement { position, rotation } = call.placement();
    if call.object().root() != call.prim || !call.object().is_rezzed() {
        return position;
    }
    call.charge(Work::Making(call.region[call.object].prims.len()));
    position + rotation * call.region.population.shape_of(call.object).solid.centre()
}

bindings! { call;
    llSetStatus(bits, set) => objects::set_status(call.region, call.object, bits, set)?,
    llGetStatus(bits) => get_status(call, bits),
    llVolumeDetect(detects) => volume_detect(call, detects),
    llGetMass() => own_mass(call),
    llGetMassMKS() => own_mass(call) * KILOGRAMS,
    llSetPhysicsMaterial(bits, gravity, restitution, friction, density) =>
        set_material(call, bits, [gravity, restitution, friction, density]),
    llGetPhysicsMaterial() => get_material(call),
    llGetCenterOfMass() => centre_of_mass(call),
    llGetObjectMass(key) => call.region.thing(key).map(|thing| call.region.mass_of(thing)),
}
