//! The values of a prim's `PRIM_TYPE`: how they limit each other, and its faces and its volume.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_6};

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::*;

use crate::model::values::{FromValue, IntoValue, item, values};

/// The indexes of `PRIM_TYPE`'s values.
const HOLE_SHAPE: usize = 1;
const CUT: usize = 2;
const HOLLOW: usize = 3;
const TWIST: usize = 4;
const DIMPLE: usize = 5;
const HOLE_SIZE: usize = 5;
const PROFILE_CUT: usize = 7;
const TAPER: usize = 8;
const REVOLUTIONS: usize = 9;
const RADIUS_OFFSET: usize = 10;
const SKEW: usize = 11;

/// A cut leaves at least this share of the shape.
const THINNEST_CUT: f32 = 0.02;

/// The simulator widens a cut that is too thin to a little more than the least.
const WIDENED_CUT: f32 = 0.02001;

/// The most that a square hole can take of a profile that is not square.
const LARGEST_SQUARE_HOLLOW: f32 = 0.7;
/// The bounds on the hole of a torus, a tube or a ring.
const SMALLEST_HOLE: Vec3 = Vec3::new(0.05, 0.05, 0.0);
const LARGEST_HOLE: Vec3 = Vec3::new(1.0, 0.5, 0.0);

/// Pulls the beginning of a cut below its end.
pub(crate) fn order_cut(cut: &mut Value) {
    let Vec3 { x: begin, y: end, .. } = Vec3::from_value(cut).unwrap_or(Vec3::Y);
    let end = end.max(THINNEST_CUT);
    let latest = end - THINNEST_CUT;
    let is_thin = latest + f32::EPSILON < begin && begin <= end;
    let begin = if is_thin { (end - WIDENED_CUT).max(0.0) } else { begin.min(latest) };
    *cut = Vec3::new(begin, end, 0.0).into_value();
}

/// Gives the default hole to a shape whose hole is none of `PRIM_HOLE_*`, and returns whether it
/// had to.
pub(crate) fn replace_unknown_hole(shape: &mut [Value]) -> bool {
    let known = [PRIM_HOLE_DEFAULT, PRIM_HOLE_CIRCLE, PRIM_HOLE_SQUARE, PRIM_HOLE_TRIANGLE];
    let is_unknown =
        item::<i32>(shape, 0) != PRIM_TYPE_SCULPT && !known.contains(&item(shape, HOLE_SHAPE));
    if is_unknown {
        shape[HOLE_SHAPE] = PRIM_HOLE_DEFAULT.into_value();
    }
    is_unknown
}

/// The torus that a sculpted prim is underneath, which shows when it has no map.
pub(crate) fn bare_sculpt() -> Vec<Value> {
    let (whole, none) = (Vec3::Y, Vec3::ZERO);
    values![
        PRIM_TYPE_TORUS,
        PRIM_HOLE_DEFAULT,
        whole,
        0.0,
        none,
        LARGEST_HOLE,
        none,
        whole,
        none,
        1.0,
        0.0,
        0.0
    ]
}

/// Applies the limits that depend on more than one value. Those that were not measured are as
/// Linden Lab's viewer has them.
pub(crate) fn reconcile(shape: &mut [Value]) {
    let kind = item(shape, 0);
    order_cuts(shape);
    let has_square_hole = item::<i32>(shape, HOLE_SHAPE) == PRIM_HOLE_SQUARE;
    if has_square_hole && ![PRIM_TYPE_BOX, PRIM_TYPE_TUBE, PRIM_TYPE_SCULPT].contains(&kind) {
        shape[HOLLOW] = item::<f32>(shape, HOLLOW).min(LARGEST_SQUARE_HOLLOW).into_value();
    }
    if [PRIM_TYPE_TORUS, PRIM_TYPE_TUBE, PRIM_TYPE_RING].contains(&kind) {
        reconcile_ring(shape);
    }
}

/// Keeps a ring from passing through its own axis, and its coils from passing through each other.
fn reconcile_ring(shape: &mut [Value]) {
    let hole = item::<Vec3>(shape, HOLE_SIZE).clamp(SMALLEST_HOLE, LARGEST_HOLE);
    let [revolutions, offset, skew] =
        [REVOLUTIONS, RADIUS_OFFSET, SKEW].map(|at| item::<f32>(shape, at));
    // A taper makes room only if it thins the end that the offset draws in.
    let taper = (item::<Vec3>(shape, TAPER).y * offset.signum()).max(0.0);
    let most_offset = 1.0 - hole.y * (1.0 - taper) / (1.0 - hole.y);
    let is_coil = revolutions >= 1.001;
    let least_skew = if is_coil { 1.0 - 1.0 / (revolutions * hole.x + 1.0) } else { 0.0 };
    let skew = if skew < 0.0 { skew.min(-least_skew) } else { skew.max(least_skew) };
    shape[HOLE_SIZE] = hole.into_value();
    // Adding zero turns -0 into 0.
    shape[RADIUS_OFFSET] = (offset.min(most_offset).max(-most_offset) + 0.0).into_value();
    shape[SKEW] = skew.into_value();
}

/// Applies [`order_cut`] to each cut that the shape has.
fn order_cuts(shape: &mut [Value]) {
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
