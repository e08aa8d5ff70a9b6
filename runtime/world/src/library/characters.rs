//! Pathfinding characters, and questions about the ground that they walk on.

use lslvm_compiler::Type;
use lslvm_physics::GRAVITY;

use super::options;
use super::prelude::*;
use crate::model::physics::character::{Character, Errand, Gait};
use crate::model::physics::drift::STILL_SPEED;
use crate::systems::navigation::{self, character_of};
use crate::systems::paths::{MESH_REACH, Mesh};
use crate::systems::{bodies, objects};

/// A patrol keeps this many points.
const MOST_POINTS: usize = 256;
/// How far `llGetClosestNavPoint` looks unless it is told, in metres.
const SEARCH_RADIUS: f32 = 20.0;

/// The options that are floats, with their bounds.
const RANGES: [(i32, &str, f32, f32); 8] = [
    (CHARACTER_DESIRED_SPEED, "CHARACTER_DESIRED_SPEED", 0.2, 40.0),
    (CHARACTER_RADIUS, "CHARACTER_RADIUS", 0.125, 5.0),
    (CHARACTER_LENGTH, "CHARACTER_LENGTH", 0.0, 10.0),
    (CHARACTER_MAX_ACCEL, "CHARACTER_MAX_ACCEL", 0.5, 40.0),
    (CHARACTER_MAX_DECEL, "CHARACTER_MAX_DECEL", 0.5, 60.0),
    (CHARACTER_MAX_TURN_RADIUS, "CHARACTER_MAX_TURN_RADIUS", 0.1, 10.0),
    (CHARACTER_DESIRED_TURN_SPEED, "CHARACTER_DESIRED_TURN_SPEED", 0.02, 40.0),
    (CHARACTER_MAX_SPEED, "CHARACTER_MAX_SPEED", 1.0, 40.0),
];

/// A list in which each code has one value.
struct Options(Vec<(i32, List)>);

impl Options {
    fn read(
        call: &Call<'_>,
        list: &[ItemRef<'_>],
        type_of: impl Fn(i32) -> Option<Type>,
    ) -> Attempt<Self> {
        let options = options::read(call, list, |code| type_of(code).map(Some));
        Ok(Self(options.map_err(|_| format!("Invalid options for {}.", call.function.name))?))
    }

    fn get<'a, T: FromValue<'a>>(&'a self, code: i32) -> Option<T> {
        T::from_value(self.0.iter().rfind(|(known, _)| *known == code)?.1.first()?)
    }
}

/// Reads a list whose only option is a switch.
fn switch(call: &Call<'_>, list: &[ItemRef<'_>], code: i32) -> Attempt<bool> {
    let options = Options::read(call, list, |given| (given == code).then_some(Type::Integer))?;
    Ok(options.get(code).unwrap_or(false))
}

fn character<'a>(call: &'a mut Call<'_>) -> Attempt<&'a mut Character> {
    let name = call.function.name;
    let character = character_of(call.region, call.object);
    Ok(character.ok_or_else(|| format!("You must call llCreateCharacter before {name}."))?)
}

/// An option that is out of its range is complained of, and the others still count.
fn changed_gait(call: &mut Call<'_>, mut gait: Gait, list: &[ItemRef<'_>]) -> Attempt<Gait> {
    let options = Options::read(call, list, |code| match code {
        _ if RANGES.iter().any(|range| range.0 == code) => Some(Type::Float),
        CHARACTER_ORIENTATION
        | CHARACTER_AVOIDANCE_MODE
        | CHARACTER_TYPE
        | TRAVERSAL_TYPE
        | CHARACTER_ACCOUNT_FOR_SKIPPED_FRAMES
        | CHARACTER_STAY_WITHIN_PARCEL => Some(Type::Integer),
        _ => None,
    })?;
    for (code, name, least, most) in RANGES {
        let Some(value) = options.get::<f32>(code) else { continue };
        match code {
            _ if value > most => {
                call.complain(format!("Error: {name} {value} larger than max {most}"));
            }
            _ if value < least => {
                call.complain(format!("Error: {name} {value} smaller than min {least}"));
            }
            CHARACTER_DESIRED_SPEED => gait.speed = value,
            CHARACTER_RADIUS => gait.radius = value,
            CHARACTER_MAX_ACCEL => gait.acceleration = value,
            CHARACTER_MAX_DECEL => gait.braking = value,
            CHARACTER_DESIRED_TURN_SPEED => gait.turning_speed = value,
            CHARACTER_MAX_SPEED => gait.top_speed = value,
            _ => {}
        }
    }
    Ok(gait)
}

