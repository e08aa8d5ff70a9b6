//! The shape that rapier gets for a part: an exact one where there is one, and else a convex hull.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3};
use rapier3d::prelude::SharedShape;

use super::convert::vector;
use crate::{Form, Part, Pose};

/// The corners that stand for a circle.
const ROUND: u8 = 16;
/// The circles that stand for an ellipsoid, between its poles.
const RINGS: u8 = 5;

/// The shape, and its pose in the solid.
pub(super) fn shape_of(part: &Part) -> (SharedShape, Pose) {
    let half = part.size / 2.0;
    let cuboid = || SharedShape::cuboid(half.x, half.y, half.z);
    let shape = match part.form {
        Form::BOX => cuboid(),
        Form::CYLINDER if half.x == half.y => {
            // Rapier's cylinder lies along Y.
            let upright = Pose { position: Vec3::ZERO, rotation: Quat::from_rotation_x(FRAC_PI_2) };
            return (SharedShape::cylinder(half.z, half.x), part.pose.compose(upright));
        }
        Form::Ellipsoid if half == Vec3::splat(half.x) => SharedShape::ball(half.x),
        Form::Capsule => SharedShape::capsule_z((half.z - half.x).max(0.0), half.x),
        Form::Ellipsoid => hull(ellipsoid(), part.size).unwrap_or_else(cuboid),
        Form::Column { sides, bottom, top, shift } => {
            let ends = outline(sides.unwrap_or(ROUND)).flat_map(|corner| {
                [(corner * bottom).extend(-0.5), (corner * top + shift).extend(0.5)]
            });
            hull(ends, part.size).unwrap_or_else(cuboid)
        }
    };
    (shape, part.pose)
}

/// Gives `None` for points that enclose nothing.
fn hull(points: impl Iterator<Item = Vec3>, size: Vec3) -> Option<SharedShape> {
    let hull = SharedShape::convex_hull(&Vec::from_iter(points.map(|point| vector(point * size))));
    hull.filter(|hull| hull.mass_properties(1.0).mass() > 0.0)
}

fn outline(sides: u8) -> impl Iterator<Item = Vec2> {
    (0..sides).map(move |corner| {
        let turn = TAU * f32::from(corner) / f32::from(sides);
        if sides == 4 {
            Vec2::from_angle(turn + TAU / 8.0).signum() / 2.0
        } else {
            Vec2::from_angle(turn) / 2.0
        }
    })
}

fn ellipsoid() -> impl Iterator<Item = Vec3> {
    let rings = (1..=RINGS).flat_map(|ring| {
        let Vec2 { x: height, y: width } =
            Vec2::from_angle(PI * f32::from(ring) / f32::from(RINGS + 1));
        outline(ROUND - 4).map(move |corner| (corner * width).extend(height / 2.0))
    });
    rings.chain([Vec3::Z / 2.0, Vec3::NEG_Z / 2.0])
}
