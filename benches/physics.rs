//! Times awake bodies in a region against the same bodies in rapier alone, and what sleepers cost.
//! Run it with `cargo bench --bench physics`.

#[expect(dead_code, reason = "it runs no script")]
mod support;

use std::time::{Duration, Instant};

use glam::Vec3;
use lslvm_compiler::builtins::constants::STATUS_PHYSICS;
use lslvm_world::{Blueprint, Placement, PrimId, Region, Settings, Visitor, WorldTime};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};
use support::pass;

/// Nothing falls asleep in less than a second.
const FRAMES: u32 = 44;
const ROUNDS: usize = 9;

/// Where each of so many half-metre cubes starts.
type Layout = fn(usize, usize) -> Vec3;

const LAYOUTS: [(&str, Layout); 3] = [
    ("In the air", |index, _| spread(index).with_z(500.0)),
    ("On the ground", |index, _| spread(index).with_z(0.25)),
    ("Falling into a heap, five deep", heaped),
];

fn spread(index: usize) -> Vec3 {
    Vec3::new(20.0 + 2.0 * (index % 32) as f32, 20.0 + 2.0 * (index / 32) as f32, 0.0)
}

fn heaped(index: usize, count: usize) -> Vec3 {
    let (layer, place) = (index / (count / 5), index % (count / 5));
    let shift = 20.0 + 0.2 * (layer % 2) as f32;
    Vec3::new(
        shift + 0.6 * (place % 10) as f32,
        shift + 0.6 * (place / 10) as f32,
        0.3 + 0.6 * layer as f32,
    )
}

fn region_of(layout: Layout, count: usize) -> (Region, Vec<PrimId>) {
    let mut region = Region::new(Settings::default());
    let (owner, cube) = (region.add_avatar(Visitor::new("owner")), region.reserve_blueprint());
    region.define_blueprint(cube, Blueprint { status: STATUS_PHYSICS, ..Blueprint::default() });
    let place = |index| region.place(cube, "cube", owner, Placement::at(layout(index, count)));
    let cubes = (0..count).map(place).collect();
    (region, cubes)
}

fn in_region(layout: Layout, count: usize) -> Duration {
    let (mut region, cubes) = region_of(layout, count);
    let time = pass(&mut region, WorldTime::frames(FRAMES.into()));
    assert!(cubes.iter().all(|&cube| region.object_motion(cube).0), "every cube is awake");
    time / FRAMES
}

fn in_rapier(layout: Layout, count: usize) -> Duration {
    let mut world = PhysicsWorld { gravity: Vector::Z * -9.8, ..PhysicsWorld::default() };
    world.integration_parameters.dt = 1.0 / 45.0;
    world.colliders.insert(
        ColliderBuilder::cuboid(192.0, 192.0, 32.0).translation(Vector::new(128.0, 128.0, -32.0)),
    );
    for index in 0..count {
        let body = RigidBodyBuilder::dynamic().translation(layout(index, count).to_array().into());
        world.insert(
            body.can_sleep(false),
            ColliderBuilder::cuboid(0.25, 0.25, 0.25).restitution(0.25),
        );
    }
    let start = Instant::now();
    (0..FRAMES).for_each(|_| world.step());
    start.elapsed() / FRAMES
}

/// A hundred avatars who have stood, or lain, for fifteen seconds. Also gives the time of an early step.
fn crowd(collapses: bool) -> (Region, Duration) {
    let mut region = Region::new(Settings::default());
    for index in 0..100 {
        let position = Some((spread(index) * 2.0).with_z(0.95));
        let avatar = region.add_avatar(Visitor { position, ..Visitor::new(&format!("a{index}")) });
        region.set_ragdoll(avatar, collapses);
    }
    let step = pass(&mut region, WorldTime::frames(FRAMES.into())) / FRAMES;
    pass(&mut region, WorldTime::frames(14 * 45));
    (region, step)
}

fn least(mut time: impl FnMut() -> Duration) -> f64 {
    (0..ROUNDS).map(|_| time()).min().expect("there are rounds").as_secs_f64()
}

fn main() {
    println!(
        "| Cubes | Milliseconds for a step of 1,000 | Times rapier alone | Times a step of 100 |\n|---|---|---|---|"
    );
    for (name, layout) in LAYOUTS {
        let [few, many] = [100, 1000].map(|count| least(|| in_region(layout, count)));
        let alone = least(|| in_rapier(layout, 1000));
        println!("| {name} | {:.2} | {:.2} | {:.1} |", many * 1e3, many / alone, many / few);
    }
    let (mut region, _) = region_of(LAYOUTS[1].1, 1000);
    pass(&mut region, WorldTime::frames(5 * 45));
    println!(
        "\nAn hour of 1,000 that are asleep: {:.1?}",
        pass(&mut region, WorldTime::frames(45 * 3600))
    );
    let [(mut idle, _), (mut limp, step)] = [false, true].map(crowd);
    let [idle, asleep] =
        [&mut idle, &mut limp].map(|it| least(|| pass(it, WorldTime::frames(45 * 3600))));
    println!(
        "A step of 100 ragdolls: {step:.1?}. An hour of them asleep: {:.1} times an idle region's",
        asleep / idle
    );
}
