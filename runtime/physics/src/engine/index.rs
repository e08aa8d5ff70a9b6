//! Finds boxes by place.

use glam::Vec3;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::Ray;

use super::convert::{aabb, vector};
use crate::Bounds;

/// What it finds depends only on the boxes. The order depends on its history, so callers sort.
#[derive(Default)]
pub struct Index(Bvh);

impl Index {
    /// Adds, moves or, with `None`, removes a box. Ids should be small.
    pub fn put(&mut self, id: u32, bounds: Option<Bounds>) {
        self.0.remove(id);
        if let Some(bounds) = bounds {
            self.0.insert(aabb(bounds), id);
        }
    }

    pub fn overlapping(&self, bounds: Bounds, found: impl FnMut(u32)) {
        self.0.intersect_aabb(&aabb(bounds)).for_each(found);
    }

    pub fn along(&self, from: Vec3, to: Vec3, found: impl FnMut(u32)) {
        let ray = Ray::new(vector(from), vector(to - from));
        self.0.leaves(|node| node.cast_ray(&ray, 1.0) <= 1.0).for_each(found);
    }
}
