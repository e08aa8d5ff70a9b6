//! The gaze and the aim, of an avatar whose clips hold it straight.

use glam::{EulerRot, Quat, Vec3};
use lslvm_animation::*;

use crate::support::*;

const HEAD: Vec3 = Vec3::new(-0.025, 0.0, 1.683);
const TURNED: [&str; 5] = ["mTorso", "mNeck", "mHead", "mEyeLeft", "mEyeRight"];

/// So many degrees to the left, and level with the head.
fn towards(degrees: f32, metres: f32) -> Vec3 {
    HEAD + Quat::from_rotation_z(degrees.to_radians()) * Vec3::X * metres
}

fn looking_at(point: Vec3) -> (Crowd, ActorId) {
    let mut crowd = Crowd::default();
    let actor = crowd.add_actor();
    crowd.mark_as_avatar(actor);
    crowd.start(actor, 0, clip(&TURNED, &[0.0], 0, looping(1.0)), 0.0);
    crowd.start_gaze(actor, 7, 0.0);
    crowd.set_surroundings(
        actor,
        Surroundings { look_at: Some(point), ..Surroundings::default() },
        0.0,
    );
    (crowd, actor)
}

/// Degrees to the left and downwards, from the avatar's own forward.
fn bearing((crowd, actor): &mut (Crowd, ActorId), name: &str, now: f64) -> (f32, f32) {
    let frame = crowd.pose(*actor, now).in_model_space()[bone(name).index()];
    let (yaw, pitch, _) = frame.rotation.to_euler(EulerRot::ZYX);
    (yaw.to_degrees(), pitch.to_degrees())
}

#[test]
fn the_torso_takes_a_third_of_a_turn_and_the_neck_half_of_the_rest() {
    let mut avatar = looking_at(towards(40.0, 100.0));
    for (name, wanted) in [("mTorso", 14.0), ("mNeck", 27.0), ("mHead", 40.0)] {
        assert_near(bearing(&mut avatar, name, 5.0).0, wanted, 0.2);
    }
}

#[test]
fn the_head_stops_at_72_degrees_and_the_eyes_27_further() {
    let mut avatar = looking_at(towards(150.0, 100.0));
    assert_near(bearing(&mut avatar, "mHead", 4.0).0, 72.0, 0.2);
    // They splay by 4 degrees each, and jitter together by 0.08 radians at most.
    let [left, right] = ["mEyeLeft", "mEyeRight"].map(|eye| bearing(&mut avatar, eye, 4.0).0);
    assert_near(left - right, 8.0, 0.1);
    assert_near(left.midpoint(right), 99.0, 4.7);
}

#[test]
fn what_is_very_near_turns_only_the_eyes_and_they_hold_still() {
    let mut avatar = looking_at(towards(20.0, 0.25));
    let inwards = (0.036_f32 / 0.25).atan().to_degrees() - 4.0;
    for now in [3.0, 9.0, 20.0] {
        assert_near(bearing(&mut avatar, "mHead", now).0, 0.0, 0.01);
        assert_near(bearing(&mut avatar, "mEyeLeft", now).0, 20.0 - inwards, 0.1);
        assert_near(bearing(&mut avatar, "mEyeRight", now).0, 20.0 + inwards, 0.1);
    }
}

#[test]
fn a_steep_look_is_drawn_towards_level() {
    let mut avatar = looking_at(HEAD + Vec3::Z * 100.0);
    assert_near(bearing(&mut avatar, "mHead", 5.0).1, -(0.6_f32 / 0.4).atan().to_degrees(), 0.3);
}

#[test]
fn the_torso_closes_half_of_its_gap_in_270_milliseconds() {
    let mut avatar = looking_at(towards(0.0, 100.0));
    let moved = Surroundings { look_at: Some(towards(20.0, 100.0)), ..Surroundings::default() };
    avatar.0.set_surroundings(avatar.1, moved, 2.0);
    assert_near(bearing(&mut avatar, "mTorso", 2.27).0, 3.5, 0.25);
}

#[test]
fn a_clip_of_priority_2_keeps_the_head_and_looking_away_gives_it_back() {
    let mut avatar = looking_at(towards(40.0, 100.0));
    avatar.0.start(avatar.1, 1, clip(&TURNED, &[0.0], 2, looping(1.0)), 0.0);
    assert_near(bearing(&mut avatar, "mHead", 3.0).0, 0.0, 0.01);

    let mut avatar = looking_at(towards(40.0, 100.0));
    avatar.0.stop_gaze(avatar.1, 3.0);
    assert_near(bearing(&mut avatar, "mHead", 4.1).0, 0.0, 0.01);
    assert!(!avatar.0.has_layers(avatar.1));
}

#[test]
fn aiming_twists_the_torso_unless_a_higher_priority_holds_it() {
    // The right arm points 90 degrees to the right, and so misses by 40. The twist is what the arm
    // then still misses by, which makes it half of that.
    for (priority, wanted) in [(2, 20.0), (3, 0.0)] {
        let mut avatar = looking_at(towards(-50.0, 100.0));
        let key = BuiltIn::named("aim_r_handgun").unwrap().key;
        avatar.0.start(avatar.1, key, clip(&["mTorso"], &[0.0], priority, looping(1.0)), 0.0);
        assert_near(bearing(&mut avatar, "mTorso", 5.0).0, wanted, 0.2);
    }
}
