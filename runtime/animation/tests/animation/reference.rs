//! Other people's files, against what other readers make of them. The files are not ours to ship,
//! so these tests run only when asked: `LSLVM_ANIMATION_FILES` names their folder.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use glam::{Quat, Vec3};
use lslvm_animation::*;

use crate::support::*;

fn folder() -> PathBuf {
    env::var_os("LSLVM_ANIMATION_FILES").expect("LSLVM_ANIMATION_FILES is not set").into()
}

fn bytes(name: &str) -> Vec<u8> {
    fs::read(folder().join(name)).unwrap()
}

fn read_bvh(name: &str) -> Bvh {
    Bvh::read(&bytes(name), &|_| {}).unwrap()
}

struct Row(HashMap<String, String>);

impl Row {
    fn number(&self, column: &str) -> f32 {
        self.0[column].parse().unwrap()
    }
}

fn table(name: &str) -> Vec<Row> {
    let text = String::from_utf8(bytes(name)).unwrap();
    let fields = |line: &str| line.split('\t').map(str::to_owned).collect::<Vec<_>>();
    let columns = fields(text.lines().next().unwrap());
    let rows: Vec<_> = text
        .lines()
        .skip(1)
        .map(|line| Row(columns.iter().cloned().zip(fields(line)).collect()))
        .collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
#[ignore = "needs LSLVM_ANIMATION_FILES"]
fn bvh_joints_are_where_other_readers_put_them() {
    for row in table("poses.tsv") {
        let bvh = read_bvh(&row.0["file"]);
        assert_eq!(
            [bvh.joints.len() as f32, bvh.frames as f32],
            ["joints", "frames"].map(|it| row.number(it))
        );
        assert_near(bvh.frame_time, row.number("frame_time"), 1e-6);
        let joint = bvh.joints.iter().position(|joint| joint.name == row.0["joint"]).unwrap();
        let actual = bvh.world(row.number("frame") as usize).unwrap()[joint].position;
        assert!(
            actual.abs_diff_eq(["x", "y", "z"].map(|it| row.number(it)).into(), 0.002),
            "{:?}: {actual}",
            row.0
        );
    }
}

#[test]
#[ignore = "needs LSLVM_ANIMATION_FILES"]
fn anim_headers_match_and_the_files_survive_a_round_trip() {
    for row in table("anim_headers.tsv") {
        let file = AnimFile::read(&bytes(&row.0["file"])).unwrap();
        assert!(file.to_bytes() == bytes(&row.0["file"]), "{}", row.0["file"]);
        assert_eq!(file.emote, row.0["emote"].trim_matches('-'));
        let (timing, (rotations, positions)) = (file.timing, file.key_counts());
        for (column, actual) in [
            ("base_priority", file.priority as f32),
            ("duration", timing.duration),
            ("loop", timing.loops.into()),
            ("loop_in", timing.loop_in),
            ("loop_out", timing.loop_out),
            ("ease_in", timing.ease_in),
            ("ease_out", timing.ease_out),
            ("hand_pose", file.hand_pose as f32),
            ("joints", file.joints.len() as f32),
            ("rot_keys", rotations as f32),
            ("pos_keys", positions as f32),
            ("constraints", file.constraint_count as f32),
        ] {
            assert_near(actual, row.number(column), 1e-6);
        }
    }
}

#[test]
#[ignore = "needs LSLVM_ANIMATION_FILES"]
fn anim_joints_match() {
    for row in table("anim_joints.tsv") {
        let file = AnimFile::read(&bytes(&row.0["file"])).unwrap();
        let joint = file.joints.iter().find(|joint| joint.name == row.0["joint"]).unwrap();
        let counts =
            [joint.priority as f32, joint.rotations.len() as f32, joint.positions.len() as f32];
        assert_eq!(counts, ["priority", "rot_keys", "pos_keys"].map(|it| row.number(it)));
        if let Some(key) = joint.rotations.last() {
            assert_near(key.seconds(file.timing.duration), row.number("last_rot_time"), 1e-4);
            assert!(
                key.rotation()
                    .xyz()
                    .abs_diff_eq(["qx", "qy", "qz"].map(|it| row.number(it)).into(), 1e-4)
            );
            assert_near(key.rotation().w, row.number("qw"), 0.001);
        }
        if let Some(key) = joint.positions.last() {
            assert!(
                key.position()
                    .abs_diff_eq(["px", "py", "pz"].map(|it| row.number(it)).into(), 2e-4)
            );
        }
    }
}

#[test]
#[ignore = "needs LSLVM_ANIMATION_FILES"]
fn avastars_bvh_files_convert_to_their_twins_poses() {
    for name in ["avastar_bento_tower", "avastar_neck"] {
        let twin = AnimFile::read(&bytes(&format!("{name}.anim"))).unwrap();
        let motion =
            SourceMotion::new(&read_bvh(&format!("{name}.bvh")), Reading::default()).unwrap();
        let (clip, mut pose) =
            (Clip::new(&upload(&motion, Reducer::None).unwrap()), Pose::default());
        for joint in &twin.joints {
            let Some(bone) = Bone::named(&joint.name) else { continue };
            let mut at = |key: &Key| -> (Quat, Vec3) {
                clip.sample(key.seconds(twin.timing.duration), &mut pose);
                (pose.rotations[bone.index()], pose.positions[bone.index()])
            };
            for key in &joint.rotations {
                let degrees = angle_between(at(key).0, key.rotation()).to_degrees();
                assert!(degrees < 0.03, "{name}: {} is {degrees} degrees off", joint.name);
            }
            for key in &joint.positions {
                assert!(
                    at(key).1.abs_diff_eq(key.position(), 0.0004),
                    "{name}: {} is at {}",
                    joint.name,
                    at(key).1
                );
            }
        }
    }
}

#[test]
#[ignore = "needs LSLVM_ANIMATION_FILES"]
fn every_bvh_uploads_and_a_foreign_rig_stands_upright() {
    let mut names: Vec<_> =
        table("poses.tsv").into_iter().map(|row| row.0["file"].clone()).collect();
    names.dedup();
    for name in names {
        let motion = SourceMotion::new(&read_bvh(&name), Reading::default()).unwrap();
        let (clip, mut pose) =
            (Clip::new(&upload(&motion, Reducer::Viewer).unwrap()), Pose::default());
        clip.sample(0.0, &mut pose);
        let height = |name| pose.in_model_space()[bone(name).index()].position.z;
        assert!(
            motion.rig == "Second Life" || height("mHead") > height("mAnkleLeft") + 1.2,
            "{name}"
        );
        // This one's pelvis makes half a turn, where the format's rotations are coarse.
        let finest = if name == "mixamo_freebvh.bvh" { 4.0 } else { 1.0 };
        for millimetres in [finest, 10.0] {
            let clip = Clip::new(&upload(&motion, Reducer::Bounded { millimetres }).unwrap());
            assert!(motion.deviation_of(&clip).millimetres <= millimetres, "{name}");
        }
    }
}

#[test]
#[ignore = "needs LSLVM_ANIMATION_FILES"]
fn rigs_are_told_apart() {
    for (name, rig) in [
        ("cmu_12_01_walk.bvh", "CMU"),
        ("mixamo_freebvh.bvh", "Mixamo"),
        ("mocapbank.bvh", "Biovision"),
        ("blender_makehuman_tpose.bvh", "MakeHuman"),
        ("qavimator_stand.bvh", "Second Life"),
    ] {
        assert_eq!(SourceMotion::new(&read_bvh(name), Reading::default()).unwrap().rig, rig);
    }
}

#[test]
#[ignore = "needs LSLVM_ANIMATION_FILES"]
fn every_anim_is_reduced_within_its_tolerance_between_frames_too() {
    for row in table("anim_headers.tsv") {
        let name = &row.0["file"];
        let original = AnimFile::read(&bytes(name)).unwrap();
        let source = Source::in_memory(name, Format::Anim, original.to_bytes().into());
        let mut size = original.to_bytes().len();
        for millimetres in [0.1, 2.0, 10.0] {
            let reducer = Some(Reducer::Bounded { millimetres });
            let file = decode(&source, &Recipe { reducer, ..Recipe::default() }, &|_| {}).unwrap();
            assert_eq!(AnimFile { joints: original.joints.clone(), ..file.clone() }, original);
            assert!(file.to_bytes().len() <= size, "{name}");
            size = file.to_bytes().len();
            let clips = [Clip::new(&original), Clip::new(&file)];
            for step in 0..=997 {
                let [before, after] = clips.each_ref().map(|clip| {
                    let mut pose = Pose::default();
                    clip.sample(file.timing.duration * step as f32 / 997.0, &mut pose);
                    pose.in_model_space()
                });
                let gaps = before.iter().zip(after).map(|(a, b)| a.position.distance(b.position));
                let worst = gaps.fold(0.0, f32::max) * 1000.0;
                assert!(worst <= millimetres * 1.1, "{name}: {worst} mm for {millimetres}");
            }
        }
    }
}
