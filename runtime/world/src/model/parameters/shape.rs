//! What follows from the values of a prim's `PRIM_TYPE`: its faces and its volume.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_6};

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::*;

use crate::model::values::{FromValue, IntoValue, item};

/// The indexes of `PRIM_TYPE`'s values.
const CUT: usize = 2;
const HOLLOW: usize = 3;
const TWIST: usize = 4;
const DIMPLE: usize = 5;
const PROFILE_CUT: usize = 7;
const TAPER: usize = 8;
const REVOLUTIONS: usize = 9;
const RADIUS_OFFSET: usize = 10;
const SKEW: usize = 11;

/// A cut leaves at least this share of the shape.
const THINNEST_CUT: f32 = 0.02;

/// Pulls the beginning of a cut below its end.
pub(crate) fn order_cut(cut: &mut Value) {
    let Vec3 { x: begin, y: end, .. } = Vec3::from_value(cut).unwrap_or(Vec3::Y);
    let end = end.max(THINNEST_CUT);
    *cut = Vec3::new(begin.min(end - THINNEST_CUT), end, 0.0).into_value();
}

/// Applies [`order_cut`] to each cut that the shape has.
pub(crate) fn order_cuts(shape: &mut [Value]) {
    let places: &[usize] = match item(shape, 0) {
        PRIM_TYPE_SCULPT => &[],
        PRIM_TYPE_SPHERE => &[CUT, DIMPLE],
        PRIM_TYPE_TORUS | PRIM_TYPE_TUBE | PRIM_TYPE_RING => &[CUT, PROFILE_CUT],
        _ => &[CUT],
    };
    for &place in places {
        order_cut(&mut shape[place]);
    }
}

/// A shape is a profile swept along a path. Each side of the profile that a cut leaves is a
/// face, and so are the hollow, the two edges of the cut, and the two ends of an open path.
pub(crate) fn face_count(shape: &[Value]) -> usize {
    let (vector, number) = (|at| item::<Vec3>(shape, at), |at| item::<f32>(shape, at));
    let has_ends = vector(CUT) != Vec3::Y || vector(TWIST).x != vector(TWIST).y;
    let is_open_ring = has_ends
        || vector(TAPER) != Vec3::ZERO
        || [REVOLUTIONS, RADIUS_OFFSET, SKEW].map(number) != [1.0, 0.0, 0.0];
    let (sides, profile, is_open) = match item(shape, 0) {
        PRIM_TYPE_BOX => (4.0, vector(CUT), true),
        PRIM_TYPE_CYLINDER => (1.0, vector(CUT), true),
        PRIM_TYPE_PRISM => (3.0, vector(CUT), true),
        PRIM_TYPE_SPHERE => (1.0, vector(DIMPLE), has_ends),
        PRIM_TYPE_TORUS => (1.0, vector(PROFILE_CUT), is_open_ring),
        PRIM_TYPE_TUBE => (4.0, vector(PROFILE_CUT), is_open_ring),
        PRIM_TYPE_RING => (3.0, vector(PROFILE_CUT), is_open_ring),
        _ => return 1,
    };
    let left = ((profile.y * sides).ceil() - (profile.x * sides).floor()) as usize;
    left + usize::from(number(HOLLOW) > 0.0)
        + 2 * (usize::from(profile != Vec3::Y) + usize::from(is_open))
}

/// The volume in cubic metres. Only the kind of shape and its hollow count.
pub(crate) fn volume(shape: &[Value], size: Vec3) -> f32 {
    let share_of_box = match item(shape, 0) {
        PRIM_TYPE_BOX => 1.0,
        PRIM_TYPE_CYLINDER => FRAC_PI_4,
        PRIM_TYPE_PRISM => 3.0 * 3.0_f32.sqrt() / 16.0,
        _ => FRAC_PI_6,
    };
    size.element_product() * share_of_box * (1.0 - item::<f32>(shape, HOLLOW).powi(2))
}
