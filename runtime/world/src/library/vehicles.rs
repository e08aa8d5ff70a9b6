//! Making an object a vehicle, and setting its parameters.

use super::prelude::*;
use crate::model::physics::vehicle::Vehicle;
use crate::systems::bodies;

/// An unknown type changes nothing.
fn set_type(call: &mut Call<'_>, kind: i32) {
    let vehicle = Vehicle::preset(kind);
    if vehicle.is_some() || kind == VEHICLE_TYPE_NONE {
        call.object().body_mut().vehicle = vehicle.map(Box::new);
        bodies::wake(call.region, call.object);
    }
}

/// An object that is no vehicle keeps nothing, but still has its mistakes pointed out.
fn edit<T>(call: &mut Call<'_>, change: impl FnOnce(&mut Vehicle) -> T) -> T {
    bodies::wake(call.region, call.object);
    let vehicle = call.object().body.as_mut().and_then(|body| body.vehicle.as_deref_mut());
    change(vehicle.unwrap_or(&mut Vehicle::default()))
}

fn set(
    call: &mut Call<'_>,
    kind: &str,
    code: i32,
    change: impl FnOnce(&mut Vehicle) -> bool,
) -> Attempt {
    if edit(call, change) {
        Ok(())
    } else {
        Err(format!("Unknown vehicle {kind} parameter {code}").into())
    }
}

fn set_frame(vehicle: &mut Vehicle, code: i32, frame: Quat) -> bool {
    if code == VEHICLE_REFERENCE_FRAME {
        vehicle.frame = frame;
    }
    code == VEHICLE_REFERENCE_FRAME
}

bindings! { call;
    llSetVehicleType(kind) => set_type(call, kind),
    llSetVehicleFloatParam(code, value) => set(call, "float", code, |it| it.set_float(code, value)),
    llSetVehicleVectorParam(code, value) => set(call, "vector", code, |it| it.set_vector(code, value)),
    llSetVehicleRotationParam(code, value) => set(call, "rotation", code, |it| set_frame(it, code, value)),
    llSetVehicleFlags(flags: i32) => edit(call, |vehicle| vehicle.flags |= flags),
    llRemoveVehicleFlags(flags: i32) => edit(call, |vehicle| vehicle.flags &= !flags),
}
