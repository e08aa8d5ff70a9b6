//! A prim's shape: an outline that is swept along a path. Its faces have Second Life's numbers.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

use glam::{FloatExt, Vec2, Vec3};

use crate::mesh::{Mesh, steps};

/// How many straight pieces stand for a circle. Corners of squares and triangles fall on their ends.
const PIECES: f32 = 24.0;

/// The numbers are those of `PRIM_TYPE`. A cut, a slice and a twist are a beginning and an end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub outline: Outline,
    pub outline_cut: Vec2,
    /// The outline of the hollow, and its share of the width.
    pub hole: Outline,
    pub hollow: f32,
    pub path: Path,
    pub path_cut: Vec2,
    /// In turns.
    pub twist: Vec2,
    pub shear: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Square,
    Circle,
    Triangle,
    HalfCircle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Path {
    /// Up the Z axis.
    Line { top_size: Vec2 },
    /// Round the X axis.
    Circle { hole_size: Vec2, taper: Vec2, revolutions: f32, radius_offset: f32, skew: f32 },
}

impl Outline {
    fn sides(self) -> f32 {
        match self {
            Outline::Square => 4.0,
            Outline::Triangle => 3.0,
            Outline::Circle | Outline::HalfCircle => 1.0,
        }
    }

    /// The point that is a share of the way round it, anticlockwise from the angle `start`.
    fn point(self, start: f32, share: f32) -> Vec2 {
        let radius = match self {
            Outline::Circle => return Vec2::from_angle(start + share * TAU) / 2.0,
            Outline::HalfCircle => return Vec2::from_angle(share * PI) / 2.0,
            Outline::Square => FRAC_1_SQRT_2,
            Outline::Triangle => 0.5,
        };
        let along = share * self.sides();
        let corner = |number: f32| Vec2::from_angle(start + number / self.sides() * TAU) * radius;
        corner(along.floor()).lerp(corner(along.floor() + 1.0), along.fract())
    }

    /// The parts of a cut that lie on each side.
    fn cut_sides(self, cut: Vec2) -> impl Iterator<Item = Vec2> {
        let sides = self.sides();
        ((cut.x * sides).floor() as u8..(cut.y * sides).ceil() as u8).map(move |side| {
            let side = f32::from(side);
            Vec2::new(cut.x.max(side / sides), cut.y.min((side + 1.0) / sides))
        })
    }
}

impl Shape {
    pub const BOX: Self = Self {
        outline: Outline::Square,
        outline_cut: Vec2::Y,
        hole: Outline::Square,
        hollow: 0.0,
        path: Path::Line { top_size: Vec2::ONE },
        path_cut: Vec2::Y,
        twist: Vec2::ZERO,
        shear: Vec2::ZERO,
    };

    pub const SPHERE: Self = Self {
        outline: Outline::HalfCircle,
        hole: Outline::HalfCircle,
        path: Path::Circle {
            hole_size: Vec2::ONE,
            taper: Vec2::ZERO,
            revolutions: 1.0,
            radius_offset: 0.0,
            skew: 0.0,
        },
        ..Self::BOX
    };

    /// The faces are in this order: the top, the sides, the hollow, the bottom, and the cut's two.
    pub fn mesh(&self) -> Mesh {
        let start = if self.outline == Outline::Square { -0.375 * TAU } else { 0.0 };
        let outer = |share| self.outline.point(start, share);
        let inner = |share| self.hole.point(start, share) * self.hollow;
        let between = |share, depth| outer(share).lerp(inner(share), depth);
        let (cut, rows, mut mesh) = (self.outline_cut, self.rows(), Mesh::default());
        let mut face = 0;

        if self.has_ends() {
            let top = |share, depth| self.sweep(between(share, depth), self.path_cut.y);
            mesh.add_patch(face, &self.columns(cut), &[0.0, 1.0], top);
            face += 1;
        }
        for side in self.outline.cut_sides(cut) {
            mesh.add_patch(face, &self.columns(side), &rows, |u, v| self.sweep(outer(u), v));
            face += 1;
        }
        if self.hollow > 0.0 {
            for mut columns in self.hole.cut_sides(cut).map(|side| self.columns(side)) {
                columns.reverse();
                mesh.add_patch(face, &columns, &rows, |u, v| self.sweep(inner(u), v));
            }
            face += 1;
        }
        if self.has_ends() {
            let bottom = |share, depth| self.sweep(between(share, depth), self.path_cut.x);
            mesh.add_patch(face, &self.columns(cut), &[1.0, 0.0], bottom);
            face += 1;
        }
        if cut != Vec2::Y {
            mesh.add_patch(face, &[1.0, 0.0], &rows, |u, v| self.sweep(between(cut.x, u), v));
            mesh.add_patch(face + 1, &[0.0, 1.0], &rows, |u, v| self.sweep(between(cut.y, u), v));
        }
        mesh
    }

    fn has_ends(&self) -> bool {
        let Path::Circle { taper, revolutions, radius_offset, skew, .. } = self.path else {
            return true;
        };
        self.path_cut != Vec2::Y
            || self.twist.x != self.twist.y
            || taper != Vec2::ZERO
            || [revolutions, radius_offset, skew] != [1.0, 0.0, 0.0]
    }

