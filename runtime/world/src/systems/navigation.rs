//! Characters' errands: choosing goals, planning routes to them, and raising `path_update`.
//!
//! A call plans at once, at its script's expense. After that an errand is reviewed each second.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};
use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use super::paths::{MESH_REACH, Mesh};
use super::{bodies, events};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::{ObjectId, Thing};
use crate::model::physics::character::{ARRIVAL, Character, Errand, Leg};
use crate::model::physique::AVATAR_SIZE;
use crate::model::region::RegionState;
use crate::model::space::is_in_region;
use crate::model::time::{FRAMES_PER_SECOND, WorldTime};
use crate::model::values::values;

/// In a crowd, reviews come later so that no frame has more than this many.
const REVIEWS_PER_FRAME: u64 = 4;
const LONGEST_WAIT: u64 = 3600 * FRAMES_PER_SECOND;

/// A character that has moved less than this many metres at so many reviews in a row is stuck.
const STALL: f32 = 0.05;
const MOST_STALLS: u32 = 3;

/// How far one that evades looks for cover, and runs if there is none.
const EVASION: f32 = 20.0;
/// How many goals are tried before it is said that there is none.
const TRIES: usize = 8;

/// The `PU_FAILURE_*` that ends an errand.
type Failure = i32;

pub(crate) fn character_of(region: &mut RegionState, id: ObjectId) -> Option<&mut Character> {
    region[id].body.as_mut()?.character.as_deref_mut()
}

/// Replaces a character's errand. With none it brakes, and then falls asleep.
pub(crate) fn assign(region: &mut RegionState, id: ObjectId, errand: Option<Errand>) {
    let Some(character) = character_of(region, id) else { return };
    (character.errand, character.leg) = (errand, Leg::default());
    plan(region, id, true);
    book_review(region, id);
}

/// Sends a character to a place that is at least `distance` from `source`.
pub(crate) fn flee(region: &mut RegionState, id: ObjectId, source: Vec3, distance: f32) {
    let Some(radius) = character_of(region, id).map(|it| it.gait.radius) else { return };
    let (here, ground) = (place_of(region, id), region.land.ground);
    match refuge(&mut Mesh::of(region, id, radius), here, source.truncate(), distance) {
        Some(goal) => {
            assign(region, id, Some(Errand::Go { goal: goal.extend(ground), is_direct: false }))
        }
        None => fail(region, id, PU_FAILURE_NO_VALID_DESTINATION),
    }
}

/// Plans again, since targets and obstacles move.
pub(crate) fn review(region: &mut RegionState, id: ObjectId) {
    let (here, is_physical) = (place_of(region, id), region[id].is_physical());
    let Some(Character { errand, leg, is_booked, .. }) = character_of(region, id) else { return };
    *is_booked = false;
    let is_stalled = !leg.route.is_empty() && leg.checkpoint.distance(here) < STALL;
    (leg.checkpoint, leg.stalls) =
        (here, if is_stalled { leg.stalls.saturating_add(1) } else { 0 });
    let is_stuck = leg.stalls >= MOST_STALLS;
    match errand {
        _ if !is_physical => return assign(region, id, None),
        Some(Errand::Go { .. } | Errand::Pursue { .. }) if is_stuck => {
            return fail(region, id, PU_FAILURE_UNREACHABLE);
        }
        // Its pause lasts until the next review.
        Some(Errand::Wander { pauses: true, .. } | Errand::Patrol { pauses: true, .. })
            if leg.has_arrived =>
        {
            *leg = Leg::default()
        }
        _ => {
            if is_stuck {
                finish_leg(errand, leg);
            }
            plan(region, id, true)
        }
    }
    book_review(region, id);
}

/// Notes how far each character that is awake has come. It precedes a step.
pub(crate) fn guide(region: &mut RegionState) {
    let awake = region.physics.awake.values().copied();
    for id in Vec::from_iter(awake.filter(|&id| region[id].is_character())) {
        let here = place_of(region, id);
        let Some(character) = character_of(region, id) else { continue };
        let (slows, arrives) = character.advance(here);
        let is_announced = character.errand.as_ref().is_some_and(Errand::is_announced);
        match character.errand {
            Some(Errand::Go { .. }) if arrives => character.errand = None,
            Some(Errand::Wander { pauses, .. } | Errand::Patrol { pauses, .. }) if arrives => {
                finish_leg(&mut character.errand, &mut character.leg);
                character.leg.has_arrived = pauses;
                if !pauses {
                    plan(region, id, false);
                }
            }
            _ => {}
        }
        if slows && is_announced {
            update(region, id, PU_SLOWDOWN_DISTANCE_REACHED);
        }
        if arrives && is_announced {
            update(region, id, PU_GOAL_REACHED);
        }
    }
}

