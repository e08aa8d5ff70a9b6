//! Loops, eases, priorities and blending, on one actor.

use std::sync::Arc;

use lslvm_animation::*;

use crate::support::*;

const ARM: &str = "mShoulderLeft";

/// An actor whose arm is held at zero, below everything else.
fn held() -> (Crowd, ActorId) {
    let mut crowd = Crowd::default();
    let actor = crowd.add_actor();
    crowd.start(actor, 0, clip(&[ARM], &[0.0], 0, looping(1.0)), 0.0);
    (crowd, actor)
}

/// Its angle is its time, in tenths of a second. So small a turn is as good as linear.
fn clock(timing: Timing) -> Arc<Clip> {
    clip(&[ARM], &Vec::from_iter((0..=(timing.duration * 10.0) as u8).map(f32::from)), 3, timing)
}

/// Its angle is its weight, in tenths.
fn scale(timing: Timing) -> Arc<Clip> {
    clip(&[ARM], &[10.0], 3, timing)
}

#[track_caller]
fn expect(crowd: &mut Crowd, actor: ActorId, readings: &[(f64, f32)]) {
    for &(now, wanted) in readings {
        let actual = angle(crowd, actor, ARM, now);
        assert!((actual - wanted).abs() < 0.02, "at {now} s: {actual}, not {wanted}");
    }
}

#[test]
fn rotations_are_interpolated_linearly_and_normalised() {
    let (mut crowd, actor) = held();
    crowd.start(actor, 1, clip(&[ARM], &[0.0, 90.0], 3, looping(1.0)), 0.0);
    // A quarter of the way along the chord is 0.9 degrees short of a quarter of the arc.
    expect(&mut crowd, actor, &[(0.25, 21.6), (0.5, 45.0)]);
    crowd.start(actor, 2, clip(&[ARM], &[170.0, -170.0], 4, looping(1.0)), 1.0);
    assert_near(angle(&mut crowd, actor, ARM, 1.25), 175.0, 0.1);
}

#[test]
fn a_loop_wraps_between_its_points_and_plays_out_when_stopped() {
    let (mut crowd, actor) = held();
    crowd.start(
        actor,
        1,
        clock(Timing { loop_in: 1.0, loop_out: 2.0, ease_out: 0.5, ..looping(4.0) }),
        0.0,
    );
    expect(&mut crowd, actor, &[(0.5, 5.0), (2.0, 20.0), (2.25, 12.5), (7.5, 15.0)]);
    crowd.stop(actor, 1, 7.5);
    // Easing out starts at 7.5 - 0.5 + 4 - 1 - 0.5.
    expect(&mut crowd, actor, &[(8.5, 25.0), (9.5, 35.0), (9.75, 18.75), (10.0, 0.0)]);
}

#[test]
fn a_loop_of_no_length_holds() {
    let (mut crowd, actor) = held();
    crowd.start(actor, 1, clock(Timing { loop_in: 1.0, loop_out: 1.0, ..looping(2.0) }), 0.0);
    expect(&mut crowd, actor, &[(0.5, 5.0), (30.0, 10.0)]);
}

#[test]
fn eases_are_smooth_and_a_one_shot_stops_itself() {
    let (mut crowd, actor) = held();
    crowd.start(
        actor,
        1,
        scale(Timing { duration: 4.0, ease_in: 1.0, ease_out: 2.0, ..Timing::default() }),
        0.0,
    );
    expect(&mut crowd, actor, &[(0.25, 1.5625), (0.5, 5.0), (2.0, 10.0), (3.0, 5.0), (4.0, 0.0)]);
    // One that is still easing in then goes on to its duration.
    crowd.start(
        actor,
        2,
        scale(Timing { duration: 2.0, ease_in: 2.0, ease_out: 2.0, ..Timing::default() }),
        10.0,
    );
    expect(&mut crowd, actor, &[(12.0, 10.0), (13.0, 5.0)]);
}

