//! The day's cycle, and the wind.

use std::f32::consts::TAU;

use super::prelude::*;
use crate::model::land::Day;
use crate::model::space::REGION_WIDTH;

/// In metres a second.
const WIND_SPEED: f32 = 3.0;

/// Seconds in which the wind goes round the compass.
const WIND_CYCLE: f64 = 600.0;

/// Seconds since the region's midnight. A run starts at midnight, since noon UTC is a whole number
/// of the usual days.
pub(super) fn time_of_day(region: &RegionState) -> f32 {
    let Day { length, offset } = region.land.day;
    let start = (WorldTime::ZERO.timestamp().as_second() + i64::from(offset)) % i64::from(length);
    ((start as f64 + region.now.seconds()) % f64::from(length)) as f32
}

/// The rotation that a script has given to `SKY_SUN` or `SKY_MOON`.
fn fixed_rotation(region: &RegionState, body: i32) -> Option<Quat> {
    region.land.environment.get(&body).map(|values| item(values, 0))
}

/// Left to itself, the sun is underfoot at midnight, rises in the east, and passes straight
/// overhead. The moon is opposite.
pub(super) fn direction(region: &RegionState, body: i32) -> Vec3 {
    if let Some(rotation) = fixed_rotation(region, body) {
        return rotation * Vec3::X;
    }
    let angle = glam::Vec2::from_angle(time_of_day(region) / region.land.day.length as f32 * TAU);
    let sun = Vec3::new(angle.y, 0.0, -angle.x);
    if body == SKY_SUN { sun } else { -sun }
}

pub(super) fn rotation(region: &RegionState, body: i32) -> Quat {
    fixed_rotation(region, body).unwrap_or_else(|| facing(direction(region, body)))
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
    llGetTimeOfDay() => time_of_day(call.region),
    llGetRegionTimeOfDay() => time_of_day(call.region),
    llGetDayLength() => call.region.land.day.length,
    llGetRegionDayLength() => call.region.land.day.length,
    llGetDayOffset() => call.region.land.day.offset,
    llGetRegionDayOffset() => call.region.land.day.offset,
    llGetSunDirection() => direction(call.region, SKY_SUN),
    llGetRegionSunDirection() => direction(call.region, SKY_SUN),
    llGetMoonDirection() => direction(call.region, SKY_MOON),
    llGetRegionMoonDirection() => direction(call.region, SKY_MOON),
    llGetSunRotation() => rotation(call.region, SKY_SUN),
    llGetRegionSunRotation() => rotation(call.region, SKY_SUN),
    llGetMoonRotation() => rotation(call.region, SKY_MOON),
    llGetRegionMoonRotation() => rotation(call.region, SKY_MOON),
    llWind(offset) => wind(call, offset),
}
