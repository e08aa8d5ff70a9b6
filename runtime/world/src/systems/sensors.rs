//! Sweeping for nearby avatars and objects.

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use super::{detection, events};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::{AvatarId, PrimId, ScriptId, Thing};
use crate::model::region::RegionState;
use crate::model::sensor::{Search, Sensor};
use crate::model::timer::Timer;

const MAX_RESULTS: usize = 32;

/// Among more objects than this, a sensor tries each of these ranges before its own.
const FEW_OBJECTS: usize = 256;
const CLOSE_REACHES: [f32; 3] = [8.0, 20.0, 48.0];

/// Gives a script a sensor, in the place of any that it has. With no period it sweeps once.
pub(crate) fn set_sensor(region: &mut RegionState, script: ScriptId, search: Search, period: f32) {
    remove_sensor(region, script);
    if search.range > 0.0 && search.kinds != 0 {
        let repeat = Timer::start(period, region.now);
        let first = repeat.map_or(region.next_frame(), |repeat| repeat.next_tick);
        let next_sweep = region.agenda.book(first, Task::Sweep(script));
        region[script].run_state.sensor = Some(Sensor { search, repeat, next_sweep }.into());
    }
}

pub(crate) fn remove_sensor(region: &mut RegionState, script: ScriptId) {
    let sensor = region[script].run_state.sensor.take();
    region.agenda.cancel(sensor.map(|sensor| sensor.next_sweep));
}

/// Raises `sensor` or `no_sensor`, and books the next sweep of a sensor that repeats.
pub(crate) fn sweep(region: &mut RegionState, script: ScriptId) {
    let Some(mut sensor) = region[script].run_state.sensor.take() else { return };
    let prim = region[script].prim;
    let found = search(region, prim, &sensor.search);
    let raised = match found.len() {
        0 => RaisedEvent::bare(Event::NO_SENSOR),
        _ => {
            let found = found.into_iter().map(|thing| detection::detect(region, thing, prim));
            RaisedEvent::detection(Event::SENSOR, found.collect())
        }
    };
    events::raise(region, script, &raised);
    if let Some(repeat) = &mut sensor.repeat {
        repeat.take_tick(region.now);
        sensor.next_sweep = region.agenda.book(repeat.next_tick, Task::Sweep(script));
        region[script].run_state.sensor = Some(sensor);
    }
}

/// What a sensor in the prim `from` finds, nearest first.
fn search(region: &RegionState, from: PrimId, search: &Search) -> Vec<Thing> {
    let (eye, own) = (region.placement_of(Thing::Prim(from)), region[from].object);
    let is_own = |thing| match thing {
        Thing::Avatar(avatar) => region[own].wearer() == Some(avatar),
        Thing::Prim(prim) => region[prim].object == own,
    };
    // A sitter is in range when its seat is.
    let seat_of = |thing| match thing {
        Thing::Avatar(avatar) => region[avatar].seat_prim().map(|prim| region[prim].object),
        Thing::Prim(_) => None,
    };
    let is_near =
        |object, reach| region.root_placement(object).position.distance(eye.position) < reach;
    let find_within = |reach: f32| {
        let mut found = Vec::new();
        for thing in candidates(region, eye.position, reach, search) {
            let offset = region.position_of(thing) - eye.position;
            let distance = offset.length();
            if (distance < reach || seat_of(thing).is_some_and(|seat| is_near(seat, reach)))
                && !is_own(thing)
                && is_in_arc(offset, eye.rotation, search.arc)
                && is_sought(region, thing, search)
            {
                // Distances are not negative, so their bits are in their order.
                found.push(((distance.to_bits(), rank(region, thing)), thing));
            }
        }
        found
    };

    // In a crowd the nearest are close by, and the rest need not be looked at.
    let is_crowded = wants_objects(search) && region.population.objects.len() > FEW_OBJECTS;
    let nearer = CLOSE_REACHES.into_iter().filter(|&reach| is_crowded && reach < search.range);
    let enough = nearer.map(find_within).find(|found| found.len() >= MAX_RESULTS);
    let mut found = enough.unwrap_or_else(|| find_within(search.range));
    if found.len() > MAX_RESULTS {
        found.select_nth_unstable_by_key(MAX_RESULTS, |&(order, _)| order);
        found.truncate(MAX_RESULTS);
    }
    found.sort_unstable_by_key(|&(order, _)| order);
    found.into_iter().map(|(_, thing)| thing).collect()
}

