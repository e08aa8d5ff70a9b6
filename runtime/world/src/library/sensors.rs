//! Setting and removing a script's sensor.

use super::prelude::*;
use crate::model::event::Shared;
use crate::model::sensor::Search;
use crate::systems::sensors;

fn sense(call: &mut Call<'_>, search: Search, period: f32) {
    sensors::set_sensor(call.region, call.script, search, period);
}

/// Inside `sensor` it also takes away what was found.
fn remove(call: &mut Call<'_>) {
    sensors::remove_sensor(call.region, call.script);
    let run_state = call.run_state();
    if run_state.handling == Some(Event::SENSOR) {
        run_state.detected = Shared::default();
    }
}

bindings! { call;
    llSensor(name, key, kinds, range, arc) =>
        sense(call, Search::new(name, key, kinds, range, arc), 0.0),
    llSensorRepeat(name, key, kinds, range, arc, period) =>
        sense(call, Search::new(name, key, kinds, range, arc), period),
    llSensorRemove() => remove(call),
}
