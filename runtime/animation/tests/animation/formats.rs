//! Reading BVH and `.anim`, and carrying a file's motion to the skeleton.

use glam::{Quat, Vec3};
use lslvm_animation::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

fn hand_at(motion: &SourceMotion, seconds: f32) -> Vec3 {
    let mut pose = Pose::default();
    Clip::new(&upload(motion, Reducer::None).unwrap()).sample(seconds, &mut pose);
    let bones = pose.in_model_space();
    (bones[bone("mWristLeft").index()].position - bones[bone("mShoulderLeft").index()].position)
        .normalize()
}

#[test]
fn bvh_reads_the_same_however_it_is_written() {
    let text = bvh_text(&[10.0, 20.0], 10.0, 0);
    let wanted = bvh(&text).unwrap().world(2);
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Bvh::read(&utf16, &|_| {}).unwrap().world(2), wanted);
    for variant in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', " \t ").replace('\n', " \n\n"),
        format!("\u{feff}{}", text.trim_end()),
        text.replace("hip\n{", "hip {").replace("Site\n    {", "Site{"),
        text.replace("Frames: ", "frames:").replace(" 20 0 0", " 2.0e1 0 0 99") + "1 2 3\n",
        text.replace("End Site", "JOINT tip.L:1")
            .replace("OFFSET 10 0 0", "OFFSET 10 0 0 CHANNELS 0"),
    ] {
        assert_eq!(
            bvh(&variant).unwrap().world(2).unwrap()[..2],
            wanted.as_ref().unwrap()[..],
            "{variant}"
        );
    }
}

#[test]
fn a_bad_bvh_gets_its_line_and_cause() {
    let text = bvh_text(&[10.0, 20.0], 10.0, 0);
    for (from, to, error) in [
        ("HIERARCHY", "", "line 2: expected `HIERARCHY`, found `ROOT`"),
        ("OFFSET 3 20", "OFFSET 3 x", "line 8: expected a number of the offset, found `x`"),
        (
            "3 Zrotation",
            "3 Wrotation",
            "line 9: expected a channel such as `Xrotation`, found `Wrotation`",
        ),
        (
            "CHANNELS 3",
            "CHANNELS 99999999999",
            "line 9: expected a count of channels, from 0 to 6, found `99999999999`",
        ),
        (
            "}\nMOTION",
            "MOTION",
            "line 15: expected `OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`, found `MOTION`",
        ),
        (
            "Frames: 3",
            "Frames: 4000000000",
            "line 21: the file ends after 3 of its 4000000000 frames",
        ),
        ("Time: 0.1", "Time: 0", "line 18: expected a frame's seconds, above 0, found `0`"),
        (" 10 0 0\n0", " 10\n0", "line 20: the row has 7 numbers, and needs 9"),
        (" 20 0 0", " nan 0 0", "line 21: `nan` is not a number"),
    ] {
        for text in [text.replace(from, to), text.replace(from, to).replace('\n', "\r\n")] {
            assert_eq!(bvh(&text).err().unwrap().to_string(), error);
        }
    }
}

#[test]
fn the_viewer_refuses_a_strange_joint_that_moves_and_more_than_a_minute() {
    let refusal = |text: String| {
        SourceMotion::new(&bvh(&text).unwrap(), Reading::default()).err().map(|it| it.to_string())
    };
    let strange = |degrees| bvh_text(&[degrees], 1.0, 0).replace("lShldr", "LSHLDR");
    assert_eq!(
        refusal(strange(9.0)).unwrap(),
        "line 6: `LSHLDR` moves, and is no joint of Second Life's skeleton"
    );
    assert_eq!(motion(&strange(0.0)).unknown_joints, ["LSHLDR"]);
    assert_eq!(refusal(strange(9.0).replace("LSHLDR", "Left_Hand")), None);
    assert_eq!(refusal(bvh_text(&[1.0; 61], 1.0, 0)), None);
    assert!(refusal(bvh_text(&[1.0; 62], 1.0, 0)).unwrap().contains("61.00 s"));
    assert!(
        refusal(strange(9.0).replace("hip", "body"))
            .unwrap()
            .starts_with("line 2: the root is `body`")
    );
}