fn finish_leg(errand: &mut Option<Errand>, leg: &mut Leg) {
    *leg = Leg::default();
    if let Some(Errand::Patrol { next, .. }) = errand {
        *next = next.wrapping_add(1);
    }
}

/// Unless it `may_search` it takes only a straight way, and leaves any other to the next review.
fn plan(region: &mut RegionState, id: ObjectId, may_search: bool) {
    let here = place_of(region, id);
    let Some(character) = character_of(region, id) else { return };
    let Some(mut errand) = character.errand.take() else { return };
    let (radius, mut leg) = (character.gait.radius, std::mem::take(&mut character.leg));
    let mut planner = Planner { mesh: Mesh::of(region, id, radius), id, here, may_search };
    let outcome = planner.plan(&mut errand, &mut leg);
    if let (Err(failure), true) = (outcome, may_search) {
        return fail(region, id, failure);
    }
    if !leg.route.is_empty() {
        bodies::wake(region, id);
    }
    if let Some(character) = character_of(region, id) {
        (character.errand, character.leg) = (Some(errand), leg);
    }
}

struct Planner<'a> {
    mesh: Mesh<'a>,
    id: ObjectId,
    here: Vec2,
    may_search: bool,
}

impl Planner<'_> {
    fn plan(&mut self, errand: &mut Errand, leg: &mut Leg) -> Result<(), Failure> {
        let feet = self.mesh.region.population.bounds_of(self.id).min.z;
        let is_direct = matches!(errand, Errand::Go { is_direct: true, .. });
        if !is_direct && feet > self.mesh.region.land.ground + MESH_REACH {
            return Err(PU_FAILURE_INVALID_START);
        }
        leg.tolerance = ARRIVAL;
        leg.route = match errand {
            Errand::Go { goal, .. } if !is_in_region(*goal) => Err(PU_FAILURE_INVALID_GOAL)?,
            Errand::Go { goal, is_direct: true } => vec![goal.truncate()],
            Errand::Go { goal, .. } => self.route_to_place(*goal)?,
            Errand::Pursue { target, offset, tolerance, intercepts } => {
                let target = self.mesh.region.thing(*target).ok_or(PU_FAILURE_TARGET_GONE)?;
                self.pursue(target, *offset, *tolerance, *intercepts, leg)?
            }
            Errand::Evade { target, is_hidden } => {
                let target = self.mesh.region.thing(*target).ok_or(PU_FAILURE_TARGET_GONE)?;
                self.evade(self.mesh.region.position_of(target).truncate(), is_hidden)
            }
            Errand::Wander { centre, reach, .. } => self.wander(*centre, *reach, leg)?,
            Errand::Patrol { points, next, .. } => {
                let count = points.len();
                let found = (0..if self.may_search { count } else { count.min(1) })
                    .map(|step| (*next % count + step) % count)
                    .find_map(|index| Some((index, self.route_to_place(points[index]).ok()?)));
                let (index, route) = found.ok_or(PU_FAILURE_NO_VALID_DESTINATION)?;
                *next = index;
                route
            }
        };
        Ok(())
    }

    /// A target is followed on the ground, however high it is.
    fn pursue(
        &mut self,
        target: Thing,
        offset: Vec3,
        tolerance: f32,
        intercepts: bool,
        leg: &mut Leg,
    ) -> Result<Vec<Vec2>, Failure> {
        let region = &*self.mesh.region;
        let place = region.placement_of(target);
        let lead = if intercepts { region.velocity_of(target) } else { Vec3::ZERO };
        let wanted = (place.position + place.rotation * offset + lead).truncate();
        // It cannot stand where its target does.
        let in_the_way = (self.mesh.radius + AVATAR_SIZE.x - offset.length()).max(0.0);
        leg.tolerance = tolerance.max(ARRIVAL + in_the_way);
        let goal = self.mesh.nearest(wanted, EVASION).ok_or(PU_FAILURE_INVALID_GOAL)?;
        if leg.has_arrived {
            if goal.distance(self.here) <= leg.tolerance + ARRIVAL {
                return Ok(Vec::new());
            }
            (leg.has_arrived, leg.has_slowed) = (false, false);
        }
        self.route_to(goal)
    }

    fn evade(&mut self, seeker: Vec2, is_hidden: &mut bool) -> Vec<Vec2> {
        let (here, hidden) = (self.here, self.hides(self.here, seeker));
        if std::mem::replace(is_hidden, hidden) != hidden {
            let news = if hidden { PU_EVADE_HIDDEN } else { PU_EVADE_SPOTTED };
            update(self.mesh.region, self.id, news);
        }
        if hidden {
            return Vec::new();
        }
        let covers = self.mesh.footprints(here, here, EVASION).into_iter();
        let mut spots = Vec::from_iter(covers.map(|cover| {
            let away = (cover.centre - seeker).normalize_or(Vec2::X);
            cover.centre + away * (cover.reach.length() + ARRIVAL)
        }));
        spots.sort_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
        let to_cover = spots.into_iter().take(TRIES).find_map(|spot| {
            let spot = self.mesh.nearest(spot, MESH_REACH)?;
            self.hides(spot, seeker).then(|| self.route_to(spot).ok())?
        });
        let away = || {
            let goal =
                refuge(&mut self.mesh, here, seeker, EVASION).filter(|&goal| goal != here)?;
            self.route_to(goal).ok()
        };
        to_cover.or_else(away).unwrap_or_default()
    }

    /// Whether a prim stands between two places.
    fn hides(&mut self, spot: Vec2, seeker: Vec2) -> bool {
        let radius = std::mem::take(&mut self.mesh.radius);
        let blockers = self.mesh.blockers(spot, seeker);
        self.mesh.radius = radius;
        blockers.into_iter().any(|blocker| !blocker.blocks(seeker, seeker))
    }

    /// It keeps its goal while there is a way to it.
    fn wander(&mut self, centre: Vec3, reach: Vec3, leg: &Leg) -> Result<Vec<Vec2>, Failure> {
        if let Some(Ok(route)) = leg.route.first().map(|&goal| self.route_to(goal)) {
            return Ok(route);
        }
        let is_level = (centre.z - self.mesh.region.land.ground).abs() <= reach.z + MESH_REACH;
        let [low, high] =
            [centre - reach, centre + reach].map(|it| self.mesh.region.land.confine(it));
        let route = (0..if is_level { TRIES } else { 0 }).find_map(|_| {
            let bits = u128::from(self.mesh.region.keys.fresh());
            let share =
                Vec2::new(f32::from(bits as u16), f32::from((bits >> 64) as u16)) / 65_535.0;
            let goal = self.mesh.nearest(low.truncate() + (high - low).truncate() * share, 0.0)?;
            self.route_to(goal).ok()
        });
        route.ok_or(PU_FAILURE_NO_VALID_DESTINATION)
    }

    fn route_to_place(&mut self, place: Vec3) -> Result<Vec<Vec2>, Failure> {
        // A script may well give the height of the character's own root.
        let root = self.mesh.region.root_placement(self.id).position;
        let is_level = self.mesh.is_level_with(place) || (place.z - root.z).abs() <= ARRIVAL;
        let goal = is_level.then(|| self.mesh.nearest(place.truncate(), MESH_REACH)).flatten();
        self.route_to(goal.ok_or(PU_FAILURE_INVALID_GOAL)?)
    }

    /// In the order of [`Leg::route`].
    fn route_to(&mut self, goal: Vec2) -> Result<Vec<Vec2>, Failure> {
        if !self.may_search {
            let is_straight = self.mesh.blockers(self.here, goal).is_empty();
            return is_straight.then(|| vec![goal]).ok_or(PU_FAILURE_UNREACHABLE);
        }
        let reach = MESH_REACH + self.mesh.radius;
        let start = self.mesh.nearest(self.here, reach).ok_or(PU_FAILURE_INVALID_START)?;
        let mut route = self.mesh.route(goal, start).ok_or(PU_FAILURE_UNREACHABLE)?;
        route.pop();
        Ok(route)
    }
}

