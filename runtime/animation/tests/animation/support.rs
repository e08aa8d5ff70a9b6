//! Small files and clips, in which joints turn about the avatar's X axis.

use std::sync::Arc;

use glam::Quat;
use lslvm_animation::*;

pub const HEADER: &str = "HIERARCHY
ROOT hip
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT lShldr
  {
    OFFSET 3 20 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 10 0 0
    }
  }
}
MOTION
";

/// `lShldr` takes these angles, about the file's axis `column` of Z, X and Y, after a frame of zeros.
pub fn bvh_text(degrees: &[f32], rate: f32, column: usize) -> String {
    let row = |&angle: &f32| {
        let [z, x, y] = [0, 1, 2].map(|it| if it == column { angle } else { 0.0 });
        format!("0 0 0 0 0 0 {z} {x} {y}\n")
    };
    let rows: String = [0.0].iter().chain(degrees).map(row).collect();
    format!("{HEADER}Frames: {}\nFrame Time: {}\n{rows}", degrees.len() + 1, 1.0 / rate)
}

pub fn bvh(text: &str) -> Result<Bvh, Error> {
    Bvh::read(text.as_bytes(), &|_| {})
}

pub fn motion(text: &str) -> SourceMotion {
    SourceMotion::new(&bvh(text).unwrap(), Reading::default()).unwrap()
}

pub fn upload(motion: &SourceMotion, reducer: Reducer) -> Result<AnimFile, Error> {
    Ok(Upload::new(motion, reducer, Choices::default(), &|_| {})?.file)
}

pub fn bone(name: &str) -> Bone {
    Bone::named(name).unwrap()
}

/// Each bone goes through the same evenly spaced angles.
pub fn clip(bones: &[&str], degrees: &[f32], priority: i32, timing: Timing) -> Arc<Clip> {
    let key = |(index, angle): (usize, &f32)| Key {
        time: (index * 65_535 / (degrees.len() - 1).max(1)) as u16,
        value: [(angle / 2.0).to_radians().sin(), 0.0, 0.0]
            .map(|part| ((part + 1.0) * 32_767.5).round() as u16),
    };
    let rotations: Vec<_> = degrees.iter().enumerate().map(key).collect();
    let joint = |&name: &&str| JointKeys {
        name: name.into(),
        priority,
        rotations: rotations.clone(),
        positions: Vec::new(),
    };
    Arc::new(Clip::new(&AnimFile::of(timing, bones.iter().map(joint).collect())))
}

/// With no eases.
pub fn looping(duration: f32) -> Timing {
    Timing { duration, loops: true, loop_out: duration, ..Timing::default() }
}

pub fn degrees(rotation: Quat) -> f32 {
    2.0 * rotation.x.atan2(rotation.w).to_degrees()
}

pub fn angle(crowd: &mut Crowd, actor: ActorId, name: &str, now: f64) -> f32 {
    degrees(crowd.pose(actor, now).local(bone(name)).rotation)
}

#[track_caller]
pub fn assert_near(actual: f32, wanted: f32, tolerance: f32) {
    assert!((actual - wanted).abs() <= tolerance, "{actual} is not {wanted}");
}