#[test]
fn the_pelvis_is_relative_to_the_first_frame_and_the_others_are_not() {
    // It faces the file's X, and then walks ten inches that way and turns further left.
    let text =
        format!("{HEADER}Frames: 2\nFrame Time: 1\n0 40 0 0 0 90 30 0 0\n10 40 0 0 0 120 60 0 0");
    let mut pose = Pose::default();
    Clip::new(&upload(&motion(&text), Reducer::Viewer).unwrap()).sample(0.0, &mut pose);
    assert!(pose.positions[0].abs_diff_eq(Vec3::X * 0.254, 0.001), "{}", pose.positions[0]);
    assert!(pose.rotations[0].abs_diff_eq(Quat::from_rotation_z(30_f32.to_radians()), 0.001));
    assert_near(degrees(pose.local(bone("lShldr")).rotation), 60.0, 0.01);
}

#[test]
fn options_say_which_way_is_up_and_whether_the_first_frame_plays() {
    let text = format!("{HEADER}Frames: 2\nFrame Time: 1\n0 0 0 0 0 0 0 0 -90\n0 0 2 0 0 0 0 0 0");
    let reading = Reading {
        scale: Some(0.5),
        up: Some(UpAxis::Z),
        reference_frame: Some(false),
        ..Reading::default()
    };
    let motion = SourceMotion::new(&bvh(&text).unwrap(), reading).unwrap();
    assert!(hand_at(&motion, 0.0).abs_diff_eq(Vec3::Z, 0.001), "{}", hand_at(&motion, 0.0));
    let last = *upload(&motion, Reducer::None).unwrap().joints[0].positions.last().unwrap();
    assert!(last.position().abs_diff_eq(Vec3::Z, 0.001));
}

#[test]
fn a_foreign_rig_points_our_limbs_as_it_points_its_own() {
    // Its arm hangs at rest, and it has a joint that we have not.
    let joint = |name, offset| format!("JOINT rig:{name} {{ OFFSET {offset} CHANNELS 1 Xrotation ");
    let joints = [
        ("Spine1", "0 9 0"),
        ("LeftArm", "5 9 0"),
        ("LeftForeArm", "0 -9 0"),
        ("LeftHand", "0 -9 0"),
    ];
    let text = format!(
        "HIERARCHY ROOT rig:Hips {{ OFFSET 0 0 0 {} }}}}}}}}}} MOTION Frames: 2 Frame Time: 1\n0 0 0 0\n-30 -60 0 0",
        joints.map(|(name, offset)| joint(name, offset)).concat(),
    );
    let motion = motion(&text.replace("Spine1", "Twist"));
    assert_eq!((motion.frames(), &motion.unknown_joints[..]), (2, &["rig:Twist".to_owned()][..]));
    assert!(hand_at(&motion, 0.0).abs_diff_eq(Vec3::NEG_Z, 0.001), "{}", hand_at(&motion, 0.0));
    assert!(hand_at(&motion, 1.0).abs_diff_eq(Vec3::X, 0.001), "{}", hand_at(&motion, 1.0));
}

fn anim_bytes() -> Vec<u8> {
    upload(&motion(&bvh_text(&[10.0, 50.0, 0.0], 1.0, 0)), Reducer::Viewer).unwrap().to_bytes()
}

#[test]
fn an_anim_has_the_size_and_the_defaults_that_the_format_gives_it() {
    let file = AnimFile::read(&anim_bytes()).unwrap();
    assert_eq!(anim_bytes().len(), 45 + "mShoulderLeft".len() + 13 + 8 * 3);
    let timing = Timing {
        duration: 2.0,
        loops: false,
        loop_in: 0.0,
        loop_out: 2.0,
        ease_in: 0.3,
        ease_out: 0.3,
    };
    assert_eq!((file.priority, file.hand_pose, file.timing), (2, 1, timing));
    let brief = upload(&motion(&bvh_text(&[10.0], 5.0, 0)), Reducer::Viewer).unwrap().timing;
    assert_near(brief.ease_in, 0.1, 1e-6);
}

