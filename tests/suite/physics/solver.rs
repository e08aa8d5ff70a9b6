//! `lslvm-physics` by itself: that it holds things up, goes on bit for bit, and survives any journal.

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{Quat, Vec3};
use lslvm_physics::*;
use proptest::prelude::*;

use crate::support::property_config;

const GROUND: Bounds = Bounds { min: Vec3::splat(-64.0), max: Vec3::new(64.0, 64.0, 0.0) };
const WOOD: Surface = Surface { friction: 0.6, restitution: 0.5 };

fn falling(id: usize, form: Form, size: Vec3, position: Vec3) -> Body {
    let solid = Arc::new(Solid::new(vec![Part::new(form, size, WOOD)], 1.25));
    let mut body = Body::new(id as u64, solid, Role::Free, Pose::at(position));
    body.motion.acceleration = Vec3::NEG_Z * GRAVITY;
    body
}

fn cube(id: usize, position: Vec3) -> Body {
    falling(id, Form::BOX, Vec3::splat(0.5), position)
}

fn run(
    simulation: &mut Simulation,
    bodies: &mut [Body],
    joints: &[Joint],
    steps: usize,
) -> Vec<Motion> {
    for _ in 0..steps {
        assert!(simulation.step(bodies, joints, GROUND).jammed.is_empty());
    }
    bodies.iter().map(|body| body.motion).collect()
}

fn heap() -> Vec<Body> {
    let forms = [Form::BOX, Form::CYLINDER, Form::Ellipsoid, Form::Capsule];
    let body = |index: usize| {
        let position = Vec3::new(
            0.1 * (index % 3) as f32,
            0.07 * (index % 5) as f32,
            0.5 + 0.9 * index as f32,
        );
        falling(
            index,
            forms[index % 4],
            Vec3::new(0.4, 0.4 + 0.1 * (index % 3) as f32, 0.6),
            position,
        )
    };
    (0..8).map(body).collect()
}

#[test]
fn a_stack_of_ten_stands_for_ten_seconds() {
    let place = |index: usize| Vec3::new(0.01 * (index % 2) as f32, 0.0, 0.25 + 0.5 * index as f32);
    let mut stack = Vec::from_iter((0..10).map(|index| cube(index, place(index))));
    let top = run(&mut Simulation::default(), &mut stack, &[], 450)[9];
    assert!(top.pose.position.distance(place(9)) < 0.05 && top.velocity.length() < 0.05, "{top:?}");
}

#[test]
fn a_jointed_chain_holds_together_within_its_limits_and_comes_to_rest() {
    let link = |index: usize| {
        let mut body = falling(
            index,
            Form::Capsule,
            Vec3::new(0.12, 0.12, 0.4),
            Vec3::Z * (0.5 + 0.4 * index as f32),
        );
        (body.nature.spin_damping, body.nature.family) = (2.0, NonZeroU32::new(1));
        body.motion.velocity.y = 0.1 * index as f32;
        body
    };
    let hinge = |index| Joint {
        ends: [(index - 1, Pose::at(Vec3::Z * 0.2)), (index, Pose::at(Vec3::Z * -0.2))],
        limits: [[-0.5, 0.5], [0.0; 2], [0.0; 2]],
        friction: 0.0,
    };
    let (mut chain, joints) =
        (Vec::from_iter((0..11).map(link)), Vec::from_iter((1..11).map(hinge)));
    let motions = run(&mut Simulation::default(), &mut chain, &joints, 450);
    for pair in motions.windows(2) {
        let [lower, upper] = [pair[0].pose, pair[1].pose];
        assert!(lower.place(Vec3::Z * 0.2).distance(upper.place(Vec3::Z * -0.2)) < 0.01);
        let angle = lower.rotation.angle_between(upper.rotation);
        assert!(angle < 0.55 && pair[1].velocity.length() < 0.05, "{angle} {}", pair[1].velocity);
    }
}

