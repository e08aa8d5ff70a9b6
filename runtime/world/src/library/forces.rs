//! Forces, impulses, buoyancy and hovering. From an attachment the linear ones reach the wearer.

use super::prelude::*;
use crate::model::physics::body::{Body, Buoyancy, FULL_IMPULSE, Hover, Steady};
use crate::model::physics::drift::{Drift, TOP_SPEED, bounded};
use crate::model::physics::drives::TOP_SPIN;
use crate::systems::bodies;

/// A push arrives whole within this many metres, and each further stretch adds one to its divisor.
const WHOLE_PUSH_REACH: f32 = 17.0;
const PUSH_STRETCH: f32 = 5.0;

/// What physics moves when the script's object is pushed.
fn mover(call: &mut Call<'_>) -> Thing {
    let object = call.object();
    object.wearer().map_or(Thing::Prim(object.root()), Thing::Avatar)
}

fn in_region(call: &mut Call<'_>, vector: Vec3, is_local: bool) -> Vec3 {
    Steady { vector, is_local }.in_region(call.region.root_placement(call.object).rotation)
}

/// Wakes a thing, and gives its drift. A script's push takes away a walker's footing in mid-air.
fn drift_of(region: &mut RegionState, thing: Thing) -> Option<&mut Drift> {
    match thing {
        Thing::Avatar(avatar) => bodies::loosen(region, avatar).map(|walker| {
            walker.level = None;
            &mut walker.drift
        }),
        Thing::Prim(prim) => awake_body(region, region[prim].object).map(|body| &mut body.drift),
    }
}

fn awake_body(region: &mut RegionState, object: ObjectId) -> Option<&mut Body> {
    bodies::wake(region, object);
    region[object].body.as_deref_mut().filter(|body| body.drift.is_awake)
}

/// Changes what acts on the object. One that `moves_wearer` also ends an avatar's holding of its place.
fn set(call: &mut Call<'_>, moves_wearer: bool, change: impl FnOnce(&mut Body)) {
    change(call.object().body_mut());
    bodies::stir(call.region, call.object);
    if moves_wearer {
        let mover = mover(call);
        drift_of(call.region, mover);
    }
}

fn set_force(call: &mut Call<'_>, vector: Vec3, is_local: bool) {
    set(call, vector != Vec3::ZERO, |body| body.force = Steady { vector, is_local });
}

fn set_torque(call: &mut Call<'_>, vector: Vec3, is_local: bool) {
    set(call, false, |body| body.torque = Steady { vector, is_local });
}

fn read(call: &mut Call<'_>, value: impl FnOnce(&Body) -> Vec3) -> Option<Vec3> {
    call.object().body.as_deref().map(value)
}

fn energy(call: &mut Call<'_>) -> f32 {
    let (mass, now) = (call.region.mass_of(Thing::Prim(call.prim)), call.region.now);
    call.object().body.as_ref().map_or(1.0, |body| body.energy(mass, now))
}

fn spend(call: &mut Call<'_>, energy: f32) {
    let (mass, now) = (call.region.mass_of(Thing::Prim(call.prim)), call.region.now);
    call.object().body_mut().spend(energy, mass, now);
}

/// The impulse that the object's energy allows, which it pays for.
fn afford(call: &mut Call<'_>, wanted: Vec3, is_local: bool) -> Vec3 {
    let impulse = bounded(in_region(call, wanted, is_local), FULL_IMPULSE) * energy(call);
    spend(call, impulse.length() / FULL_IMPULSE);
    impulse
}

fn push(region: &mut RegionState, thing: Thing, impulse: Vec3) {
    let mass = region.mass_of(thing);
    if impulse != Vec3::ZERO
        && let Some(drift) = drift_of(region, thing)
    {
        drift.push(impulse / mass);
    }
}

fn twist(region: &mut RegionState, object: ObjectId, impulse: Vec3) {
    if impulse != Vec3::ZERO && region[object].is_physical() {
        // Its inertia may have to be worked out anew, from the hulls of its prims.
        region.meter.charge(Work::Making(region[object].prims.len()));
        let rotation = region.root_placement(object).rotation;
        let change = region.population.shape_of(object).spin_from(impulse, rotation);
        if let Some(body) = awake_body(region, object) {
            body.next_spin = Some(bounded(body.next_spin.unwrap_or(body.spin) + change, TOP_SPIN));
        }
    }
}

fn apply_impulse(call: &mut Call<'_>, wanted: Vec3, is_local: bool) {
    let (mover, impulse) = (mover(call), afford(call, wanted, is_local));
    push(call.region, mover, impulse);
}

fn apply_twist(call: &mut Call<'_>, wanted: Vec3, is_local: bool) {
    let impulse = afford(call, wanted, is_local);
    twist(call.region, call.object, impulse);
}

