//! The convex pieces that a solid is made of.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, Pose};

/// A shape that fills a box, whose size is its part's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// A polygon or, with no `sides`, an ellipse, drawn out along Z. A square fills the box, and the
    /// others fit its inner circle. The two ends are scaled, and the top one is shifted.
    Column {
        sides: Option<u8>,
        bottom: Vec2,
        top: Vec2,
        shift: Vec2,
    },
    Ellipsoid,
    /// Along Z, and as thick as the box is along X.
    Capsule,
}

impl Form {
    pub const BOX: Self = Self::straight(Some(4));
    pub const CYLINDER: Self = Self::straight(None);

    const fn straight(sides: Option<u8>) -> Self {
        Self::Column { sides, bottom: Vec2::ONE, top: Vec2::ONE, shift: Vec2::ZERO }
    }
}

/// A pair takes the geometric mean of its frictions, and the product of its restitutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub friction: f32,
    pub restitution: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub form: Form,
    pub size: Vec3,
    /// Relative to the solid.
    pub pose: Pose,
    pub surface: Surface,
    /// Whether it adds to the solid's mass.
    pub has_weight: bool,
    /// Whether it passes through all but free bodies, as a walker's legs do that climb steps.
    pub only_shoves: bool,
}

impl Part {
    /// A part at the middle of its solid.
    pub fn new(form: Form, size: Vec3, surface: Surface) -> Self {
        Self { form, size, pose: Pose::default(), surface, has_weight: true, only_shoves: false }
    }

    /// Relative to the solid.
    pub fn bounds(&self) -> Bounds {
        let shift = match self.form {
            Form::Column { shift, .. } => shift.abs().extend(0.0),
            Form::Ellipsoid | Form::Capsule => Vec3::ZERO,
        };
        Bounds::around(Vec3::ZERO, self.size * (shift + 0.5)).at(self.pose)
    }
}
