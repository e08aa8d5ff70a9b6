//! Turns what touches into the events of collisions: a start, repeats and an end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::{Pose, Presence, Side, Solid, Touch};
use rustc_hash::FxHashMap;

use super::cast::{Cast, presence_of};
use crate::model::event::{Detected, RaisedEvent};
use crate::model::ids::{ObjectId, PrimId, ScriptId, Thing};
use crate::model::key::Key;
use crate::model::physics::collision::Collision;
use crate::model::region::RegionState;
use crate::model::time::WorldTime;
use crate::model::values::values;
use crate::systems::contacts::{self, COLLIDING, LANDING};
use crate::systems::{damage, detection, events, objects};

/// A collision ends when the two are this far apart, so that a small bounce is no new one.
const PARTING_GAP: f32 = 0.15;
const FRAMES_BETWEEN_REPEATS: u64 = 6;
const MOST_DETECTED: usize = 8;

/// A prim or an avatar is touched by another, or with `None` by the ground.
pub(super) struct Meeting {
    pub own: Thing,
    pub other: Option<Thing>,
    pub place: Vec3,
}

/// The meetings that something may act on. Each touch is one for either side, but a detector is not felt.
pub(super) fn meetings(region: &RegionState, cast: &Cast, touches: &[Touch]) -> Vec<Meeting> {
    let things = |body| cast.thing_at(Side { body, part: 0 });
    let cares = Vec::from_iter((0..cast.bodies.len()).map(|body| cares(region, things(body))));
    let is_felt = |side: Side| cast.bodies[side.body].nature.presence != Presence::Detector;
    let mut meetings = Vec::new();
    for touch in touches.iter().filter(|touch| {
        cares[touch.first.body] || touch.second.is_some_and(|side| cares[side.body])
    }) {
        let (first, second) =
            (cast.thing_at(touch.first), touch.second.map(|side| cast.thing_at(side)));
        if !is_awake(region, first) && !second.is_some_and(|second| is_awake(region, second)) {
            continue;
        }
        if touch.second.is_none_or(is_felt) {
            meetings.push(Meeting { own: first, other: second, place: touch.point });
        }
        if let Some(second) = second.filter(|_| is_felt(touch.first)) {
            meetings.push(Meeting { own: second, other: Some(first), place: touch.point });
        }
    }
    meetings
}

/// Opens, repeats and closes the region's collisions, and raises their events.
pub(super) fn report(region: &mut RegionState, meetings: Vec<Meeting>) {
    let mut touching = BTreeSet::new();
    for meeting in meetings {
        if damage::strike(region, meeting.own, meeting.other) {
            continue;
        }
        die_on_impact(region, meeting.own);
        // The ground is felt by the whole object.
        let own = if meeting.other.is_some() { meeting.own } else { whole(region, meeting.own) };
        let other = meeting.other.map(|other| whole(region, other));
        let pair = (region.key_of(own), other.map_or(Key::NULL, |other| region.key_of(other)));
        if !other.is_some_and(|other| is_muted(region, own, other)) && touching.insert(pair) {
            open(region, pair, Meeting { own, other, ..meeting });
        }
    }
    let (mut news, mut gaps) = (News::default(), FxHashMap::default());
    let mut collisions = std::mem::take(&mut region.physics.collisions);
    collisions.retain(|pair, collision| {
        let Some(own) = region.thing(pair.0) else { return false };
        let both = (region.key_of(whole(region, own)), pair.1);
        let goes_on = touching.contains(pair)
            || *gaps.entry(both).or_insert_with(|| is_still_close(region, own, pair.1));
        let age = region.now.since(collision.began).whole_frames();
        let is_detector = matches!(own, Thing::Prim(prim) if region.object_of(prim).detects_volume);
        let stages = [
            age == 0,
            goes_on && !is_detector && age.is_multiple_of(FRAMES_BETWEEN_REPEATS),
            !goes_on,
        ];
        for (stage, _) in stages.into_iter().enumerate().filter(|&(_, is_due)| is_due) {
            news.add(region, own, collision, stage);
        }
        goes_on
    });
    region.physics.collisions = collisions;
    news.raise(region);
}

fn open(region: &mut RegionState, pair: (Key, Key), Meeting { own, other, place }: Meeting) {
    let prims = feeling_prims(region, own);
    let stages = if other.is_some() { COLLIDING } else { LANDING };
    let scripts = Vec::from_iter(
        prims.iter().flat_map(|&prim| contacts::scripts_that_feel(region, prim, stages)),
    );
    if !scripts.iter().any(|&script| stages.iter().any(|&stage| region[script].handles(stage))) {
        return;
    }
    let link = match own {
        Thing::Prim(prim) if !region.object_of(prim).detects_volume => region.link_number(prim),
        _ => 0,
    };
    let other = other.map(|other| Detected { link, ..detection::detect(region, other, prims[0]) });
    let place = if other.is_some() { place } else { place.with_z(region.land.ground) };
    let sleepers =
        scripts.iter().map(|&script| &region[script]).filter(|script| script.is_asleep(region.now));
    let fresh = || (region.now, sleepers.map(|script| script.serial).collect());
    let (began, deaf) = region
        .physics
        .collisions
        .get(&pair)
        .map_or_else(fresh, |known| (known.began, known.deaf.clone()));
    region.physics.collisions.insert(pair, Collision { began, other, place, deaf });
}

/// The events of one frame. Collisions share them.
#[derive(Default)]
struct News {
    /// By the script's serial number and the stage.
    collisions: BTreeMap<(u32, usize), (ScriptId, Vec<Detected>)>,
    landings: BTreeMap<(u32, usize), (ScriptId, Vec3)>,
}

