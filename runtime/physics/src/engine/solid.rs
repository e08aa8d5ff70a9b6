//! A rigid set of parts, and what can be asked of one without a step.

use std::sync::OnceLock;

use glam::{BVec3, Mat3, Vec3};
use rapier3d::math;
use rapier3d::parry::query::{self, Ray, RayCast};
use rapier3d::prelude::{MassProperties, SharedShape};

use super::convert::{aabb, our_vector, pose, vector};
use super::shapes::shape_of;
use crate::{Bounds, Hit, Part, Pose};

/// The solver sees only ratios of masses, and loses its precision beyond these.
const LIGHTEST: f32 = 1e-3;
const HEAVIEST: f32 = 1e6;

/// Hulls and inertia are dear, so they are worked out when they are first needed.
pub struct Solid {
    pub(super) pieces: Vec<Piece>,
    bounds: Bounds,
    pub(super) mass: f32,
    inertia: OnceLock<MassProperties>,
}

pub(super) struct Piece {
    pub part: Part,
    pub bounds: Bounds,
    shape: OnceLock<(SharedShape, Pose)>,
}

impl Piece {
    /// The shape, and its pose in the solid.
    pub fn shape(&self) -> &(SharedShape, Pose) {
        self.shape.get_or_init(|| shape_of(&self.part))
    }
}

impl PartialEq for Solid {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.mass == other.mass && self.parts().eq(other.parts())
    }
}

impl Solid {
    /// At least one part must have weight. The mass is spread evenly over those that have.
    pub fn new(parts: Vec<Part>, mass: f32) -> Self {
        let piece = |part: Part| Piece { part, bounds: part.bounds(), shape: OnceLock::new() };
        let pieces = Vec::from_iter(parts.into_iter().map(piece));
        let bounds =
            pieces.iter().map(|piece| piece.bounds).reduce(Bounds::union).unwrap_or_default();
        Self { pieces, bounds, mass: mass.clamp(LIGHTEST, HEAVIEST), inertia: OnceLock::new() }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its centre of mass.
    pub fn centre(&self) -> Vec3 {
        our_vector(self.inertia().local_com)
    }

    /// The spin that a twist gives it for each unit of its mass, in its own axes.
    pub fn inverse_gyration(&self) -> Mat3 {
        let inverse = self.inertia().reconstruct_inverse_inertia_matrix();
        Mat3::from_cols_array(&inverse.to_cols_array()) * self.mass
    }

    /// Where a ray enters each part. A part that holds its start is not hit.
    pub fn hits(&self, at: Pose, from: Vec3, to: Vec3) -> impl Iterator<Item = Hit> {
        let ray = Ray::new(vector(from), vector(to - from)).inverse_transform_by(&pose(at));
        let pieces = self.pieces.iter().enumerate();
        let near =
            pieces.filter(move |(_, piece)| aabb(piece.bounds).intersects_local_ray(&ray, 1.0));
        near.filter_map(move |(part, piece)| {
            let (shape, local) = piece.shape();
            let hit = shape.cast_ray_and_get_normal(&pose(*local), &ray, 1.0, true)?;
            let normal = at.rotation * our_vector(hit.normal);
            (hit.time_of_impact > 0.0).then_some(Hit { part, share: hit.time_of_impact, normal })
        })
    }

    /// Whether any of its parts is within `gap` of any of another's.
    pub fn is_within(&self, at: Pose, gap: f32, (other, there): (&Solid, Pose)) -> bool {
        let theirs = other.bounds.at(there).widened(gap);
        self.pieces.iter().filter(|own| own.bounds.at(at).overlaps(theirs)).any(|own| {
            let around = own.bounds.at(at).widened(gap);
            other.pieces.iter().filter(|piece| piece.bounds.at(there).overlaps(around)).any(
                |piece| {
                    let ((first, here), (second, yonder)) = (own.shape(), piece.shape());
                    let [here, yonder] = [at.compose(*here), there.compose(*yonder)].map(pose);
                    query::distance(&here, &**first, &yonder, &**second)
                        .is_ok_and(|found| found.distance <= gap)
                },
            )
        })
    }

    /// The height of its lowest point.
    pub fn lowest(&self, at: Pose) -> f32 {
        let shapes = self.pieces.iter().map(Piece::shape);
        let heights =
            shapes.map(|(shape, local)| shape.compute_aabb(&pose(at.compose(*local))).mins.z);
        heights.fold(f32::MAX, f32::min)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Part> {
        self.pieces.iter().map(|piece| piece.part)
    }

    /// Rapier locks the region's axes, and not a body's. An inertia of zero is its word for an endless one.
    pub(super) fn inertia_with(&self, locks: BVec3) -> MassProperties {
        let inertia = self.inertia();
        if !locks.any() {
            return *inertia;
        }
        let matrix = inertia.reconstruct_inertia_matrix();
        let diagonal = Vec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z);
        MassProperties::new(
            inertia.local_com,
            self.mass,
            vector(Vec3::select(locks, Vec3::ZERO, diagonal)),
        )
    }

    fn inertia(&self) -> &MassProperties {
        self.inertia.get_or_init(|| {
            // The density keeps the sums of the smallest parts from vanishing.
            let size = self.bounds.max - self.bounds.min;
            let density = 1.0 / size.element_product();
            let weighty =
                self.pieces.iter().filter(|piece| piece.part.has_weight).map(Piece::shape);
            let each = weighty
                .map(|(shape, local)| shape.mass_properties(density).transform_by(&pose(*local)));
            let mut whole: MassProperties = each.reduce(|sum, next| sum + next).unwrap_or_default();
            whole.set_mass(self.mass, true);
            let is_sound = whole.local_com.is_finite()
                && whole.principal_inertia().is_finite()
                && whole.principal_inertia_local_frame.is_finite();
            let lump = || {
                MassProperties::new(
                    math::Vector::ZERO,
                    self.mass,
                    math::Vector::splat(self.mass * size.length_squared() / 18.0),
                )
            };
            if is_sound { whole } else { lump() }
        })
    }
}
