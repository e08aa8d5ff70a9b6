//! Takes points from the region to a raster's samples, and back.

use glam::{Affine3A, Vec2, Vec3};
use lslvm_animation::Frame;

use crate::framing::{SIZE, Viewpoint};

/// A pixel is the mean of this many samples each way, which smooths the edges.
pub const SAMPLES: usize = 2;
pub const WIDTH: usize = SIZE[0] * SAMPLES;
pub const HEIGHT: usize = SIZE[1] * SAMPLES;
const MIDDLE: Vec2 = Vec2::new(WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0);

#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    pub eye: Frame,
    pub has_perspective: bool,
    pub near: f32,
    /// Samples in a metre: with perspective, a metre from the eye.
    scale: f32,
}

impl Lens {
    pub fn new(viewpoint: &Viewpoint, frame: u32) -> Self {
        let &Viewpoint { has_perspective, near, spread, .. } = viewpoint;
        Self { eye: viewpoint.eye(frame), has_perspective, near, scale: MIDDLE.y / spread }
    }

    /// From a frame that is placed in the region to the eye's.
    pub fn transform(&self, placed: Frame) -> Affine3A {
        let undo = self.eye.rotation.conjugate();
        Affine3A::from_rotation_translation(
            undo * placed.rotation,
            undo * (placed.position - self.eye.position),
        )
    }

    /// A point in the eye's frame as a column, a row and a nearness.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let nearness = self.nearness(-point.z);
        let scale = self.scale * if self.has_perspective { nearness } else { 1.0 };
        (MIDDLE + Vec2::new(point.x, -point.y) * scale).extend(nearness)
    }

    /// A measure of depth that is greater for what is nearer, and changes evenly across the picture
    /// of a triangle.
    pub fn nearness(&self, depth: f32) -> f32 {
        if self.has_perspective { depth.recip() } else { -depth }
    }

    /// How many metres a sample covers at a depth.
    pub fn grain(&self, depth: f32) -> f32 {
        (if self.has_perspective { depth } else { 1.0 }) / self.scale
    }

    /// Where the line of sight through a sample begins in the region, and how it goes on with each
    /// metre of depth.
    pub fn ray(&self, column: usize, row: usize) -> (Vec3, Vec3) {
        let across = (Vec2::new(column as f32, row as f32) + 0.5 - MIDDLE) / self.scale;
        let aside = self.eye.rotation * Vec3::new(across.x, -across.y, 0.0);
        let ahead = self.eye.rotation * Vec3::NEG_Z;
        match self.has_perspective {
            true => (self.eye.position, ahead + aside),
            false => (self.eye.position + aside, ahead),
        }
    }
}
