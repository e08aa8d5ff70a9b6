//! The settings of the sky and the water. The defaults are those of the `land/sl-only` probe of
//! `taladar/sl-client`. One set holds for the region and its parcel, at every height.

use glam::vec3;
use lslvm_compiler::Type;

use super::options::{self, Flaw};
use super::prelude::*;
use super::sky;
use crate::model::land::Day;

/// The rules that can be set and not read.
const TEXTURES: [(i32, &str); 4] = [
    (SKY_CLOUD_TEXTURE, "SKY_CLOUD_TEXTURE"),
    (SKY_MOON_TEXTURE, "SKY_MOON_TEXTURE"),
    (SKY_SUN_TEXTURE, "SKY_SUN_TEXTURE"),
    (WATER_NORMAL_TEXTURE, "WATER_NORMAL_TEXTURE"),
];

/// The colours of the light, which are the probe's at noon whatever the time.
const SUNLIGHT: Vec3 = vec3(1.0, 0.999963, 0.999907);
const FADE: Vec3 = vec3(1.324725, 1.325546, 1.342404);
const SUN_DIFFUSE: Vec3 = vec3(0.649067, 0.650803, 0.683995);
const MOON_AMBIENT: Vec3 = vec3(0.008249, 0.008248, 0.014996);
const MOON_DIFFUSE: Vec3 = vec3(0.000384, 0.000362, 0.001);

/// The values of a rule that a script can set, as they are until it does.
fn settable(region: &RegionState, code: i32) -> Option<List> {
    Some(match code {
        SKY_AMBIENT => values![Vec3::splat(0.35)],
        SKY_BLUE => values![vec3(0.122379, 0.224361, 0.38), vec3(0.247742, 0.247742, 0.32)],
        SKY_CLOUDS => values![
            Vec3::splat(0.41),
            0.27,
            0.42,
            0.0,
            vec3(0.0, 0.011, 0.0),
            vec3(1.0, 0.526097, 1.0),
            vec3(1.0, 0.526097, 0.125),
        ],
        SKY_DOME => values![0.96, 15000.0, 1605.0],
        SKY_GAMMA => values![1.0],
        SKY_GLOW => values![1.75, 0.096],
        SKY_HAZE => values![0.07, 0.19, 0.18, 0.8],
        SKY_MOON => values![sky::rotation(region, SKY_MOON), 1.0, 0.5],
        SKY_PLANET => values![6360.0, 6360.0, 6420.0],
        SKY_REFLECTION_PROBE_AMBIANCE | SKY_STAR_BRIGHTNESS => values![0.0],
        SKY_REFRACTION => values![0.0, 800.0, 0.0],
        SKY_SUN => values![sky::rotation(region, SKY_SUN), 1.0, vec3(0.244737, 0.260526, 0.3)],
        WATER_BLUR_MULTIPLIER => values![0.04],
        WATER_FOG => values![vec3(0.015686, 0.14902, 0.25098), 10.0, 0.25],
        WATER_FRESNEL => values![0.5, 0.4],
        WATER_NORMAL_SCALE => values![Vec3::splat(2.0)],
        WATER_REFRACTION => values![0.03, 0.2],
        WATER_WAVE_DIRECTION => values![vec3(1.05, -0.42, 0.0), vec3(1.11, -1.16, 0.0)],
        _ => return None,
    })
}

/// The values of a rule that can only be read. They come after any that can be set.
fn derived(region: &RegionState, code: i32) -> Option<List> {
    let is_usual = |texture| !region.land.environment.contains_key(&texture);
    let direction = |body| sky::direction(region, body);
    let Day { length, offset } = region.land.day;
    Some(match code {
        ENVIRONMENT_DAYINFO => values![length, offset, sky::time_of_day(region)],
        SKY_CLOUDS => values![is_usual(SKY_CLOUD_TEXTURE)],
        SKY_LIGHT => {
            let source = if direction(SKY_SUN).z >= 0.0 { SKY_SUN } else { SKY_MOON };
            values![direction(source), FADE, SUNLIGHT]
        }
        SKY_MOON => {
            values![is_usual(SKY_MOON_TEXTURE), direction(code), MOON_AMBIENT, MOON_DIFFUSE]
        }
        SKY_SUN => values![is_usual(SKY_SUN_TEXTURE), direction(code), SUNLIGHT, SUN_DIFFUSE],
        SKY_TEXTURE_DEFAULTS => {
            values![
                is_usual(SKY_SUN_TEXTURE),
                is_usual(SKY_MOON_TEXTURE),
                is_usual(SKY_CLOUD_TEXTURE)
            ]
        }
        SKY_TRACKS => values![1000.0, 2000.0, 3000.0],
        WATER_TEXTURE_DEFAULTS => values![is_usual(WATER_NORMAL_TEXTURE), false],
        _ => return None,
    })
}

