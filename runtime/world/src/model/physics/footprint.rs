//! The ground that a prim keeps a character from: a rectangle, turned as the prim is.

use glam::{Mat3, Vec2, Vec3};

use crate::model::space::Placement;

/// Points that are put beside a footprint are this far from it, so that rounding leaves them outside.
const SKIN: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Footprint {
    pub centre: Vec2,
    /// The direction of its first side.
    axis: Vec2,
    /// Half of each side.
    pub reach: Vec2,
}

impl Footprint {
    /// That of a box, widened by a radius.
    pub fn new(place: Placement, size: Vec3, radius: f32) -> Self {
        let turn = Mat3::from_quat(place.rotation);
        let edges = [0, 1, 2].map(|index| turn.col(index).truncate() * size[index] / 2.0);
        let longest = edges.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()));
        let axis = longest.unwrap_or_default().normalize_or(Vec2::X);
        let reach = edges.map(|edge| Vec2::new(edge.dot(axis), edge.dot(axis.perp())).abs());
        Self { centre: place.position.truncate(), axis, reach: reach.iter().sum::<Vec2>() + radius }
    }

    /// Whether any of a straight line is inside. The line may be a point.
    pub fn blocks(self, from: Vec2, to: Vec2) -> bool {
        let (from, to) = (self.localise(from), self.localise(to));
        let (middle, half) = (from.midpoint(to), (to - from) / 2.0);
        middle.abs().cmplt(self.reach + half.abs()).all()
            && middle.perp_dot(half).abs() <= self.reach.dot(half.perp().abs())
    }

    pub fn corners(self) -> [Vec2; 4] {
        let Vec2 { x, y } = self.reach + SKIN;
        [(x, y), (-x, y), (-x, -y), (x, -y)].map(|corner| self.place(corner.into()))
    }

    /// The point of each side that is nearest to this one.
    pub fn exits(self, point: Vec2) -> [Vec2; 4] {
        let reach = self.reach + SKIN;
        let Vec2 { x, y } = self.localise(point).min(reach).max(-reach);
        [(reach.x, y), (-reach.x, y), (x, reach.y), (x, -reach.y)].map(|it| self.place(it.into()))
    }

    fn localise(self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()))
    }

    fn place(self, local: Vec2) -> Vec2 {
        self.centre + self.axis.rotate(local)
    }
}