/// The avatars, and the roots of standing objects, that a search need look at, in no order.
fn candidates(region: &RegionState, centre: Vec3, reach: f32, search: &Search) -> Vec<Thing> {
    let mut things = Vec::new();
    if !search.key.is_null() {
        things.extend(region.thing(search.key).filter(|&thing| match thing {
            Thing::Avatar(_) => true,
            Thing::Prim(prim) => {
                region.object_of(prim).root() == prim && region.object_of(prim).is_rezzed()
            }
        }));
        return things;
    }
    if search.kinds & (AGENT | AGENT_BY_USERNAME) != 0 {
        things.extend(region.present_avatars().map(Thing::Avatar));
    }
    if wants_objects(search) {
        let objects = region.walk(region.population.grid.objects_within(centre, reach));
        things.extend(objects.map(|object| Thing::Prim(region[object].root())));
    }
    things
}

fn wants_objects(search: &Search) -> bool {
    search.kinds & (ACTIVE | PASSIVE | SCRIPTED | DAMAGEABLE) != 0
}

/// Orders things that are equally far, however they have moved: avatars first, and each by age.
fn rank(region: &RegionState, thing: Thing) -> (u64, Option<AvatarId>) {
    match thing {
        Thing::Avatar(avatar) => (0, Some(avatar)),
        Thing::Prim(prim) => (region.object_of(prim).serial, None),
    }
}

fn is_in_arc(offset: Vec3, facing: Quat, arc: f32) -> bool {
    arc <= 0.0
        || arc >= std::f32::consts::PI
        || offset == Vec3::ZERO
        || offset.angle_between(facing * Vec3::X) <= arc
}

fn is_sought(region: &RegionState, thing: Thing, Search { name, kinds, .. }: &Search) -> bool {
    let is_named = |actual: &str| name.is_empty() || name == actual;
    let wants = |kind: i32| kinds & kind != 0;
    match thing {
        Thing::Avatar(_) if wants(SCRIPTED) => false,
        Thing::Avatar(avatar) => {
            let visitor = &region[avatar].visitor;
            wants(AGENT) && is_named(&visitor.name)
                || wants(AGENT_BY_USERNAME) && is_named(&visitor.username())
        }
        Thing::Prim(prim) if !is_named(&region[prim].name) => false,
        Thing::Prim(_) => {
            // A running script makes an object active too, and two bits narrow the search.
            let kind = detection::detected_kind(region, thing);
            let fits = if kind & SCRIPTED != 0 { kind | ACTIVE } else { kind };
            wants(fits) && !wants((SCRIPTED | DAMAGEABLE) & !kind)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::blueprint::PrimPlan;
    use crate::model::inventory::Masks;
    use crate::model::key::Key;
    use crate::model::population::avatar::{Avatar, Visitor};
    use crate::model::population::object::Object;
    use crate::model::population::prim::Prim;
    use crate::model::setup::Settings;

    /// Sweeps from the start of a row of objects 5 cm apart. Gives the places in the row of the
    /// objects found, and the fuel that the sweep's walks are worth.
    fn sweep_row(length: usize, kinds: i32) -> (Vec<usize>, u64) {
        let mut region = RegionState::new(Settings::default());
        let (population, now) = (&mut region.population, region.now);
        let owner =
            population.add_avatar(Avatar::new(Key::NULL, Visitor::new("ann"), Key::NULL, Vec3::Y));
        let place = |index| {
            let object =
                population.add_object(Object::new(owner, Key::NULL, Masks::default(), now));
            let prim =
                population.prims.insert(Prim::new(object, "object".into(), &PrimPlan::default()));
            population.objects[object].prims.push(prim);
            population.set_position(Thing::Prim(prim), Vec3::X * 0.05 * index as f32);
            prim
        };
        let row: Vec<_> = (0..length).map(place).collect();
        region.meter.begin_call();
        let found = search(&region, row[0], &Search::new("", Key::NULL, kinds, 96.0, 0.0));
        let index = |thing| row.iter().position(|&prim| thing == Thing::Prim(prim));
        (found.into_iter().filter_map(index).collect(), region.meter.total())
    }

    #[test]
    fn a_sensor_for_avatars_looks_at_no_object() {
        assert_eq!(sweep_row(2000, AGENT), (Vec::new(), 0));
    }

    #[test]
    fn a_sensor_in_a_crowd_looks_no_farther_than_it_must() {
        let (found, fuel) = sweep_row(2000, PASSIVE);
        assert_eq!(found, Vec::from_iter(1..=32));
        assert_eq!(fuel, sweep_row(300, PASSIVE).1);
    }
}