impl News {
    fn add(&mut self, region: &RegionState, own: Thing, collision: &Collision, stage: usize) {
        let stages = if collision.other.is_some() { COLLIDING } else { LANDING };
        for id in feeling_prims(region, own)
            .into_iter()
            .flat_map(|prim| contacts::scripts_that_feel(region, prim, stages))
        {
            let script = &region[id];
            if collision.deaf.contains(&script.serial) || !script.handles(stages[stage]) {
                continue;
            }
            let Some(other) = &collision.other else {
                self.landings.insert((script.serial, stage), (id, collision.place));
                continue;
            };
            if script
                .run_state
                .collision_filter
                .as_ref()
                .is_none_or(|filter| filter.lets_through(other))
            {
                let (_, all) =
                    self.collisions.entry((script.serial, stage)).or_insert((id, Vec::new()));
                if all.len() < MOST_DETECTED && all.iter().all(|known| known.key != other.key) {
                    all.push(other.clone());
                }
            }
        }
    }

    fn raise(self, region: &mut RegionState) {
        for ((_, stage), (script, detected)) in self.collisions {
            events::queue(
                region,
                script,
                &RaisedEvent::detection(COLLIDING[stage], detected),
                region.now,
            );
        }
        for ((_, stage), (script, place)) in self.landings {
            events::queue(
                region,
                script,
                &RaisedEvent::new(LANDING[stage], values![place]),
                region.now,
            );
        }
    }
}

/// Whether anything could come of its being touched.
fn cares(region: &RegionState, thing: Thing) -> bool {
    let listens = |object| {
        region.scripts_in(object).any(|script| {
            COLLIDING.iter().chain(&LANDING).any(|&event| region[script].handles(event))
        })
    };
    match thing {
        Thing::Prim(prim) => {
            listens(region[prim].object)
                || has_rez_flag(region, region[prim].object, REZ_FLAG_DIE_ON_COLLIDE)
                || damage::charge_of(region, region[prim].object).is_some()
        }
        Thing::Avatar(avatar) => region[avatar].attachments.iter().copied().any(listens),
    }
}

/// An avatar's collisions are felt by the roots of its attachments.
fn feeling_prims(region: &RegionState, thing: Thing) -> Vec<PrimId> {
    match thing {
        Thing::Prim(prim) => vec![prim],
        Thing::Avatar(avatar) => {
            region[avatar].attachments.iter().map(|&worn| region[worn].root()).collect()
        }
    }
}

/// The root of a prim's object, or an avatar.
fn whole(region: &RegionState, thing: Thing) -> Thing {
    match thing {
        Thing::Prim(prim) => Thing::Prim(region.object_of(prim).root()),
        Thing::Avatar(_) => thing,
    }
}

fn is_awake(region: &RegionState, thing: Thing) -> bool {
    match thing {
        Thing::Prim(prim) => region.object_of(prim).is_awake(),
        Thing::Avatar(avatar) => region[avatar].is_awake(),
    }
}

/// Whether a collision that did not touch in this step goes on. It ends when both are asleep.
fn is_still_close(region: &mut RegionState, own: Thing, other: Key) -> bool {
    let Some((solid, pose)) = solid_of(region, own) else { return false };
    if other.is_null() {
        return is_awake(region, own) && solid.lowest(pose) <= region.land.ground + PARTING_GAP;
    }
    let other =
        region.thing(other).filter(|&other| is_awake(region, own) || is_awake(region, other));
    let is_phantom = |thing| match thing {
        Thing::Prim(prim) => presence_of(region, region[prim].object) == Presence::Phantom,
        Thing::Avatar(_) => false,
    };
    let other = other.filter(|&other| !is_phantom(own) && !is_phantom(other));
    let theirs = other.and_then(|other| solid_of(region, other));
    theirs.is_some_and(|(theirs, there)| solid.is_within(pose, PARTING_GAP, (&theirs, there)))
}

fn solid_of(region: &mut RegionState, thing: Thing) -> Option<(Arc<Solid>, Pose)> {
    let solid = match thing {
        Thing::Prim(prim) if !region.object_of(prim).is_rezzed() => return None,
        Thing::Prim(prim) => region.population.shape_of(region[prim].object).solid.clone(),
        Thing::Avatar(_) => region.population.figures().standing.clone(),
    };
    Some((solid, region.placement_of(whole(region, thing)).into()))
}

fn has_rez_flag(region: &RegionState, object: ObjectId, flag: i32) -> bool {
    region[object].body.as_ref().is_some_and(|body| body.rez_flags & flag != 0)
}

/// Whether an object was rezzed not to feel its owner, or what its rezzer has rezzed.
fn is_muted(region: &RegionState, own: Thing, other: Thing) -> bool {
    let Thing::Prim(prim) = own else { return false };
    let (id, object) = (region[prim].object, region.object_of(prim));
    match other {
        Thing::Avatar(avatar) => {
            avatar == object.owner && has_rez_flag(region, id, REZ_FLAG_NO_COLLIDE_OWNER)
        }
        Thing::Prim(other) => {
            region.object_of(other).rezzer == object.rezzer
                && has_rez_flag(region, id, REZ_FLAG_NO_COLLIDE_FAMILY)
        }
    }
}

/// It lasts for one more frame, in which its scripts hear of the collision.
fn die_on_impact(region: &mut RegionState, thing: Thing) {
    let Thing::Prim(prim) = thing else { return };
    let object = region[prim].object;
    if has_rez_flag(region, object, REZ_FLAG_DIE_ON_COLLIDE) && !region[object].is_parting() {
        objects::destroy(region, object, region.now.after(WorldTime::FRAME));
    }
}