/// Creating it again resets all but its size.
fn create(call: &mut Call<'_>, list: &[ItemRef<'_>]) -> Attempt {
    if call.object().wearer().is_some() {
        return Err("An attachment cannot be a character.".into());
    }
    let radius = character_of(call.region, call.object).map_or(0.0, |it| it.gait.radius);
    let gait = changed_gait(call, Gait { radius, ..Gait::default() }, list)?;
    objects::set_status(call.region, call.object, STATUS_PHYSICS, true)?;
    call.object().body_mut().character.get_or_insert_default().gait = gait;
    bodies::wake(call.region, call.object);
    assign(call, None)
}

fn update(call: &mut Call<'_>, list: &[ItemRef<'_>]) -> Attempt {
    let gait = character(call)?.gait;
    let gait = changed_gait(call, gait, list)?;
    character(call)?.gait = gait;
    Ok(())
}

fn delete(call: &mut Call<'_>) -> Attempt {
    if call.object().body.as_mut().and_then(|body| body.character.take()).is_some() {
        objects::set_status(call.region, call.object, STATUS_PHYSICS, false)?;
    }
    Ok(())
}

fn assign(call: &mut Call<'_>, errand: Option<Errand>) -> Attempt {
    character(call)?;
    call.charge(Work::Making(1));
    navigation::assign(call.region, call.object, errand);
    Ok(())
}

fn navigate(call: &mut Call<'_>, goal: Vec3, list: &[ItemRef<'_>]) -> Attempt {
    let is_direct = switch(call, list, FORCE_DIRECT_PATH)?;
    assign(call, Some(Errand::Go { goal, is_direct }))
}

fn pursue(call: &mut Call<'_>, target: Key, list: &[ItemRef<'_>]) -> Attempt {
    let options = Options::read(call, list, |code| match code {
        PURSUIT_OFFSET => Some(Type::Vector),
        PURSUIT_FUZZ_FACTOR | PURSUIT_GOAL_TOLERANCE => Some(Type::Float),
        REQUIRE_LINE_OF_SIGHT | PURSUIT_INTERCEPT => Some(Type::Integer),
        _ => None,
    })?;
    let errand = Errand::Pursue {
        target,
        offset: options.get(PURSUIT_OFFSET).unwrap_or_default(),
        tolerance: options.get(PURSUIT_GOAL_TOLERANCE).unwrap_or_default(),
        intercepts: options.get(PURSUIT_INTERCEPT).unwrap_or_default(),
    };
    assign(call, Some(errand))
}

fn flee(call: &mut Call<'_>, source: Vec3, distance: f32) -> Attempt {
    assign(call, None)?;
    navigation::flee(call.region, call.object, source, distance);
    Ok(())
}

fn wander(call: &mut Call<'_>, centre: Vec3, reach: Vec3, list: &[ItemRef<'_>]) -> Attempt {
    character(call)?;
    if reach.min_element() < 1.0 {
        return Err("Scale too small. All dimensions must be at least 1.0.".into());
    }
    let pauses = switch(call, list, WANDER_PAUSE_AT_WAYPOINTS)?;
    assign(call, Some(Errand::Wander { centre, reach, pauses }))
}

