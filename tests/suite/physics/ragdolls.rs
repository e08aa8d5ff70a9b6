//! Ragdolls from a hundred seeded starts on each kind of ground.

use std::f32::consts::TAU;
use std::ops::ControlFlow;

use glam::{Quat, Vec3};
use lslvm_animation::{Bone, Pose};
use lslvm_world::{Blueprint, Movement, Placement, Region, Settings, Visitor, WorldTime};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// Where the doll's feet are as it starts, at the lowest.
const SPOT: Vec3 = Vec3::new(100.0, 100.0, 0.0);

/// The degrees about X, Y and Z, for the trunk and the left side.
const LIMITS: [(&str, [[f32; 2]; 3]); 6] = [
    ("mTorso", [[-25.0, 25.0], [-25.0, 60.0], [-30.0, 30.0]]),
    ("mNeck", [[-35.0, 35.0], [-45.0, 45.0], [-60.0, 60.0]]),
    ("mShoulderLeft", [[-85.0, 85.0], [-60.0, 60.0], [-85.0, 85.0]]),
    ("mElbowLeft", [[0.0, 0.0], [0.0, 0.0], [-140.0, 0.0]]),
    ("mHipLeft", [[-15.0, 45.0], [-110.0, 20.0], [-30.0, 30.0]]),
    ("mKneeLeft", [[0.0, 0.0], [0.0, 140.0], [0.0, 0.0]]),
];

/// The degrees by which a limit usually gives at most, and by which it does for a limb that is wedged.
const GIVE: [f32; 2] = [3.0, 20.0];

fn pass(region: &mut Region, seconds: f32) {
    let end = region.now().after(WorldTime::frames((seconds * 45.0) as u64));
    _ = region.run_until(end, |happenings| {
        assert!(happenings.is_empty(), "{happenings:?}");
        ControlFlow::<()>::Continue(())
    });
    region.skip_to(end);
}

/// How far a joint is past its limits, in degrees.
fn worst_excess(pose: &Pose) -> f32 {
    let excess = |name: &str, mirror: Vec3, limits: [[f32; 2]; 3]| {
        let turn = pose.local(Bone::named(name).unwrap()).rotation;
        let angles = (turn.xyz() * mirror / turn.w).map(|it| 2.0 * it.atan().to_degrees());
        let [least, most] = [0, 1].map(|end| Vec3::from(limits.map(|range| range[end])));
        (angles - angles.clamp(least, most)).abs().max_element()
    };
    let sides = LIMITS.iter().flat_map(|&(name, limits)| {
        let right = name.replace("Left", "Right");
        [excess(name, Vec3::ONE, limits), excess(&right, Vec3::new(-1.0, 1.0, -1.0), limits)]
    });
    sides.fold(0.0, f32::max)
}

/// Each box has its size, and its place relative to [`SPOT`]. Their top is at `height` there.
fn all_sleep_on(boxes: &[(Vec3, Placement)], height: f32) {
    let mut wedged = 0;
    for seed in 0..100 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut share = || random.next_u32() as f32 / u32::MAX as f32;
        let mut region = Region::new(Settings::default());
        let position = SPOT + Vec3::new(share() / 4.0, share() / 4.0, height + 1.2 + share());
        let ann = region.add_avatar(Visitor { position: Some(position), ..Visitor::new("ann") });
        let heading = Quat::from_rotation_z(share() * TAU);
        for &(size, Placement { position, rotation }) in boxes {
            let (id, mut blueprint) = (region.reserve_blueprint(), Blueprint::default());
            blueprint.root.size = size;
            region.define_blueprint(id, blueprint);
            let place =
                Placement { position: SPOT + heading * position, rotation: heading * rotation };
            region.place(id, "floor", ann, place);
        }
        let gaits = [Movement::Standing, Movement::Walking, Movement::Running];
        region.set_gait(ann, gaits[seed as usize % gaits.len()]);
        pass(&mut region, 0.5 + share());
        region.set_ragdoll(ann, true);

        // One that has not come to rest by itself within 10 s of landing is reported by then.
        pass(&mut region, 12.0);
        assert_eq!((region.avatar_motion(ann).0, region.next_time()), (false, None), "seed {seed}");
        let (actor, now) = (region[ann].actor, region.now().seconds());
        let excess = worst_excess(region.pose(actor));
        wedged += usize::from(excess > GIVE[0]);
        assert!(excess < GIVE[1] && wedged <= 5, "seed {seed}: {excess} degrees past a limit");
        let bones = region.bones(actor, now);
        let [head, ankle] = ["mHead", "mAnkleLeft"]
            .map(|name| bones[Bone::named(name).unwrap().index()].position.z);
        assert!(head > 0.0 && head - ankle < 1.4, "seed {seed}: it stands, or is underground");
    }
}

#[test]
fn they_sleep_on_the_ground() {
    all_sleep_on(&[], 0.0);
}

#[test]
fn they_sleep_on_a_ramp() {
    let place =
        Placement { position: Vec3::Z * 3.0, rotation: Quat::from_rotation_y(25_f32.to_radians()) };
    all_sleep_on(&[(Vec3::new(14.0, 14.0, 0.2), place)], 3.1);
}

#[test]
fn they_sleep_on_stairs() {
    let step = |number: i8| {
        let height = 1.8 + 0.18 * f32::from(number);
        (
            Vec3::new(0.3, 12.0, height),
            Placement::at(Vec3::new(0.3 * f32::from(number), 0.0, height / 2.0)),
        )
    };
    all_sleep_on(&Vec::from_iter((-9..=14).map(step)), 1.8);
}