    /// Where to put vertices along a part of the outline.
    fn columns(&self, part: Vec2) -> Vec<f32> {
        let is_plain = self.hole == self.outline && self.twist.x == self.twist.y;
        let pieces = match self.outline {
            Outline::Square | Outline::Triangle if is_plain => self.outline.sides(),
            Outline::HalfCircle => PIECES / 2.0,
            _ => PIECES,
        };
        let inside = steps(0.0, 1.0, pieces as usize).into_iter();
        let inside = inside.filter(|&share| part.x + 1e-4 < share && share < part.y - 1e-4);
        [part.x].into_iter().chain(inside).chain([part.y]).collect()
    }

    /// Where to put vertices along the path.
    fn rows(&self) -> Vec<f32> {
        let revolutions = match self.path {
            Path::Line { .. } => 0.0,
            Path::Circle { revolutions, .. } => revolutions,
        };
        let turns = revolutions.max((self.twist.y - self.twist.x).abs());
        let count = (turns * PIECES * (self.path_cut.y - self.path_cut.x)).ceil().max(1.0);
        steps(self.path_cut.x, self.path_cut.y, count as usize)
    }

    /// Where a point of the outline is, a share of the way along the path.
    fn sweep(&self, point: Vec2, share: f32) -> Vec3 {
        let twist = Vec2::from_angle(self.twist.x.lerp(self.twist.y, share) * TAU);
        // An end that is larger than 1 stands for a beginning that is smaller.
        let tapered = |end: Vec2| (2.0 - end).min(Vec2::ONE).lerp(end.min(Vec2::ONE), share);
        match self.path {
            Path::Line { top_size } => {
                (twist.rotate(point * tapered(top_size)) + self.shear * share).extend(share - 0.5)
            }
            Path::Circle { hole_size, taper, revolutions, radius_offset, skew } => {
                let size = hole_size * Vec2::new(1.0 - skew.abs(), 1.0) * tapered(1.0 - taper);
                // A ring's outline begins on the side of -X.
                let facing = if self.outline == Outline::HalfCircle { 1.0 } else { -1.0 };
                let point = twist.rotate(point * size) * facing;
                let radius =
                    (1.0 - hole_size.y) / 2.0 * tapered(Vec2::splat(1.0 - radius_offset)).x;
                let outwards = Vec2::from_angle(share * revolutions * TAU);
                let round = outwards * (radius + point.y);
                let shear = self.shear * outwards.y * radius;
                Vec3::new(point.x + shear.x + skew * (share - 0.5), round.x + shear.y, round.y)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CYLINDER: Shape = Shape { outline: Outline::Circle, hole: Outline::Circle, ..Shape::BOX };
    const RING: Path = Path::Circle {
        hole_size: Vec2::new(1.0, 0.25),
        taper: Vec2::ZERO,
        revolutions: 1.0,
        radius_offset: 0.0,
        skew: 0.0,
    };

    /// The sum is the volume only if the surface is closed and faces outwards.
    #[test]
    fn each_mesh_has_the_volume_and_the_faces_of_its_solid() {
        let half = Vec2::new(0.0, 0.5);
        let cases = [
            (Shape::BOX, 1.0, 6),
            (Shape { hollow: 0.5, outline_cut: Vec2::new(0.125, 0.875), ..Shape::BOX }, 0.5625, 9),
            (Shape { hollow: 0.5, hole: Outline::Circle, ..Shape::BOX }, 1.0 - PI / 16.0, 7),
            (Shape { path: Path::Line { top_size: Vec2::ZERO }, ..Shape::BOX }, 1.0 / 3.0, 6),
            (Shape { path_cut: half, shear: half, ..Shape::BOX }, 0.5, 6),
            (Shape { outline: Outline::Triangle, ..Shape::BOX }, 3.0 * 3_f32.sqrt() / 16.0, 5),
            (CYLINDER, PI / 4.0, 3),
            (Shape::SPHERE, PI / 6.0, 1),
            (Shape { path_cut: half, hollow: 0.5, ..Shape::SPHERE }, PI / 12.0 * 0.875, 4),
            // The area of the outline, times the way that its middle goes.
            (Shape { path: RING, ..CYLINDER }, PI / 16.0 * TAU * 0.375, 1),
            (Shape { path: RING, path_cut: half, ..Shape::BOX }, 0.25 * PI * 0.375, 6),
        ];
        for (shape, wanted, faces) in cases {
            let mesh = shape.mesh();
            let mut volume = 0.0;
            for corners in mesh.triangles.iter().map(|corners| corners.map(usize::from)) {
                let [a, b, c] = corners.map(|corner| mesh.positions[corner] + 1.0);
                volume += a.dot(b.cross(c)) / 6.0;
                let outwards = (b - a).cross(c - a).normalize();
                assert!(
                    corners.iter().all(|&it| mesh.normals[it].dot(outwards) > 0.8),
                    "{shape:?}"
                );
            }
            assert!((volume / wanted - 1.0).abs() < 0.04, "{shape:?} holds {volume}");
            assert_eq!(mesh.faces.last(), Some(&(faces - 1)), "{shape:?}");
        }
    }

    #[test]
    fn a_box_has_its_faces_where_second_life_does() {
        let wanted = [Vec3::Z, Vec3::NEG_Y, Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Z];
        let mesh = Shape::BOX.mesh();
        for (position, &face) in mesh.positions.iter().zip(&mesh.faces) {
            assert!((position.dot(wanted[usize::from(face)]) - 0.5).abs() < 1e-5);
        }
    }
}