fn patrol(call: &mut Call<'_>, points: &[ItemRef<'_>], list: &[ItemRef<'_>]) -> Attempt {
    character(call)?;
    let points = Vec::from_iter(points.iter().filter_map(Vec3::from_value).take(MOST_POINTS));
    if points.len() < 2 {
        return Err("llPatrolPoints needs at least two points.".into());
    }
    let pauses = switch(call, list, PATROL_PAUSE_AT_WAYPOINTS)?;
    assign(call, Some(Errand::Patrol { points, next: 0, pauses }))
}

fn command(call: &mut Call<'_>, command: i32, list: &[ItemRef<'_>]) -> Attempt {
    character(call)?;
    if !matches!(command, CHARACTER_CMD_STOP | CHARACTER_CMD_SMOOTH_STOP | CHARACTER_CMD_JUMP) {
        return Err("Unrecognized character command.".into());
    }
    let drift = &mut call.object().body_mut().drift;
    let velocity = drift.next_velocity.unwrap_or(drift.velocity);
    if command == CHARACTER_CMD_JUMP {
        // It cannot jump while it rises or falls.
        let is_falling = drift.acceleration.z < -GRAVITY / 2.0;
        if velocity.z.abs() < STILL_SPEED && !is_falling {
            drift.push(Vec3::Z * (2.0 * GRAVITY * item::<f32>(list, 0).clamp(0.1, 2.0)).sqrt());
            bodies::wake(call.region, call.object);
        }
        return Ok(());
    }
    if command == CHARACTER_CMD_STOP && drift.is_awake {
        drift.push(-velocity.with_z(0.0));
    }
    assign(call, None)
}

fn closest_point(call: &mut Call<'_>, point: Vec3, list: &[ItemRef<'_>]) -> Attempt<Option<List>> {
    let options = Options::read(call, list, |code| match code {
        GCNP_RADIUS => Some(Type::Float),
        GCNP_STATIC | GCNP_GET_WALKABILITY | CHARACTER_TYPE => Some(Type::Integer),
        _ => None,
    })?;
    let (reach, ground) =
        (options.get(GCNP_RADIUS).unwrap_or(SEARCH_RADIUS), call.region.land.ground);
    let found = Mesh::new(call.region, call.object, 0.0).nearest(point.truncate(), reach);
    let found = found.map(|spot| spot.extend(ground)).filter(|spot| spot.distance(point) <= reach);
    Ok(found.map(|spot| values![spot]))
}

/// The waypoints, and then 0 or a `PU_FAILURE_*`.
fn static_path(call: &mut Call<'_>, start: Vec3, end: Vec3, radius: f32) -> List {
    let ground = call.region.land.ground;
    let mut mesh = Mesh::new(call.region, call.object, radius.clamp(0.125, 5.0));
    let [end, start] = [end, start].map(|place| {
        mesh.is_level_with(place).then(|| mesh.nearest(place.truncate(), MESH_REACH)).flatten()
    });
    let Some(end) = end else { return values![PU_FAILURE_INVALID_GOAL] };
    let Some(start) = start else { return values![PU_FAILURE_INVALID_START] };
    let Some(route) = mesh.route(start, end) else { return values![PU_FAILURE_UNREACHABLE] };
    route.into_iter().map(|point| point.extend(ground).into_value()).chain(values![0]).collect()
}

bindings! { call;
    llCreateCharacter(options: ListRef) => create(call, &options),
    llUpdateCharacter(options: ListRef) => update(call, &options),
    llDeleteCharacter() => delete(call),
    llNavigateTo(goal, options: ListRef) => navigate(call, goal, &options),
    llPursue(target, options: ListRef) => pursue(call, target, &options),
    llEvade(target) => assign(call, Some(Errand::Evade { target, is_hidden: false })),
    llFleeFrom(source, distance) => flee(call, source, distance),
    llWanderWithin(centre, reach, options: ListRef) => wander(call, centre, reach, &options),
    llPatrolPoints(points: ListRef, options: ListRef) => patrol(call, &points, &options),
    llExecCharacterCmd(code, options: ListRef) => command(call, code, &options),
    llGetClosestNavPoint(point, options: ListRef) => closest_point(call, point, &options),
    llGetStaticPath(start, end, radius) => static_path(call, start, end, radius),
}
