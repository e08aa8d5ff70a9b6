//! Reads `PRIM_TYPE` and `PRIM_SLICE` as a shape that can be drawn.

use glam::{Vec2, Vec3};
use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::*;
use lslvm_pictures::{Outline, Path, Shape};
use lslvm_world::VisiblePrim;

pub fn shape_of(prim: &VisiblePrim<'_>) -> Shape {
    let slice = prim.rule(PRIM_SLICE).map_or(Vec2::Y, |values| pair(values, 0));
    let Some(values) = prim.rule(PRIM_TYPE) else { return Shape { path_cut: slice, ..Shape::BOX } };
    let (pair, number) = (|index| pair(values, index), |index| number(values, index));
    let kind = number(0) as i32;
    let outline = match kind {
        PRIM_TYPE_BOX | PRIM_TYPE_TUBE => Outline::Square,
        PRIM_TYPE_CYLINDER | PRIM_TYPE_TORUS => Outline::Circle,
        PRIM_TYPE_PRISM | PRIM_TYPE_RING => Outline::Triangle,
        PRIM_TYPE_SPHERE => Outline::HalfCircle,
        // A sculpt's map is not at hand.
        _ => return Shape::SPHERE,
    };
    let hole = match number(1) as i32 {
        _ if kind == PRIM_TYPE_SPHERE => outline,
        PRIM_HOLE_CIRCLE => Outline::Circle,
        PRIM_HOLE_SQUARE => Outline::Square,
        PRIM_HOLE_TRIANGLE => Outline::Triangle,
        _ => outline,
    };
    let (outline_cut, path_cut, path, shear) = match kind {
        PRIM_TYPE_BOX | PRIM_TYPE_CYLINDER | PRIM_TYPE_PRISM => {
            (pair(2), slice, Path::Line { top_size: pair(5) }, pair(6))
        }
        PRIM_TYPE_SPHERE => (pair(5), pair(2), Shape::SPHERE.path, Vec2::ZERO),
        _ => {
            let path = Path::Circle {
                hole_size: pair(5),
                taper: pair(8),
                revolutions: number(9),
                radius_offset: number(10),
                skew: number(11),
            };
            (pair(7), pair(2), path, pair(6))
        }
    };
    Shape { outline, outline_cut, hole, hollow: number(3), path, path_cut, twist: pair(4), shear }
}

/// The X and the Y of a vector.
fn pair(values: &[Value], index: usize) -> Vec2 {
    match values.get(index) {
        Some(Value::Vector(vector)) => Vec3::from_array(vector.0).truncate(),
        _ => Vec2::ZERO,
    }
}

fn number(values: &[Value], index: usize) -> f32 {
    match values.get(index) {
        Some(&Value::Integer(number)) => number as f32,
        Some(&Value::Float(number)) => number,
        _ => 0.0,
    }
}
