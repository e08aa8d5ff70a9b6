//! Rezzing objects from a prim's inventory, and deleting them.

use super::prelude::*;
use crate::model::physics::body::Steady;
use crate::systems::rezzing::RezOrder;
use crate::systems::{objects, rezzing};

/// What a rez that succeeds takes beyond the call's forced delay. Together they are seven frames.
const REZ_SECONDS: f32 = 0.05;

fn rez(call: &mut Call<'_>, name: &str, order: RezOrder<'_>) -> Attempt<Option<Key>> {
    let item =
        call.prim().inventory.get(name).ok_or_else(|| Complaint::missing("object", name))?.clone();
    if !item.masks.allow(PERM_COPY) && call.object().wearer().is_some() {
        return Err("Cannot rez no copy objects from an attached object.".into());
    }
    Ok(rezzing::rez_item(call.region, call.script, &item, order)
        .map_err(|refusal| format!("Unable to rez '{name}': {refusal}"))?)
}

fn rez_and_wait(call: &mut Call<'_>, name: &str, order: RezOrder<'_>) -> Attempt<Option<Reply>> {
    Ok(rez(call, name, order)?.map(|key| {
        call.answer_after(REZ_SECONDS, Event::OBJECT_REZ, values![key]);
        Reply::Sleep(REZ_SECONDS)
    }))
}

fn order(
    position: Vec3,
    velocity: Vec3,
    rotation: Quat,
    parameter: i32,
    at_root: bool,
) -> RezOrder<'static> {
    RezOrder {
        placement: Placement { position, rotation },
        at_root,
        parameter,
        velocity,
        ..RezOrder::default()
    }
}

/// Reads a list of `REZ_*` rules. Those for sound are skipped.
fn rez_with_params(
    call: &mut Call<'_>,
    name: &str,
    mut rules: &[ItemRef<'_>],
) -> Attempt<Option<Key>> {
    let here = call.placement();
    let mut order = RezOrder { placement: Placement::at(here.position), ..RezOrder::default() };
    let (mut number, mut own_axes) = (0, (None, None));
    while let [code, rest @ ..] = rules {
        number += 1;
        let code = i32::from_value(code).unwrap_or(-1);
        let relative_to = if item(rest, 1) { here } else { Placement::default() };
        match code {
            REZ_PARAM => order.parameter = item(rest, 0),
            REZ_PARAM_STRING => order.start_string = item(rest, 0),
            REZ_FLAGS => order.flags = item(rest, 0),
            REZ_DAMAGE => order.damage = Some(item(rest, 0)),
            REZ_DAMAGE_TYPE => order.damage_type = Some(item(rest, 0)),
            REZ_ROT => order.placement.rotation = relative_to.rotation * item::<Quat>(rest, 0),
            REZ_POS => {
                order.placement.position =
                    relative_to.compose(Placement::at(item(rest, 0))).position;
                order.at_root = item(rest, 2);
            }
            REZ_VEL => {
                let inherited = call.region.velocity_of(Thing::Prim(call.prim));
                order.velocity = if item(rest, 2) { inherited } else { Vec3::ZERO };
                own_axes.0 = Some(Steady { vector: item(rest, 0), is_local: item(rest, 1) });
            }
            REZ_OMEGA => {
                let vector = item::<Vec3>(rest, 0) * item::<f32>(rest, 2);
                own_axes.1 = Some(Steady { vector, is_local: item(rest, 1) });
            }
            REZ_ACCEL => {
                order.force = Some(Steady { vector: item(rest, 0), is_local: item(rest, 1) })
            }
            REZ_LOCK_AXES => {
                let axes = [STATUS_ROTATE_X, STATUS_ROTATE_Y, STATUS_ROTATE_Z].into_iter();
                let locked =
                    axes.zip(item::<Vec3>(rest, 0).to_array()).filter(|&(_, lock)| lock != 0.0);
                order.locks = locked.map(|(axis, _)| axis).sum();
            }
            _ => {}
        }
        let width = match code {
            REZ_PARAM | REZ_PARAM_STRING | REZ_FLAGS => 1,
            REZ_DAMAGE | REZ_DAMAGE_TYPE | REZ_LOCK_AXES => 1,
            REZ_ROT | REZ_ACCEL | REZ_SOUND_COLLIDE => 2,
            REZ_POS | REZ_VEL | REZ_SOUND => 3,
            REZ_OMEGA => 4,
            _ => Err(format!("Error running rule #{number}: unknown rule id {code}."))?,
        };
        rules = rest.get(width..).unwrap_or_default();
    }
    // What is local is in the new object's axes, which a later rule may have set.
    let [velocity, spin] = [own_axes.0, own_axes.1]
        .map(|given| given.unwrap_or_default().in_region(order.placement.rotation));
    (order.velocity, order.spin) = (order.velocity + velocity, spin);
    let rezzed = rez(call, name, order)?;
    Ok(rezzed.inspect(|&key| call.answer_later(Event::OBJECT_REZ, values![key])))
}

/// Deletes the script's own object, unless it is an attachment.
fn die(call: &mut Call<'_>) -> Reply {
    if call.object().wearer().is_some() {
        return Reply::Nothing;
    }
    rezzing::derez(call.region, call.script, call.object);
    Reply::Reset
}

/// A prim can derez only what it has rezzed. `how` is one of `DEREZ_*`.
fn derez(call: &mut Call<'_>, key: Key, how: i32) -> Option<bool> {
    let (prim, own_key) = (call.region.prim_with(key)?, call.prim().key);
    let object = call.region[prim].object;
    if call.region[object].rezzer != own_key || call.region[object].wearer().is_some() {
        return None;
    }
    match how {
        DEREZ_DIE | DEREZ_TO_INVENTORY => {
            call.region[object].rezzer = Key::NULL;
            rezzing::derez(call.region, call.script, object);
        }
        DEREZ_MAKE_TEMP => objects::set_temporary(call.region, object, true),
        _ => return None,
    }
    Some(true)
}

bindings! { call;
    llRezObject(name, position, velocity, rotation, parameter) =>
        rez_and_wait(call, name, order(position, velocity, rotation, parameter, false)),
    llRezAtRoot(name, position, velocity, rotation, parameter) =>
        rez_and_wait(call, name, order(position, velocity, rotation, parameter, true)),
    llRezObjectWithParams(name, rules: ListRef) => rez_with_params(call, name, &rules),
    llGetStartParameter() => call.run_state().start_parameter,
    llGetStartString() => call.object().start_string.clone(),
    llDie() => die(call),
    llDerezObject(key, how) => derez(call, key, how),
}
