//! Constraints, on a left leg that is bent a little. The source is the ankle's joint.

use std::sync::Arc;

use glam::{Quat, Vec3};
use lslvm_animation::*;

use crate::support::*;

const POINT: u8 = 0;
const PLANE: u8 = 1;

struct Record {
    chain: u8,
    kind: u8,
    source: (&'static str, Vec3),
    target: (&'static str, Vec3),
    times: [f32; 4],
}

/// Holds the ankle 0.3 m above the ground, from half a second into the clip until 9 s.
fn lifting() -> Record {
    // The volume's own place, turn and scale are undone.
    let joint = Quat::from_rotation_y(-10_f32.to_radians()) * -Vec3::new(0.077, 0.0, -0.041);
    let source = ("L_FOOT", joint / Vec3::new(0.13, 0.05, 0.05));
    let target = ("GROUND", Vec3::Z * 0.3);
    Record { chain: 2, kind: POINT, source, target, times: [0.5, 0.5, 9.0, 9.0] }
}

impl Record {
    fn bytes(&self) -> Vec<u8> {
        let floats =
            |numbers: &[f32]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
        let end = |(name, offset): (&str, Vec3)| {
            [format!("{name:\0<16}").into_bytes(), floats(offset.as_ref())].concat()
        };
        let kind = vec![self.chain, self.kind];
        [kind, end(self.source), end(self.target), floats(&[0.0; 3]), floats(&self.times)].concat()
    }
}

fn bent_leg(records: &[&Record]) -> Arc<Clip> {
    let held = |(name, degrees): (&str, f32)| {
        let half = (degrees / 2.0).to_radians().sin();
        let key = |value: [f32; 3]| Key {
            time: 0,
            value: value.map(|it| ((it + 1.0) * 32_767.5).round() as u16),
        };
        let positions = Vec::from_iter((name == "mPelvis").then(|| key([0.0; 3])));
        JointKeys {
            name: name.into(),
            priority: -1,
            rotations: vec![key([0.0, half, 0.0])],
            positions,
        }
    };
    let joints = [("mPelvis", 0.0), ("mHipLeft", -20.0), ("mKneeLeft", 40.0), ("mAnkleLeft", 0.0)];
    let mut file = AnimFile::of(looping(20.0), joints.map(held).into());
    (file.priority, file.constraint_count) = (2, records.len() as i32);
    file.constraints = records.iter().flat_map(|record| record.bytes()).collect();
    Arc::new(Clip::new(&file))
}

struct Stage(Crowd, ActorId);

impl Stage {
    fn playing(records: &[&Record]) -> Self {
        let mut crowd = Crowd::default();
        let actor = crowd.add_actor();
        crowd.start(actor, 1, bent_leg(records), 0.0);
        let mut stage = Self(crowd, actor);
        stage.stand_at(Vec3::ZERO, 0.0);
        stage
    }

    fn stand_at(&mut self, position: Vec3, now: f64) {
        let ground = Some(Plane { point: Vec3::ZERO, normal: Vec3::Z });
        let root = Frame { position, ..Frame::default() };
        self.0.set_surroundings(self.1, Surroundings { root, look_at: None, ground }, now);
    }

    fn frame(&mut self, name: &str, now: f64) -> Frame {
        self.0.pose(self.1, now).in_model_space()[bone(name).index()]
    }

    #[track_caller]
    fn has_ankle_at(&mut self, wanted: Vec3, now: f64) {
        let actual = self.frame("mAnkleLeft", now).position;
        assert!(actual.distance(wanted) < 0.015, "at {now} s: {actual}, not {wanted}");
    }
}

/// The hip, and then the thigh and the shin as the keys turn them.
fn keyed_ankle() -> Vec3 {
    let turned =
        |degrees: f32, name| Quat::from_rotation_y(degrees.to_radians()) * bone(name).offset();
    Bone::PELVIS.offset()
        + bone("mHipLeft").offset()
        + turned(-20.0, "mKneeLeft")
        + turned(20.0, "mAnkleLeft")
}

#[test]
fn a_chain_bends_to_its_pin_and_its_tip_keeps_its_bearing() {
    let mut stage = Stage::playing(&[&lifting()]);
    stage.has_ankle_at(keyed_ankle().with_z(0.3), 3.0);
    let bearing = stage.frame("mAnkleLeft", 3.0).rotation;
    assert_near(angle_between(bearing, Quat::from_rotation_y(20_f32.to_radians())), 0.0, 0.01);
}

#[test]
fn a_point_stays_behind_and_a_plane_lets_the_source_slide() {
    for (kind, lag) in [(POINT, 0.1), (PLANE, 0.0)] {
        let mut stage = Stage::playing(&[&Record { kind, ..lifting() }]);
        stage.stand_at(Vec3::X * 0.1, 1.0);
        stage.has_ankle_at(keyed_ankle().with_z(0.3) - Vec3::X * lag, 4.0);
    }
}

#[test]
fn a_target_can_be_on_another_volume() {
    // `BUTT` is at <-0.06, 0, -0.1> from the pelvis, and a tenth of a metre in each direction.
    let record = Record { target: ("BUTT", Vec3::new(2.0, 1.0, -7.0)), ..lifting() };
    Stage::playing(&[&record]).has_ankle_at(Vec3::new(0.14, 0.1, 0.267), 3.0);
}

#[test]
fn with_no_chain_the_bone_itself_is_moved() {
    let (source, target) = (("BUTT", Vec3::ZERO), ("GROUND", Vec3::Z * 0.5));
    let mut stage = Stage::playing(&[&Record { chain: 0, source, target, ..lifting() }]);
    assert_near(stage.frame("mPelvis", 1.0).position.z, 0.6, 0.001);
}

#[test]
fn it_acts_only_between_its_first_time_and_its_last() {
    let mut stage = Stage::playing(&[&Record { times: [1.0, 1.5, 5.0, 6.0], ..lifting() }]);
    stage.has_ankle_at(keyed_ankle(), 1.05);
    assert_near(stage.frame("mAnkleLeft", 4.9).position.z, 0.3, 0.005);
    stage.has_ankle_at(keyed_ankle(), 5.95);
    stage.has_ankle_at(keyed_ankle(), 7.0);
}

#[test]
fn it_lets_go_of_what_is_out_of_reach() {
    let mut stage = Stage::playing(&[&lifting()]);
    stage.stand_at(Vec3::X * 2.0, 1.0);
    // Ten halvings of a tenth of a second.
    stage.has_ankle_at(keyed_ankle(), 2.0);
}

#[test]
fn only_a_newer_clip_of_its_priority_or_more_hides_it() {
    for (priority, wanted) in [(1, keyed_ankle().with_z(0.3)), (2, keyed_ankle())] {
        let mut stage = Stage::playing(&[&lifting()]);
        stage.0.start(stage.1, 2, clip(&["mAnkleLeft"], &[0.0], priority, looping(1.0)), 1.0);
        stage.has_ankle_at(wanted, 3.0);
    }
}

#[test]
fn more_than_ten_are_all_skipped() {
    let (acting, late) = (lifting(), Record { times: [19.0; 4], ..lifting() });
    for (others, wanted) in [(9, keyed_ankle().with_z(0.3)), (10, keyed_ankle())] {
        Stage::playing(&[vec![&acting], vec![&late; others]].concat()).has_ankle_at(wanted, 3.0);
    }
}

#[test]
fn the_lowest_levels_of_detail_skip_it() {
    for (level, wanted) in [(2, keyed_ankle().with_z(0.3)), (1, keyed_ankle())] {
        let mut stage = Stage::playing(&[&lifting()]);
        stage.0.set_lod(stage.1, Lod::new(level).unwrap(), 1.0);
        stage.has_ankle_at(wanted, 3.0);
    }
}

#[test]
fn asking_for_poses_changes_none() {
    let [mut asked, mut left] = [(); 2].map(|()| Stage::playing(&[&lifting()]));
    (1..30).for_each(|step| _ = asked.frame("mKneeLeft", f64::from(step) * 0.0101));
    assert_eq!(asked.frame("mKneeLeft", 0.31), left.frame("mKneeLeft", 0.31));
}