fn texture_name(code: i32) -> Option<&'static str> {
    TEXTURES.iter().find(|&&(texture, _)| texture == code).map(|&(_, name)| name)
}

fn read(call: &Call<'_>, codes: &[ItemRef<'_>]) -> Attempt<List> {
    let (region, mut results) = (&*call.region, call.results());
    for (number, code) in (1..).zip(codes.iter().filter_map(i32::from_value)) {
        let error = |text: &str| format!("llGetEnvironment Error running rule #{number}{text}.");
        if let Some(name) = texture_name(code) {
            return Err(error(&format!(" ({name}): Attempt to read unreadable value.")).into());
        }
        let set = region.land.environment.get(&code).cloned().or_else(|| settable(region, code));
        let parts = [set, derived(region, code)];
        if parts.iter().all(Option::is_none) {
            return Err(error(&format!(": unknown rule id {code}")).into());
        }
        call.charge(Work::Values(4));
        results.extend(parts.into_iter().flatten().flatten());
    }
    Ok(results.finish())
}

/// The rules of a list that sets the environment. An error here, and below, is one of `ENV_*`.
fn accept(call: &Call<'_>, rules: &[ItemRef<'_>]) -> Result<Vec<(i32, List)>, i32> {
    let types_of = |code| match texture_name(code) {
        Some(_) => Some(vec![Type::String]),
        None => Some(settable(call.region, code)?.iter().map(Value::ty).collect()),
    };
    options::read(call, rules, types_of).map_err(|flaw| match flaw {
        Flaw::UnknownCode => ENV_INVALID_RULE,
        Flaw::BadValue => ENV_VALIDATION_FAIL,
    })
}

/// An empty list removes all that has been set.
fn set(call: &mut Call<'_>, rules: &[ItemRef<'_>]) -> Result<(), i32> {
    call.owns_land().then_some(()).ok_or(ENV_NO_PERMISSIONS)?;
    let accepted = accept(call, rules)?;
    if accepted.is_empty() {
        call.region.land.environment.clear();
    }
    call.region.land.environment.extend(accepted);
    let text = format!("Environment: {}", options::shown(call, rules));
    call.report(HappeningKind::Land { text });
    Ok(())
}

/// No item is an environment, so only a key names one. An empty name stands for the usual one.
fn require_asset(name: &str) -> Result<(), i32> {
    let is_key = !Key::parse(name).is_null() || name == Key::NULL.to_string();
    (is_key || name.is_empty()).then_some(()).ok_or(ENV_NO_ENVIRONMENT)
}

/// Only the day changes, since the asset's contents are not known. -1 keeps a number as it is.
fn replace(call: &mut Call<'_>, name: &str, length: i32, offset: i32) -> Result<(), i32> {
    call.owns_land().then_some(()).ok_or(ENV_NO_PERMISSIONS)?;
    require_asset(name)?;
    let (old, or) = (call.region.land.day, |new, old| if new == -1 { old } else { new });
    let day = Day { length: or(length, old.length), offset: or(offset, old.offset) };
    call.region.land.day = day.is_valid().then_some(day).ok_or(ENV_VALIDATION_FAIL)?;
    call.report(HappeningKind::Land { text: format!("Environment replaced: {name}") });
    Ok(())
}

/// Changes what one member of the experience sees. `describe` checks the change, and words it.
fn show_to(
    call: &mut Call<'_>,
    key: Key,
    describe: impl FnOnce(&Call<'_>) -> Result<String, i32>,
) -> Result<(), i32> {
    call.region.setup.experience.as_ref().ok_or(ENV_NOT_EXPERIENCE)?;
    let avatar = call.avatar(key).ok_or(ENV_INVALID_AGENT)?;
    avatar.joined_experience.then_some(()).ok_or(ENV_NO_EXPERIENCE_PERMISSION)?;
    let value = format!("{}, {}", avatar.label(), describe(call)?);
    call.report(HappeningKind::Setting { name: "environment", value });
    Ok(())
}

fn status(outcome: Result<(), i32>) -> i32 {
    outcome.err().unwrap_or(ENV_OK)
}

bindings! { call;
    llGetEnvironment(_: Vec3, codes: ListRef) => read(call, &codes),
    llSetEnvironment(_: Vec3, rules: ListRef) => status(set(call, &rules)),
    llReplaceEnvironment(_: Vec3, name, _: i32, length, offset) =>
        status(replace(call, name, length, offset)),
    llSetAgentEnvironment(avatar, _: f32, rules: ListRef) => status(show_to(call, avatar, |call| {
        accept(call, &rules).map(|_| options::shown(call, &rules))
    })),
    llReplaceAgentEnvironment(avatar, _: f32, name) =>
        status(show_to(call, avatar, |_| require_asset(name).map(|()| name.into()))),
}