#[test]
fn a_bad_anim_gets_its_byte_and_cause() {
    for (at, bytes, error) in [
        (0, [2, 0, 0, 0], "byte 0: the version is [2, 0], so this is no .anim file"),
        (4, (-2_i32).to_le_bytes(), "byte 4: the priority is -2, below -1"),
        (8, 61_f32.to_le_bytes(), "byte 8: the duration is 61 s, not 0 to 60"),
        (25, f32::NAN.to_le_bytes(), "byte 25: the ease in is not a finite number"),
        (33, [15, 0, 0, 0], "byte 33: there is no hand pose 15"),
        (37, [0, 0, 0, 64], "byte 37: there are 1073741824 joints, not 1 to 216"),
        (
            59,
            i32::MAX.to_le_bytes(),
            "byte 59: 2147483647 keys cannot be in the 32 bytes that are left",
        ),
        (91, [1, 0, 0, 0], "byte 95: the file ends in a constraint"),
    ] {
        let mut file = anim_bytes();
        file[at..at + 4].copy_from_slice(&bytes);
        let allocated = allocation_counter::measure(|| {
            assert_eq!(AnimFile::read(&file).unwrap_err().to_string(), error)
        });
        assert!(allocated.bytes_max < 2000);
    }
    let whole = anim_bytes();
    assert!((0..whole.len()).all(|length| AnimFile::read(&whole[..length]).is_err()));
}

#[test]
fn the_old_version_has_keys_of_floats() {
    let mut bytes = anim_bytes()[..59].to_vec();
    bytes[..4].copy_from_slice(&[0, 0, 1, 0]);
    bytes.extend(
        1_i32
            .to_le_bytes()
            .into_iter()
            .chain([1.0, 40.0, 0.0, 0.0].map(f32::to_le_bytes).concat())
            .chain([0; 8]),
    );
    let key = AnimFile::read(&bytes).unwrap().joints[0].rotations[0];
    assert_near(key.seconds(2.0), 1.0, 1e-4);
    assert_near(degrees(key.rotation()), 40.0, 0.01);
}

#[test]
fn damaged_files_are_refused_or_play_without_a_panic() {
    let config = Config {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let (anim, text) = (anim_bytes(), bvh_text(&[10.0, 50.0, 0.0], 1.0, 0));
    let outcome =
        TestRunner::new(config).run(&vec((any::<usize>(), any::<u8>()), 1..4), |damage| {
            let damaged = |mut bytes: Vec<u8>, alphabet: &[u8]| {
                for &(at, byte) in &damage {
                    let at = at % bytes.len();
                    bytes[at] = alphabet
                        .get(usize::from(byte) % alphabet.len().max(1))
                        .copied()
                        .unwrap_or(byte);
                }
                bytes
            };
            let from_bvh = Bvh::read(&damaged(text.clone().into(), b"0369e-.{} \n"), &|_| {});
            let from_bvh = from_bvh.and_then(|it| {
                upload(
                    &SourceMotion::new(&it, Reading::default())?,
                    Reducer::Bounded { millimetres: 5.0 },
                )
            });
            for file in
                [AnimFile::read(&damaged(anim.clone(), &[])), from_bvh].into_iter().flatten()
            {
                let mut crowd = Crowd::default();
                let actor = crowd.add_actor();
                crowd.start(actor, 1, Clip::new(&file).into(), 0.0);
                prop_assert!(crowd.pose(actor, 1.0).rotations.iter().all(|it| it.is_finite()));
                crowd.stop(actor, 1, 1.5);
                prop_assert!(crowd.pose(actor, 1.6).rotations.iter().all(|it| it.is_finite()));
            }
            Ok(())
        });
    outcome.unwrap();
}
