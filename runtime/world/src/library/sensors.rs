//! Setting and removing a script's sensor.

use super::prelude::*;
use crate::model::sensor::Search;
use crate::systems::sensors;

fn sense(call: &mut Call<'_>, search: Search, period: f32) {
    sensors::set_sensor(call.region, call.script, search, period);
}

bindings! { call;
    llSensor(name, key, kinds, range, arc) =>
        sense(call, Search::new(name, key, kinds, range, arc), 0.0),
    llSensorRepeat(name, key, kinds, range, arc, period) =>
        sense(call, Search::new(name, key, kinds, range, arc), period),
    llSensorRemove() => sensors::remove_sensor(call.region, call.script),
}
