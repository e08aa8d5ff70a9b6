//! Ways over the ground, round the footprints of prims that are solid and not physical.

use std::ops::Range;

use glam::{Mat3, Vec2, Vec3};
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::Bounds;
use pathfinding::prelude::astar;

use crate::model::fuel::Work;
use crate::model::ids::{ObjectId, Thing};
use crate::model::physics::footprint::Footprint;
use crate::model::region::RegionState;
use crate::model::space::{REGION_WIDTH, is_in_region};

/// A place is on the mesh if it is this near, in metres. On the grid 2.2 m above it was too far.
pub(crate) const MESH_REACH: f32 = 2.0;

/// A prim that rises less than this above a walker's feet is a floor.
const FLOOR: f32 = 0.05;
/// The height of a walker that is no character.
const HEADROOM: f32 = 2.0;
const WIDEST: f32 = 64.0;

/// A search fails once it has this many prims to go round, or has tested this many lines.
const MOST_OBSTACLES: usize = 64;
const MOST_TESTS: usize = 200_000;
/// Finding a prim's footprint counts as this many tests.
const TESTS_PER_PRIM: usize = 8;

/// The ground as one walker finds it. All its questions share one bound on their work.
pub(crate) struct Mesh<'a> {
    pub region: &'a mut RegionState,
    pub radius: f32,
    /// The object that asks, which is not in its own way.
    own: ObjectId,
    /// The heights at which a prim is in the way.
    heights: Range<f32>,
    tests: usize,
}

impl<'a> Mesh<'a> {
    pub fn new(region: &'a mut RegionState, own: ObjectId, radius: f32) -> Self {
        let ground = region.land.ground;
        let heights = ground + FLOOR..ground + HEADROOM;
        Self { region, own, radius: WIDEST.min(radius).max(0.0), heights, tests: 0 }
    }

    /// For an object that keeps at least `radius` from obstacles, whichever way it is turned.
    pub fn of(region: &'a mut RegionState, id: ObjectId, radius: f32) -> Self {
        let own = region.population.shape_of(id).solid.bounds();
        let Bounds { min, max } = region.population.bounds_of(id);
        let reach = own.min.abs().max(own.max.abs()).truncate().length();
        let heights = min.z + FLOOR..max.z + FLOOR;
        Self { heights, ..Self::new(region, id, reach.max(radius)) }
    }

    /// Whether a place is in the region, and near the ground.
    pub fn is_level_with(&self, place: Vec3) -> bool {
        is_in_region(place) && (place.z - self.region.land.ground).abs() <= MESH_REACH
    }

    /// The footprints of the objects whose boxes are within `margin` of a line's box.
    pub fn footprints(&mut self, from: Vec2, to: Vec2, margin: f32) -> Vec<Footprint> {
        // A footprint's corner stands out by more than its radius.
        let margin = margin + 2.0 * self.radius;
        let (min, max) = (confine(from.min(to) - margin), confine(from.max(to) + margin));
        let Range { start, end } = self.heights;
        let mut found = Vec::new();
        if self.is_spent() {
            return found;
        }
        let bounds = Bounds { min: min.extend(start), max: max.extend(end) };
        for object in self.region.population.still_within(&[bounds]) {
            self.spend(1);
            let gives_way = self.region[object].has_status(STATUS_PHYSICS | STATUS_PHANTOM);
            if gives_way || object == self.own || self.is_spent() {
                continue;
            }
            let shape = self.region.population.shape_of(object);
            self.spend(TESTS_PER_PRIM * shape.prims.len());
            found.extend(self.region.walk(&shape.prims).filter_map(|&prim| {
                let (place, size) =
                    (self.region.placement_of(Thing::Prim(prim)), self.region[prim].size);
                let rise = (Mat3::from_quat(place.rotation).abs() * size).z / 2.0;
                (place.position.z + rise > start && place.position.z - rise < end)
                    .then(|| Footprint::new(place, size, self.radius))
            }));
        }
        found
    }

    /// The footprints that a straight line crosses.
    pub fn blockers(&mut self, from: Vec2, to: Vec2) -> Vec<Footprint> {
        let mut found = self.footprints(from, to, 0.0);
        found.retain(|footprint| footprint.blocks(from, to));
        found
    }

    /// The nearest free point, if one is within `reach`.
    pub fn nearest(&mut self, point: Vec2, reach: f32) -> Option<Vec2> {
        let inside = confine(point);
        let is_near = |spot: &Vec2| spot.distance(point) <= reach;
        if self.blockers(inside, inside).is_empty() {
            return Some(inside).filter(is_near).filter(|_| !self.is_spent());
        }
        let around = self.footprints(inside, inside, reach.min(REGION_WIDTH));
        let spots = around.iter().flat_map(|it| it.exits(point).into_iter().chain(it.corners()));
        let mut spots = Vec::from_iter(spots.filter(|&spot| confine(spot) == spot).filter(is_near));
        self.spend(TESTS_PER_PRIM * spots.len());
        spots.sort_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        spots.into_iter().find(|&spot| self.is_clear(&around, spot, spot))
    }

    /// The shortest way between two free points, with both. Only the prims that an earlier attempt
    /// has crossed are gone round, so those that are out of the way cost little.
    pub fn route(&mut self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (mut route, mut obstacles) = (vec![from, to], Vec::new());
        loop {
            let known = obstacles.len();
            for line in route.windows(2) {
                for blocker in self.blockers(line[0], line[1]) {
                    if obstacles.len() <= MOST_OBSTACLES && !obstacles.contains(&blocker) {
                        obstacles.push(blocker);
                    }
                }
            }
            if obstacles.len() > MOST_OBSTACLES || self.is_spent() {
                return None;
            } else if obstacles.len() == known {
                return Some(route);
            }
            route = self.search(from, to, &obstacles)?;
        }
    }

    /// A* over the corners that can see each other. Costs are whole millimetres.
    fn search(&mut self, from: Vec2, to: Vec2, obstacles: &[Footprint]) -> Option<Vec<Vec2>> {
        let corners = obstacles.iter().flat_map(|it| it.corners()).filter(|&it| confine(it) == it);
        let points = Vec::from_iter([from, to].into_iter().chain(corners));
        let length = |a: usize, b: usize| u64::from((points[a].distance(points[b]) * 1e3) as u32);
        let neighbours = |&at: &usize| {
            let seen = (1..points.len())
                .filter(|&next| next != at && self.is_clear(obstacles, points[at], points[next]));
            // The extra millimetres keep out corners that are on a straight line.
            Vec::from_iter(seen.map(|next| (next, length(at, next) + 2)))
        };
        let (path, _) = astar(&0, neighbours, |&at| length(at, 1), |&at| at == 1)?;
        Some(path.into_iter().map(|index| points[index]).collect())
    }

    fn is_clear(&mut self, obstacles: &[Footprint], from: Vec2, to: Vec2) -> bool {
        if self.is_spent() {
            return false;
        }
        let blocker = obstacles.iter().position(|obstacle| obstacle.blocks(from, to));
        self.spend(blocker.unwrap_or(obstacles.len()) + 1);
        blocker.is_none()
    }

    fn spend(&mut self, tests: usize) {
        self.tests += tests;
        self.region.meter.charge(Work::Visits(2 * tests));
    }

    fn is_spent(&self) -> bool {
        self.tests > MOST_TESTS
    }
}

/// It also makes a point finite.
fn confine(point: Vec2) -> Vec2 {
    point.map(|part| REGION_WIDTH.min(part).max(0.0))
}