#[test]
fn easing_out_starts_from_the_weight_reached() {
    let (mut crowd, actor) = held();
    crowd.start(actor, 1, scale(Timing { ease_in: 1.0, ease_out: 1.0, ..looping(5.0) }), 0.0);
    crowd.stop(actor, 1, 0.5);
    expect(&mut crowd, actor, &[(0.5, 5.0), (1.0, 2.5), (1.5, 0.0)]);
}

#[test]
fn starting_twice_rewinds_only_during_an_ease() {
    let (mut crowd, actor) = held();
    let clip = clock(Timing { ease_in: 0.5, ease_out: 0.1, ..looping(4.0) });
    crowd.start(actor, 1, clip.clone(), 0.0);
    crowd.start(actor, 1, clip.clone(), 0.25);
    expect(&mut crowd, actor, &[(1.25, 10.0)]);
    crowd.start(actor, 1, clip, 1.25);
    expect(&mut crowd, actor, &[(2.25, 20.0)]);
}

#[test]
fn a_loop_that_is_restarted_while_easing_in_plays_its_old_copy_out() {
    let (mut crowd, actor) = held();
    let clip = scale(Timing { loop_out: 1.0, ease_in: 1.0, ease_out: 0.1, ..looping(4.0) });
    crowd.start(actor, 1, clip.clone(), 0.0);
    crowd.start(actor, 1, clip, 0.5);
    // The new copy weighs only a half by now, and the old one, which stops at 3.9 s, makes up the rest.
    expect(&mut crowd, actor, &[(1.0, 10.0)]);
}

#[test]
fn each_joint_goes_to_the_highest_priority_then_the_newest_then_the_greatest_key() {
    let (mut crowd, actor) = held();
    let mut start = |key, bones: &[&str], degrees, priority, now| {
        crowd.start(actor, key, clip(bones, &[degrees], priority, looping(1.0)), now)
    };
    start(9, &[ARM], 10.0, 4, 1.0);
    start(8, &[ARM, "mHead", "mNeck"], 20.0, 3, 1.0);
    start(7, &["mHead", "mNeck"], 30.0, 3, 2.0);
    start(6, &["mHead"], 40.0, 3, 2.0);
    let angles = [ARM, "mHead", "mNeck"].map(|name| angle(&mut crowd, actor, name, 3.0).round());
    assert_eq!(angles, [10.0, 30.0, 30.0]);
}

#[test]
fn only_the_first_six_count() {
    let (mut crowd, actor) = held();
    (1..=6).for_each(|key| {
        crowd.start(actor, key, scale(Timing { ease_in: 10.0, ..looping(1.0) }), 0.0)
    });
    expect(&mut crowd, actor, &[(1.0, 10.0)]);
    crowd.stop(actor, 6, 1.0);
    // Five weights of s(0.1) = 0.028.
    expect(&mut crowd, actor, &[(1.0, 1.4)]);
}

#[test]
fn a_lone_clip_shows_in_full_and_leaves_its_last_value_whenever_the_pose_is_asked_for() {
    for asked in [&[(0.1, 1.0), (1.9, 19.0), (9.0, 20.0)][..], &[(9.0, 20.0)]] {
        let mut crowd = Crowd::default();
        let actor = crowd.add_actor();
        crowd.start(
            actor,
            1,
            clock(Timing { duration: 2.0, ease_in: 0.5, ease_out: 0.5, ..Timing::default() }),
            0.0,
        );
        expect(&mut crowd, actor, asked);
    }
}

#[test]
fn slow_motion_slows_the_eases_too() {
    let (mut crowd, actor) = held();
    crowd.set_speed(actor, 0.2, 0.0);
    crowd.start(actor, 1, clock(Timing { ease_in: 1.0, ..looping(4.0) }), 0.0);
    expect(&mut crowd, actor, &[(2.5, 2.5), (5.0, 10.0)]);
    crowd.set_speed(actor, 2.0, 5.0);
    expect(&mut crowd, actor, &[(6.0, 30.0)]);
}
