//! A film's memory follows what moves in it.

use glam::Quat;
use lslvm_animation::{Crowd, Pose};
use lslvm_pictures::{Figure, Film};

/// The most memory that a film of three figures takes, where each turns so many bones all the time.
fn film_bytes(frames: u64, moving_bones: usize) -> u64 {
    let mut crowd = Crowd::default();
    let actors = [(); 3].map(|()| crowd.add_actor());
    let figure = |frame: u64, actor| {
        let mut pose = Pose::default();
        pose.rotations.fill(Quat::from_rotation_x(1.0));
        pose.rotations[..moving_bones].fill(Quat::from_rotation_y(frame as f32));
        let (name, playing) = ("ann".into(), vec!["stand".into()]);
        Figure { actor, name, pose, playing, ..Figure::default() }
    };
    let record = || {
        let mut film = Film::new(10);
        (0..frames).for_each(|frame| film.push(actors.map(|actor| figure(frame, actor))));
        assert_eq!(film.duration(), frames as f64 / 10.0);
    };
    allocation_counter::measure(record).bytes_max
}

#[test]
fn a_longer_film_of_what_is_still_takes_no_more() {
    assert_eq!(film_bytes(100, 0), film_bytes(1000, 0));
}

#[test]
fn each_change_of_a_bone_takes_a_few_bytes() {
    for bones in [1, 10] {
        let changes = 900 * 3 * bones as u64;
        let bytes_each = (film_bytes(1000, bones) - film_bytes(100, bones)) / changes;
        assert!((16..48).contains(&bytes_each), "{bytes_each} bytes");
    }
}
