//! What makes many actors cheap: skipping, levels of detail and merging.

use std::sync::Arc;

use lslvm_animation::*;

use crate::support::*;

const ARM: &str = "mShoulderLeft";

/// Its angle is its time, in tenths of a second.
fn clock() -> Arc<Clip> {
    clip(&[ARM], &Vec::from_iter((0..=100_u8).map(f32::from)), 3, looping(10.0))
}

fn actor(crowd: &mut Crowd, speed: f64, merging: Merging) -> ActorId {
    let actor = crowd.add_actor();
    crowd.set_speed(actor, speed, 0.0);
    crowd.set_merging(actor, merging, 0.0);
    actor
}

#[test]
fn what_is_hidden_is_not_sampled_and_the_poses_are_the_same() {
    let [skipping, thorough] = [false, true].map(|samples_all| {
        let mut crowd = Crowd::default();
        if samples_all {
            crowd.sample_hidden_tracks();
        }
        let (actor, names) = (crowd.add_actor(), ["stand", "walk", "run"]);
        (0..).zip(names).for_each(|(key, name)| {
            crowd.start(actor, key, BuiltIn::named(name).unwrap().clip().clone(), 0.0)
        });
        assert_eq!(crowd.sampled_tracks(), 0);
        let poses: Vec<_> =
            (0..100).map(|frame| crowd.pose(actor, f64::from(frame) / 10.0).clone()).collect();
        (poses, crowd.sampled_tracks())
    });
    assert!(skipping.0 == thorough.0);
    assert!(skipping.1 * 29 < thorough.1 * 10, "{} and {}", skipping.1, thorough.1);
}

#[test]
fn a_bone_above_the_level_freezes_and_follows_its_parent() {
    let (mut crowd, finger) = (Crowd::default(), "mHandIndex1Left");
    let actor = crowd.add_actor();
    crowd.start(actor, 1, clip(&[ARM, finger], &[0.0, 10.0], 3, looping(10.0)), 0.0);
    crowd.set_lod(actor, Lod::new(2).unwrap(), 2.0);
    let sampled = crowd.sampled_tracks();
    assert_near(
        degrees(crowd.pose(actor, 5.0).in_model_space()[bone(finger).index()].rotation),
        5.0 + 2.0,
        0.02,
    );
    assert_eq!(crowd.sampled_tracks(), sampled + 1);
    crowd.set_lod(actor, Lod::new(3).unwrap(), 6.0);
    assert_near(angle(&mut crowd, actor, finger, 6.0), 6.0, 0.02);
}

#[test]
fn a_start_joins_an_evaluator_that_is_near_enough_its_beginning() {
    for (later, evaluators, first_angle) in [(0.1, 1, 1.0), (0.3, 2, 0.0)] {
        let (mut crowd, clip) = (Crowd::default(), clock());
        let [early, late] = [(); 2].map(|()| {
            actor(&mut crowd, 1.0, Merging { max_start_time: 0.2, ..Merging::default() })
        });
        crowd.start(early, 1, clip.clone(), 0.0);
        crowd.start(late, 1, clip.clone(), later);
        assert_eq!(crowd.evaluators_of(&clip, later), evaluators);
        assert_near(angle(&mut crowd, late, ARM, later), first_angle, 0.02);
    }
}

#[test]
fn by_default_only_equal_starts_at_equal_speeds_share_and_no_bit_changes() {
    let (mut crowd, clip) = (Crowd::default(), clock());
    let plans = [(1.0, 0.0), (1.0, 0.0), (1.1, 0.0), (1.0, 0.01)];
    let actors = plans.map(|(speed, _)| actor(&mut crowd, speed, Merging::default()));
    actors
        .iter()
        .zip(plans)
        .for_each(|(&actor, (_, start))| crowd.start(actor, 1, clip.clone(), start));
    for now in [0.015, 0.5, 13.7] {
        for (&member, (speed, start)) in actors.iter().zip(plans) {
            let mut alone = Crowd::default();
            let only = actor(&mut alone, speed, Merging::default());
            alone.start(only, 1, clip.clone(), start);
            assert!(
                crowd.pose(member, now) == alone.pose(only, now),
                "{speed} from {start} at {now}"
            );
        }
    }
    assert_eq!(crowd.evaluators_of(&clip, 13.7), 3);
}

#[test]
fn different_speeds_split_at_full_fidelity_and_are_steered_together_below_it() {
    for (clock_fidelity, evaluators) in [(1.0, [1, 2, 2]), (0.9, [1, 1, 1])] {
        let (mut crowd, clip) = (Crowd::default(), clock());
        let merging = Merging { max_start_time: 0.0, max_drift: 0.2, clock_fidelity };
        let actors = [1.0, 1.1].map(|speed| actor(&mut crowd, speed, merging));
        actors.iter().for_each(|&actor| crowd.start(actor, 1, clip.clone(), 0.0));
        // Both are sampled midway between their clocks.
        actors
            .iter()
            .for_each(|&actor| assert_near(angle(&mut crowd, actor, ARM, 1.0), 10.5, 0.02));
        assert_eq!([2.0, 2.03, 100.0].map(|now| crowd.evaluators_of(&clip, now)), evaluators);
    }
}

#[test]
fn fifty_who_start_within_a_fifth_of_a_second_need_one_evaluation() {
    let (mut crowd, clip) = (Crowd::default(), clock());
    let actors = [(); 50]
        .map(|()| actor(&mut crowd, 1.0, Merging { max_start_time: 0.2, ..Merging::default() }));
    (0..).zip(actors).for_each(|(index, actor)| {
        crowd.start(actor, 1, clip.clone(), f64::from(index) * 0.2 / 49.0)
    });
    for tick in 45..90 {
        actors.iter().for_each(|&actor| _ = crowd.pose(actor, f64::from(tick) / 45.0));
    }
    assert_eq!(crowd.sampled_tracks(), 45);
}

#[test]
fn a_stopped_loop_goes_its_own_way() {
    let mut crowd = Crowd::default();
    let clip = clip(&[ARM], &[0.0, 10.0], 3, Timing { loop_out: 1.0, ..looping(10.0) });
    let actors = [(); 2].map(|()| crowd.add_actor());
    actors.iter().for_each(|&actor| crowd.start(actor, 1, clip.clone(), 0.0));
    crowd.stop(actors[0], 1, 0.5);
    assert_eq!(
        actors.map(|actor| (angle(&mut crowd, actor, ARM, 5.5) * 10.0).round()),
        [55.0, 5.0]
    );
}
