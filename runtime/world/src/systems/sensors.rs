//! Sweeping for nearby avatars and objects.

use glam::Vec3;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use super::{detection, events};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::{PrimId, ScriptId, Thing};
use crate::model::region::RegionState;
use crate::model::sensor::{Search, Sensor};
use crate::model::timer::Timer;

const MAX_RESULTS: usize = 32;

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
    let avatars = region.present_avatars().filter(|&avatar| region[own].wearer() != Some(avatar));
    let mut objects: Vec<_> = region
        .population
        .grid
        .objects_within(eye.position, search.range)
        .filter(|&id| id != own)
        .collect();
    // Equal distances must come in the same order however the objects have moved.
    objects.sort_unstable_by_key(|&object| region[object].serial);
    let things = avatars
        .map(Thing::Avatar)
        .chain(objects.iter().map(|&object| Thing::Prim(region[object].root())));
    let in_view = |thing| {
        let offset = region.position_of(thing) - eye.position;
        let is_ahead = search.arc <= 0.0
            || search.arc >= std::f32::consts::PI
            || offset == Vec3::ZERO
            || offset.angle_between(eye.rotation * Vec3::X) <= search.arc;
        let distance = offset.length();
        (distance < search.range && is_ahead && is_sought(region, thing, search))
            .then_some((distance, thing))
    };
    let mut found: Vec<_> = things.filter_map(in_view).collect();
    found.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    found.into_iter().take(MAX_RESULTS).map(|(_, thing)| thing).collect()
}

fn is_sought(region: &RegionState, thing: Thing, Search { name, key, kinds, .. }: &Search) -> bool {
    let is_named = |actual: &str| name.is_empty() || name == actual;
    let wants = |kind: i32| kinds & kind != 0;
    let matches = match thing {
        Thing::Avatar(avatar) => {
            let visitor = &region[avatar].visitor;
            wants(AGENT) && is_named(&visitor.name)
                || wants(AGENT_BY_USERNAME) && is_named(&visitor.username())
        }
        Thing::Prim(prim) => {
            // A running script makes an object active too, and `SCRIPTED` narrows the search.
            let kind = detection::detected_kind(region, thing);
            let fits = if kind & SCRIPTED != 0 { kind | ACTIVE } else { kind };
            is_named(&region[prim].name) && wants(fits) && !wants(SCRIPTED & !kind)
        }
    };
    matches && (key.is_null() || *key == region.key_of(thing))
}