#[test]
fn saving_and_restoring_at_any_step_changes_no_bit() {
    let plain = run(&mut Simulation::default(), &mut heap(), &[], 300);
    for pause in [1, 17, 134, 135, 136, 200] {
        let (mut simulation, mut bodies) = (Simulation::default(), heap());
        run(&mut simulation, &mut bodies, &[], pause);
        let mut restored = Simulation::restore(&simulation.save());
        assert_eq!(run(&mut restored, &mut bodies, &[], 300 - pause), plain, "{pause}");
    }
}

#[test]
fn nothing_at_top_speed_passes_through_a_thin_wall_or_the_ground() {
    let mut wall = falling(0, Form::BOX, Vec3::new(0.01, 9.0, 9.0), Vec3::new(10.0, 0.0, 5.0));
    wall.nature.role = Role::Fixed;
    let mut bodies = [
        wall,
        falling(1, Form::Ellipsoid, Vec3::splat(0.05), Vec3::Z * 5.0),
        cube(2, Vec3::new(0.0, 20.0, 9.0)),
    ];
    (bodies[1].motion.velocity.x, bodies[2].motion.velocity.z) = (200.0, -200.0);
    let motions = run(&mut Simulation::default(), &mut bodies, &[], 10);
    assert!(motions[1].pose.position.x < 10.0 && motions[2].pose.position.z > 0.0, "{motions:?}");
}

#[test]
fn what_is_too_crowded_or_not_finite_is_jammed() {
    let mut bodies = Vec::from_iter((0..300).map(|index| cube(index, Vec3::Z * 9.0)));
    bodies[0].motion.velocity.x = f32::NAN;
    let jammed = Simulation::default().step(&mut bodies, &[], GROUND).jammed;
    // The first sound one has no earlier neighbour, and each may have 256.
    assert_eq!(jammed, Vec::from_iter([0].into_iter().chain(258..300)));
}

#[test]
fn a_ray_hits_a_turned_box_where_it_enters() {
    let solid = Solid::new(vec![Part::new(Form::BOX, Vec3::ONE, WOOD)], 1.0);
    let pose = Pose {
        position: Vec3::X * 5.0,
        rotation: Quat::from_rotation_z(std::f32::consts::FRAC_PI_4),
    };
    let hit = solid.hits(pose, Vec3::Y * 0.1, Vec3::new(10.0, 0.1, 0.0)).next().unwrap();
    assert!((hit.share * 10.0 - (5.1 - 0.5_f32.sqrt())).abs() < 1e-4);
    assert!(hit.normal.distance(Vec3::new(-1.0, 1.0, 0.0).normalize()) < 1e-4);
    assert_eq!(solid.hits(pose, pose.position, Vec3::ZERO).count(), 0);
}

proptest! {
    #![proptest_config(property_config(200))]

    #[test]
    fn a_damaged_journal_stops_nothing(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let (mut simulation, mut bodies) = (Simulation::default(), heap());
        run(&mut simulation, &mut bodies, &[], 30);
        let mut saved = simulation.save();
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut saved) = byte);
        let motions = run(&mut Simulation::restore(&saved), &mut bodies, &[], 5);
        prop_assert!(motions.iter().all(|motion| motion.pose.position.length() < 20.0));
    }

    #[test]
    fn an_index_finds_what_a_search_does(edits in prop::collection::vec((0..12_u32, prop::option::of(0..8_u8)), 0..60)) {
        let at = |place: u8| Bounds::around(Vec3::X * f32::from(place), Vec3::splat(0.6));
        let (mut index, mut places) = (Index::default(), [None; 12]);
        for (id, place) in edits {
            index.put(id, place.map(at));
            places[id as usize] = place;
            let mut found = Vec::new();
            index.overlapping(at(3), |id| found.push(id));
            found.sort();
            let near = (0..12).filter(|&id| places[id as usize].is_some_and(|place| (2..=4).contains(&place)));
            prop_assert_eq!(found, Vec::from_iter(near));
        }
    }
}
