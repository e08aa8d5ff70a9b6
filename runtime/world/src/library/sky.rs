//! The day's cycle, and the wind.

use std::f32::consts::TAU;

use super::prelude::*;
use crate::model::space::REGION_WIDTH;

/// The length of the region's day, in seconds.
const DAY_LENGTH: i32 = 4 * 3600;

/// How far the day is shifted from UTC, in seconds. It is a whole number of the region's days.
const DAY_OFFSET: i32 = 16 * 3600;

/// In metres a second.
const WIND_SPEED: f32 = 3.0;

/// Seconds in which the wind goes round the compass.
const WIND_CYCLE: f64 = 600.0;

/// Seconds since the region's midnight. A run starts at midnight, since noon UTC is a whole number
/// of the region's days.
fn time_of_day(call: &Call<'_>) -> f32 {
    (call.region.now.seconds() % f64::from(DAY_LENGTH)) as f32
}

/// The sun is underfoot at midnight, rises in the east, and passes straight overhead.
fn sun_direction(call: &Call<'_>) -> Vec3 {
    let angle = glam::Vec2::from_angle(time_of_day(call) / DAY_LENGTH as f32 * TAU);
    Vec3::new(angle.y, 0.0, -angle.x)
}

/// The rotation whose forward axis points at the sun or the moon, which both circle the y axis.
fn facing(direction: Vec3) -> Quat {
    Quat::from_rotation_y(libm::atan2f(-direction.z, direction.x))
}

/// The wind is level and steady, with a direction that shifts over time and across the region.
fn wind(call: &Call<'_>, offset: Vec3) -> Vec3 {
    let place = call.placement().position + offset;
    let turns = (call.region.now.seconds() / WIND_CYCLE).fract() as f32
        + (place.x + place.y) / (4.0 * REGION_WIDTH);
    glam::Vec2::from_angle(turns * TAU).extend(0.0) * WIND_SPEED
}

bindings! { call;
    llGetTimeOfDay() => time_of_day(call),
    llGetRegionTimeOfDay() => time_of_day(call),
    llGetDayLength() => DAY_LENGTH,
    llGetRegionDayLength() => DAY_LENGTH,
    llGetDayOffset() => DAY_OFFSET,
    llGetRegionDayOffset() => DAY_OFFSET,
    llGetSunDirection() => sun_direction(call),
    llGetRegionSunDirection() => sun_direction(call),
    llGetMoonDirection() => -sun_direction(call),
    llGetRegionMoonDirection() => -sun_direction(call),
    llGetSunRotation() => facing(sun_direction(call)),
    llGetRegionSunRotation() => facing(sun_direction(call)),
    llGetMoonRotation() => facing(-sun_direction(call)),
    llGetRegionMoonRotation() => facing(-sun_direction(call)),
    llWind(offset) => wind(call, offset),
}
