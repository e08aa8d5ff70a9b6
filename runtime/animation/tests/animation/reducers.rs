//! Which frames an upload keeps.

use std::f32::consts::TAU;

use glam::Vec3;
use lslvm_animation::*;

use crate::support::*;

/// For a leaf joint that turns about the file's X axis; empty if it is left out.
fn kept(degrees: &[f32], reducer: Reducer) -> Vec<usize> {
    let Ok(file) = upload(&motion(&bvh_text(degrees, 30.0, 1)), reducer) else { return Vec::new() };
    let frame = |key: &Key| (key.seconds(file.timing.duration) * 30.0).round() as usize + 1;
    file.joints[0].rotations.iter().map(frame).collect()
}

fn sine(rate: u16, column: usize) -> SourceMotion {
    let degrees: Vec<_> =
        (0..=2 * rate).map(|it| 30.0 * (f32::from(it) / f32::from(2 * rate) * TAU).sin()).collect();
    motion(&bvh_text(&degrees, rate.into(), column))
}

#[test]
fn the_viewer_keeps_the_frames_that_its_rules_give() {
    let thirty = |angle: &dyn Fn(u8) -> f32| (0..30).map(angle).collect::<Vec<_>>();
    let alternating = |other| thirty(&|frame| if frame % 2 == 0 { 10.0 } else { other });
    assert_eq!(kept(&[10.0, 55.0, 100.0], Reducer::Viewer), [1, 3]);
    assert_eq!(kept(&thirty(&|frame| 10.0 + f32::from(frame)), Reducer::Viewer), [1, 29, 30]);
    assert_eq!(kept(&[10.0; 30], Reducer::Viewer), [1, 29, 30]);
    assert_eq!(kept(&alternating(10.6), Reducer::Viewer), Vec::from_iter(1..=30));
    assert_eq!(kept(&alternating(10.5), Reducer::Viewer), [1, 3, 29, 30]);
    assert_eq!(kept(&[0.0, 90.0], Reducer::Viewer), []);
}

#[test]
fn the_viewer_loses_more_of_a_sine_at_a_higher_rate() {
    for (rate, keys, worst) in [(10, 17, 0.5), (30, 13, 1.3), (60, 8, 3.1), (120, 6, 9.1)] {
        let motion = sine(rate, 1);
        let file = upload(&motion, Reducer::Viewer).unwrap();
        assert_eq!(file.key_counts(), (keys, 0), "at {rate}");
        // The specification gives the errors only roughly.
        assert_near(motion.deviation_of(&Clip::new(&file)).degrees, worst, worst * 0.12);
    }
}

#[test]
fn resampling_gives_what_exporting_at_that_rate_would() {
    let [resampled, exported] =
        [sine(120, 1).resampled(10.0), sine(10, 1)].map(|it| upload(&it, Reducer::Viewer).unwrap());
    assert_eq!(resampled.key_counts(), exported.key_counts());
    assert_near(resampled.timing.duration, 2.0, 1e-4);
}

#[test]
fn a_step_is_counted_from_the_last_frame_kept() {
    assert_eq!(
        kept(&[1.0, 3.0, 5.0, 7.0, 9.0, 10.0, 11.0], Reducer::Step { degrees: 3.5 }),
        [1, 3, 5, 7]
    );
}

#[test]
fn bounded_holds_its_tolerance_and_never_grows_with_it() {
    let (motion, mut last_size) = (sine(120, 0), usize::MAX);
    for millimetres in (0..40).map(|step| 0.1 * 1.2_f32.powi(step)) {
        let file = upload(&motion, Reducer::Bounded { millimetres }).unwrap();
        assert!(file.to_bytes().len() <= last_size);
        last_size = file.to_bytes().len();
        let (clip, mut played, mut source) = (Clip::new(&file), Pose::default(), Pose::default());
        for frame in 0..=240_u8 {
            let seconds = f32::from(frame) / 120.0;
            clip.sample(seconds, &mut played);
            source.rotations[bone("lShldr").index()] =
                glam::Quat::from_rotation_x((30.0 * (seconds / 2.0 * TAU).sin()).to_radians());
            for (a, b) in played.in_model_space().into_iter().zip(source.in_model_space()) {
                let gap = |axis: Vec3| {
                    (a.position + a.rotation * axis * 0.03)
                        .distance(b.position + b.rotation * axis * 0.03)
                };
                assert!(
                    Vec3::AXES.into_iter().all(|axis| gap(axis) * 1000.0 <= millimetres + 0.002)
                );
            }
        }
    }
    assert!(last_size < 150, "{last_size}");
}

#[test]
fn a_tolerance_below_the_formats_rounding_is_refused() {
    let refusal = upload(&sine(30, 0), Reducer::Bounded { millimetres: 0.001 }).unwrap_err();
    assert!(refusal.cause.starts_with("0.001 mm cannot be met"), "{refusal}");
}
