//! The values that a prim keeps less exactly than a script gives them.

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::*;

use crate::model::values::{IntoValue, item};

/// The indexes of values in `PRIM_COLOR`, `PRIM_POINT_LIGHT`, `PRIM_SPECULAR` and `PRIM_FLEXIBLE`.
const FACE_COLOUR: usize = 0;
const LIGHT_COLOUR: usize = 1;
const INTENSITY: usize = 2;
const SPECULAR_COLOUR: usize = 4;
const GRAVITY: usize = 2;
const FRICTION: usize = 3;
const WIND: usize = 4;
const TENSION: usize = 5;

/// Gravity is kept as its distance above this.
const LEAST_GRAVITY: f32 = -10.0;

/// Rounds the values that a rule's fields have accepted, as the simulator does in packing them.
pub(crate) fn round(code: i32, values: &mut [Value]) {
    match code {
        // Its field has no bounds, since `llSetColor` shares it and keeps any colour.
        PRIM_COLOR => edit_colour(values, FACE_COLOUR, |share| share.clamp(0.0, 1.0)),
        PRIM_POINT_LIGHT => {
            edit_colour(values, LIGHT_COLOUR, nearest_byte);
            edit_number(values, INTENSITY, nearest_byte);
        }
        PRIM_SPECULAR => edit_colour(values, SPECULAR_COLOUR, byte_below),
        PRIM_FLEXIBLE => {
            edit_number(values, GRAVITY, |gravity| {
                tenth_below(gravity - LEAST_GRAVITY) + LEAST_GRAVITY
            });
            for index in [FRICTION, WIND, TENSION] {
                edit_number(values, index, tenth_below);
            }
        }
        _ => {}
    }
}

fn edit_colour(values: &mut [Value], index: usize, edit: fn(f32) -> f32) {
    values[index] = item::<Vec3>(values, index).map(edit).into_value();
}

fn edit_number(values: &mut [Value], index: usize, edit: fn(f32) -> f32) {
    values[index] = edit(item(values, index)).into_value();
}

fn nearest_byte(share: f32) -> f32 {
    (share * 255.0).round() / 255.0
}

fn byte_below(share: f32) -> f32 {
    (share * 255.0).floor() / 255.0
}

/// The factor is a little over ten, so that a float just under a tenth counts as that tenth.
fn tenth_below(number: f32) -> f32 {
    (number * 10.01).floor() / 10.0
}
