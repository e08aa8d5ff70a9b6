//! Stands in for the engine in a build without it. Space is empty and weightless.

use glam::{Mat3, Vec3};

use crate::{Body, Bounds, Hit, Joint, Outcome, Part, Pose};

pub const GRAVITY: f32 = 0.0;

/// It turns as a box of its bounds would.
#[derive(PartialEq)]
pub struct Solid {
    bounds: Bounds,
}

impl Solid {
    pub fn new(parts: Vec<Part>, _mass: f32) -> Self {
        Self { bounds: parts.iter().map(Part::bounds).reduce(Bounds::union).unwrap_or_default() }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn centre(&self) -> Vec3 {
        self.bounds.min.midpoint(self.bounds.max)
    }

    pub fn inverse_gyration(&self) -> Mat3 {
        let size = self.bounds.max - self.bounds.min;
        Mat3::from_diagonal(12.0 / (size.length_squared() - size * size))
    }

    pub fn hits(&self, _pose: Pose, _from: Vec3, _to: Vec3) -> impl Iterator<Item = Hit> {
        std::iter::empty()
    }

    pub fn is_within(&self, _pose: Pose, _gap: f32, _other: (&Solid, Pose)) -> bool {
        false
    }

    pub fn lowest(&self, pose: Pose) -> f32 {
        self.bounds.at(pose).min.z
    }
}

#[derive(Default)]
pub struct Index {}

impl Index {
    pub fn put(&mut self, _id: u32, _bounds: Option<Bounds>) {}

    pub fn overlapping(&self, _bounds: Bounds, _found: impl FnMut(u32)) {}

    pub fn along(&self, _from: Vec3, _to: Vec3, _found: impl FnMut(u32)) {}
}

#[derive(Default)]
pub struct Simulation {}

impl Simulation {
    pub fn step(&mut self, bodies: &mut [Body], _joints: &[Joint], _ground: Bounds) -> Outcome {
        let mut outcome = Outcome::default();
        for (index, body) in bodies.iter_mut().enumerate().filter(|(_, body)| body.is_free()) {
            body.drop_locked_spin();
            if body.motion.is_sound() { body.fly() } else { outcome.jammed.push(index) }
        }
        outcome
    }

    pub fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    pub fn restore(_saved: &[u8]) -> Self {
        Self {}
    }
}
