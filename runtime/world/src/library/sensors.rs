//! Sweeps for nearby avatars and objects.

use super::prelude::*;
use crate::timer::Timer;

const MAX_RANGE: f32 = 96.0;
const MAX_RESULTS: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sensor {
    search: Search,
    pub repeat: Option<Timer>,
    pub next_sweep: Ticket,
}

impl Sensor {
    pub fn is_sound(&self) -> bool {
        (0.0..=MAX_RANGE).contains(&self.search.range) && self.repeat.iter().all(Timer::is_sound)
    }
}

/// A name that is empty, or a key that is null, matches anything.
#[derive(Clone, Serialize, Deserialize)]
struct Search {
    name: String,
    key: Key,
    kinds: i32,
    range: f32,
    /// Radians from straight ahead.
    arc: f32,
}

impl Region {
    pub(crate) fn sweep(&mut self, script: ScriptId) {
        let Some(mut sensor) = self[script].life.sensor.take() else { return };
        let prim = self[script].prim;
        let found = self.search(prim, &sensor.search);
        let raised = match found.len() {
            0 => Raised::bare(Event::NO_SENSOR),
            _ => {
                let found = found.into_iter().map(|thing| self.detect(thing, prim));
                Raised::detection(Event::SENSOR, found.collect())
            }
        };
        self.raise(script, &raised);
        if let Some(repeat) = &mut sensor.repeat {
            repeat.take_tick(self.now);
            sensor.next_sweep = self.agenda.book(repeat.next_tick, Task::Sweep(script));
            self[script].life.sensor = Some(sensor);
        }
    }

    pub(super) fn remove_sensor(&mut self, script: ScriptId) {
        let sensor = self[script].life.sensor.take();
        self.agenda.cancel(sensor.map(|sensor| sensor.next_sweep));
    }

    /// Nearest first.
    fn search(&self, from: PrimId, search: &Search) -> Vec<Thing> {
        let (eye, own) = (self.placement_of(Thing::Prim(from)), self[from].object);
        let avatars = self.present_avatars().filter(|&avatar| self[own].wearer() != Some(avatar));
        let mut objects: Vec<_> =
            self.objects_within(eye.position, search.range).filter(|&id| id != own).collect();
        // Equal distances must come in the same order however the objects have moved.
        objects.sort_unstable_by_key(|&object| self[object].serial);
        let things = avatars
            .map(Thing::Avatar)
            .chain(objects.iter().map(|&it| Thing::Prim(self[it].root())));
        let in_view = |thing| {
            let offset = self.position_of(thing) - eye.position;
            let is_ahead = search.arc <= 0.0
                || search.arc >= std::f32::consts::PI
                || offset == Vec3::ZERO
                || offset.angle_between(eye.rotation * Vec3::X) <= search.arc;
            let distance = offset.length();
            (distance < search.range && is_ahead && self.is_sought(thing, search))
                .then_some((distance, thing))
        };
        let mut found: Vec<_> = things.filter_map(in_view).collect();
        found.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        found.into_iter().take(MAX_RESULTS).map(|(_, thing)| thing).collect()
    }

    fn is_sought(&self, thing: Thing, Search { name, key, kinds, .. }: &Search) -> bool {
        let is_named = |actual: &str| name.is_empty() || name == actual;
        let wants = |kind: i32| kinds & kind != 0;
        let matches = match thing {
            Thing::Avatar(avatar) => {
                let visitor = &self[avatar].visitor;
                wants(AGENT) && is_named(&visitor.name)
                    || wants(AGENT_BY_USERNAME) && is_named(&visitor.username())
            }
            Thing::Prim(prim) => {
                // A running script makes an object active too, and `SCRIPTED` narrows the search.
                let kind = self.detected_kind(thing);
                let fits = if kind & SCRIPTED != 0 { kind | ACTIVE } else { kind };
                is_named(&self[prim].name) && wants(fits) && !wants(SCRIPTED & !kind)
            }
        };
        matches && (key.is_null() || *key == self.key_of(thing))
    }
}

/// A script has one sensor, so this replaces any other. With no period it sweeps once.
fn sense(call: &mut Call<'_>, search: Search, period: f32) {
    let region = &mut *call.region;
    region.remove_sensor(call.script);
    if search.range > 0.0 && search.kinds != 0 {
        let repeat = Timer::start(period, region.now);
        let first = repeat.map_or(region.next_frame(), |repeat| repeat.next_tick);
        let next_sweep = region.agenda.book(first, Task::Sweep(call.script));
        call.life().sensor = Some(Sensor { search, repeat, next_sweep }.into());
    }
}

fn search(name: &str, key: Key, kinds: i32, range: f32, arc: f32) -> Search {
    Search { name: name.into(), key, kinds, range: range.min(MAX_RANGE), arc }
}

bindings! { call;
    llSensor(name, key, kinds, range, arc) => sense(call, search(name, key, kinds, range, arc), 0.0),
    llSensorRepeat(name, key, kinds, range, arc, period) =>
        sense(call, search(name, key, kinds, range, arc), period),
    llSensorRemove() => call.region.remove_sensor(call.script),
}