/// A push costs by the cube of the distance, and shrinks to what the energy allows.
fn push_object(
    call: &mut Call<'_>,
    target: Key,
    impulses: [Vec3; 2],
    is_local: bool,
) -> Option<()> {
    let target = match call.region.thing(target)? {
        Thing::Prim(prim) => {
            let object = call.region.object_of(prim);
            object.wearer().map_or(Thing::Prim(object.root()), Thing::Avatar)
        }
        avatar => avatar,
    };
    let there = call.region.placement_of(target);
    let distance = there.position.distance(call.placement().position);
    let [linear, angular] =
        impulses.map(|vector| bounded(Steady { vector, is_local }.in_region(there.rotation), 1e9));
    let cost = (linear.length() + angular.length()) * distance.max(1.0).powi(3) / FULL_IMPULSE;
    let afforded = (energy(call) / cost).min(1.0);
    spend(call, cost * afforded);
    let share = afforded / (1.0 + (distance - WHOLE_PUSH_REACH).max(0.0) / PUSH_STRETCH);
    push(call.region, target, linear * share);
    if let Thing::Prim(prim) = target {
        twist(call.region, call.region[prim].object, angular * share);
    }
    Some(())
}

fn set_velocity(call: &mut Call<'_>, velocity: Vec3, is_local: bool) -> Option<()> {
    let (mover, velocity) = (mover(call), bounded(in_region(call, velocity, is_local), TOP_SPEED));
    let is_held = matches!(mover, Thing::Avatar(avatar) if call.region[avatar].walker.is_none());
    if !is_held || velocity != Vec3::ZERO {
        drift_of(call.region, mover)?.next_velocity = Some(velocity);
    }
    Some(())
}

fn set_spin(call: &mut Call<'_>, spin: Vec3, is_local: bool) -> Option<()> {
    let spin = bounded(in_region(call, spin, is_local), TOP_SPIN);
    awake_body(call.region, call.object)?.next_spin = Some(spin);
    Some(())
}

fn acceleration(call: &mut Call<'_>) -> Option<Vec3> {
    match mover(call) {
        Thing::Avatar(avatar) => Some(call.region[avatar].walker.as_ref()?.drift.acceleration),
        Thing::Prim(_) => read(call, |body| body.drift.acceleration),
    }
}

/// What is not physical spins only in the viewer, and gives what `llTargetOmega` has set.
fn spin(call: &mut Call<'_>) -> Option<Vec3> {
    if call.object().is_physical() {
        return read(call, |body| body.spin);
    }
    let omega = call.prim().parameters.get_if_set(PRIM_OMEGA, 0)?;
    Some(item::<Vec3>(omega, 0) * item::<f32>(omega, 1))
}

fn set_buoyancy(call: &mut Call<'_>, share: f32) {
    let script = call.region[call.script].name.to_string();
    set(call, share > 1.0, |body| {
        body.buoyancy = (share != 0.0).then_some(Buoyancy { share, script })
    });
}

/// A height or a timescale of zero is none.
fn hover(call: &mut Call<'_>, height: f32, minds_water: bool, timescale: f32) -> Option<Hover> {
    let script = call.region[call.script].name.to_string();
    (height != 0.0 && timescale > 0.0).then_some(Hover { height, minds_water, timescale, script })
}

fn set_hover(call: &mut Call<'_>, height: f32, minds_water: bool, timescale: f32) {
    let hover = hover(call, height, minds_water, timescale);
    set(call, hover.is_some(), |body| body.hover = hover);
}

fn set_repel(call: &mut Call<'_>, height: f32, minds_water: bool, timescale: f32) {
    let repel = hover(call, height, minds_water, timescale);
    set(call, false, |body| body.repel = repel);
}

bindings! { call;
    llSetForce(force, is_local) => set_force(call, force, is_local),
    llSetTorque(torque, is_local) => set_torque(call, torque, is_local),
    llSetForceAndTorque(force, torque, is_local) => {
        set_force(call, force, is_local);
        set_torque(call, torque, is_local)
    },
    llGetForce() => read(call, |body| body.force.vector),
    llGetTorque() => read(call, |body| body.torque.vector),
    llApplyImpulse(impulse, is_local) => apply_impulse(call, impulse, is_local),
    llApplyRotationalImpulse(impulse, is_local) => apply_twist(call, impulse, is_local),
    llPushObject(target, linear, angular, is_local) => push_object(call, target, [linear, angular], is_local),
    llGetEnergy() => energy(call),
    llSetVelocity(velocity, is_local) => set_velocity(call, velocity, is_local),
    llSetAngularVelocity(spin, is_local) => set_spin(call, spin, is_local),
    llGetVel() => call.region.velocity_of(Thing::Prim(call.prim)),
    llGetAccel() => acceleration(call),
    llGetOmega() => spin(call),
    llSetBuoyancy(share) => set_buoyancy(call, share),
    llSetHoverHeight(height, minds_water, timescale) => set_hover(call, height, minds_water, timescale),
    llGroundRepel(height, minds_water, timescale) => set_repel(call, height, minds_water, timescale),
    llStopHover() => set(call, false, |body| body.hover = None),
}