/// A free place that is `distance` from `source`, as straight away from it as can be.
fn refuge(mesh: &mut Mesh<'_>, here: Vec2, source: Vec2, distance: f32) -> Option<Vec2> {
    if here.distance(source) >= distance {
        return Some(here);
    }
    let away = (here - source).normalize_or(Vec2::X) * (distance + ARRIVAL);
    [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].into_iter().find_map(|eighths| {
        mesh.nearest(source + Vec2::from_angle(eighths * FRAC_PI_4).rotate(away), 0.0)
    })
}

fn book_review(region: &mut RegionState, id: ObjectId) {
    let Some(character) = character_of(region, id).filter(|it| it.errand.is_some()) else { return };
    if !std::mem::replace(&mut character.is_booked, true) {
        let frame = region.now.frame_number() + FRAMES_PER_SECOND;
        let [first, last] = [frame, frame + LONGEST_WAIT].map(|frame| frame * REVIEWS_PER_FRAME);
        let slot = region.physics.next_review.clamp(first, last);
        region.physics.next_review = slot + 1;
        region.agenda.book(WorldTime::frames(slot / REVIEWS_PER_FRAME), Task::Review(id));
    }
}

fn fail(region: &mut RegionState, id: ObjectId, failure: Failure) {
    assign(region, id, None);
    update(region, id, failure);
}

fn update(region: &mut RegionState, id: ObjectId, news: i32) {
    let raised = RaisedEvent::new(Event::PATH_UPDATE, values![news, Value::List(Vec::new())]);
    events::raise_in_object(region, id, &raised);
}

fn place_of(region: &RegionState, id: ObjectId) -> Vec2 {
    region.root_placement(id).position.truncate()
}
