//! A file's motion on Second Life's skeleton, with every frame still there.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::bvh::{Channel, Joint};
use crate::extra_joints::{attachment_point, volume_bone};
use crate::keys::FARTHEST;
use crate::pose::angle_between;
use crate::{
    AnimFile, Bone, Bvh, Clip, Error, Frame, Place, Pose, Stance, anim_file, reduce, retarget,
};

pub(crate) const INCH: f32 = 0.025_400_05;

pub(crate) const NATIVE_RIG: &str = "Second Life";

/// A key's time has 16 bits, so more frames could not be told apart.
const MAX_FRAMES: usize = 1 << 16;

/// A deviation is measured at points this many metres from each joint.
pub(crate) const SKIN: f32 = 0.03;

/// How to take a file. What is left out is the viewer's rule, or for a foreign rig is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// Metres in one of the file's units.
    pub scale: Option<f32>,
    pub up: Option<UpAxis>,
    /// Whether frame 0 is only for reference, and is not played.
    pub reference_frame: Option<bool>,
    pub stance: Stance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpAxis {
    /// Y is up, and Z is forward.
    Y,
    /// Z is up, and Y is backward.
    Z,
}

#[derive(Clone)]
pub struct SourceMotion {
    /// "Second Life", or the name of the foreign rig.
    pub rig: &'static str,
    pub frame_time: f32,
    /// The file's joints that stand for nothing on the skeleton.
    pub unknown_joints: Vec<String>,
    pub(crate) tracks: Vec<Track>,
    /// The `.anim` that it was played back from, if it was.
    pub(crate) original: Option<Arc<AnimFile>>,
}

/// One joint, relative to its parent. Frame 0 is the reference, and frame 1 the first to play.
#[derive(Clone)]
pub(crate) struct Track {
    pub name: String,
    pub bone: Option<Bone>,
    /// Levels of joints below it in the file.
    pub depth: usize,
    /// Whether it is to be uploaded even if it does not move.
    pub is_forced: bool,
    pub rotations: Vec<Quat>,
    /// Empty if it has none.
    pub positions: Vec<Vec3>,
}

/// The most that a clip differs from its source at any of the source's frames.
#[derive(Clone, Copy, Debug)]
pub struct Deviation {
    /// The largest error in a joint's rotation relative to its parent.
    pub degrees: f32,
    /// The largest error in the position of a point 3 cm from a joint, in model space.
    pub millimetres: f32,
    /// Where and when the degrees are most.
    pub joint: Bone,
    pub seconds: f32,
}

impl Track {
    /// Of a rotation's two signs this takes the one nearer the frame before, as reducers expect.
    pub fn push_rotation(&mut self, rotation: Quat) {
        let is_flipped = self.rotations.last().is_some_and(|last| last.dot(rotation) < 0.0);
        self.rotations.push(if is_flipped { -rotation } else { rotation });
    }
}

impl SourceMotion {
    pub fn new(bvh: &Bvh, reading: Reading) -> Result<Self, Error> {
        if bvh.frames > MAX_FRAMES {
            return Err(Place::Whole.error(format_args!(
                "it has {} frames, and {MAX_FRAMES} is the most",
                bvh.frames
            )));
        }
        let is_native = Bone::named(&bvh.joints[0].name) == Some(Bone::PELVIS);
        let mut motion =
            if is_native { Self::native(bvh, reading)? } else { retarget::motion(bvh, reading)? };
        motion.take_stance(reading.stance);
        for position in motion.tracks.iter_mut().flat_map(|track| &mut track.positions) {
            *position = position.clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST));
        }
        // A frame's time is written with few digits, so a minute of them can come to a hair more.
        if motion.frame_time * motion.intervals() as f32 > anim_file::MAX_DURATION * 1.0001 {
            let seconds = motion.frame_time * motion.intervals() as f32;
            return Err(Place::Whole
                .error(format_args!("it lasts {seconds:.2} s, and an upload lasts 60 s at most")));
        }
        Ok(motion)
    }

    /// How many of the file's joints have a place on the skeleton.
    pub fn joints(&self) -> usize {
        self.tracks.len()
    }

    /// How many frames play. The reference frame is not one of them.
    pub fn frames(&self) -> usize {
        self.tracks[0].rotations.len() - 1
    }

    pub fn duration(&self) -> f32 {
        (self.frame_time * self.intervals() as f32).min(anim_file::MAX_DURATION)
    }

    /// The same motion for as long, at about this many frames a second.
    pub fn resampled(&self, rate: f32) -> Self {
        if self.frames() == 1 {
            return self.clone();
        }
        let intervals = ((self.duration() * rate).round() as usize).clamp(1, MAX_FRAMES - 2);
        let resample = |track: &Track| Track {
            rotations: resample(&track.rotations, intervals, Quat::slerp),
            positions: resample(&track.positions, intervals, Vec3::lerp),
            name: track.name.clone(),
            ..*track
        };
        let (tracks, frame_time) =
            (self.tracks.iter().map(resample).collect(), self.duration() / intervals as f32);
        let (unknown_joints, original) = (self.unknown_joints.clone(), self.original.clone());
        Self { rig: self.rig, frame_time, unknown_joints, tracks, original }
    }

    /// A joint that the clip leaves out is taken to be at rest.
    pub fn deviation_of(&self, clip: &Clip) -> Deviation {
        let worse = |a: Deviation, b: Deviation| Deviation {
            millimetres: a.millimetres.max(b.millimetres),
            ..if b.degrees > a.degrees { b } else { a }
        };
        self.deviations(clip).reduce(worse).expect("there is a frame")
    }

    /// How far `clip` is from this motion, at each frame.
    pub(crate) fn deviations(&self, clip: &Clip) -> impl Iterator<Item = Deviation> {
        let (mut source, mut played) = (Pose::default(), Pose::default());
        (1..=self.frames()).map(move |frame| {
            let seconds = self.share_of_time(frame) * self.duration();
            clip.sample(seconds, &mut played);
            self.set_pose(frame, &mut source);
            let mut worst = (0.0, Bone::PELVIS);
            for (track, bone) in self.tracks.iter().filter_map(|track| Some((track, track.bone?))) {
                let degrees = angle_between(track.rotations[frame], played.rotations[bone.index()])
                    .to_degrees();
                worst = if degrees > worst.0 { (degrees, bone) } else { worst };
            }
            let metres = farthest_apart(&source, &played);
            Deviation { degrees: worst.0, millimetres: metres * 1000.0, joint: worst.1, seconds }
        })
    }

    /// Sets the bones that have a track.
    pub(crate) fn set_pose(&self, frame: usize, pose: &mut Pose) {
        for (track, bone) in self.tracks.iter().filter_map(|track| Some((track, track.bone?))) {
            pose.rotations[bone.index()] = track.rotations[frame];
            if let Some(&position) = track.positions.get(frame) {
                pose.positions[bone.index()] = position;
            }
        }
    }

    pub(crate) fn share_of_time(&self, frame: usize) -> f32 {
        (frame - 1) as f32 / self.intervals() as f32
    }

    fn intervals(&self) -> usize {
        (self.frames() - 1).max(1)
    }

    /// Reads a file that has Second Life's joint names, as the viewer does.
    fn native(bvh: &Bvh, reading: Reading) -> Result<Self, Error> {
        let (mut tracks, mut unknown_joints) = (Vec::new(), Vec::new());
        for (joint, depth) in bvh.joints.iter().zip(bvh.depths()) {
            let track = native_track(bvh, joint, depth, reading);
            if track.bone.is_some()
                || volume_bone(&joint.name).is_some()
                || attachment_point(&joint.name).is_some()
            {
                tracks.push(track);
            } else if reduce::moves(&track) {
                let cause = format!(
                    "`{}` moves, and is no joint of Second Life's skeleton",
                    joint.name.escape_debug()
                );
                return Err(Place::Line(joint.line).error(cause));
            } else {
                unknown_joints.push(joint.name.clone());
            }
        }
        let frame_time = bvh.frame_time;
        Ok(Self { rig: NATIVE_RIG, frame_time, unknown_joints, tracks, original: None })
    }
}

/// The most metres between a point near a joint in one pose, and the same point in the other.
pub(crate) fn farthest_apart(one: &Pose, other: &Pose) -> f32 {
    // No point on a sphere is moved farther by a turn than the chord of that turn.
    let gap = |(a, b): (Frame, Frame)| {
        a.position.distance(b.position)
            + 2.0 * SKIN * (a.rotation.conjugate() * b.rotation).xyz().length()
    };
    one.in_model_space().into_iter().zip(other.in_model_space()).map(gap).fold(0.0, f32::max)
}

fn native_track(bvh: &Bvh, joint: &Joint, depth: usize, reading: Reading) -> Track {
    let (bone, has_position) = (Bone::named(&joint.name), joint.channels.len() == 6);
    // Six numbers are a position and then a rotation, whatever the labels say.
    let turns = joint.channels.iter().copied().filter(|it| matches!(it, Channel::Rotation(_)));
    let channels: Vec<_> = if has_position {
        (0..3).map(Channel::Position).chain(turns).collect()
    } else {
        joint.channels.clone()
    };
    let mut frames: Vec<_> =
        (0..bvh.frames).map(|frame| bvh.local(joint, channels.iter().copied(), frame)).collect();
    if reading.reference_frame == Some(false) {
        frames.insert(0, Frame { rotation: Quat::IDENTITY, ..frames[0] });
    }
    let is_lone_frame = frames.len() == 1;
    frames.extend(frames.first().copied().filter(|_| is_lone_frame));
    if bone == Some(Bone::PELVIS) {
        let (undo, start) = (frames[0].rotation.conjugate(), frames[0].position);
        for frame in &mut frames {
            *frame = Frame {
                position: undo * (frame.position - start),
                rotation: undo * frame.rotation,
            };
        }
    }
    let point = attachment_point(&joint.name).filter(|_| bone.is_none());
    // The viewer turns the axes only of joints that it knows by an alias.
    let is_turned = bone.is_some() || point.is_some_and(|point| point != joint.name);
    let turn = |it: Vec3| match (is_turned, reading.up.unwrap_or(UpAxis::Y)) {
        (false, _) => it,
        (true, UpAxis::Y) => Vec3::new(it.z, it.x, it.y),
        (true, UpAxis::Z) => Vec3::new(-it.y, it.x, it.z),
    };
    let positions = frames
        .iter()
        .filter(|_| has_position)
        .map(|it| turn(it.position) * reading.scale.unwrap_or(INCH));
    Track {
        name: bone.map(Bone::name).or(point).unwrap_or(&joint.name).into(),
        bone,
        depth,
        is_forced: is_lone_frame,
        rotations: frames
            .iter()
            .map(|it| Quat::from_vec4(turn(it.rotation.xyz()).extend(it.rotation.w)))
            .collect(),
        positions: positions.collect(),
    }
}

fn resample<T: Copy>(values: &[T], intervals: usize, between: fn(T, T, f32) -> T) -> Vec<T> {
    let Some((&reference, played)) = values.split_first() else { return Vec::new() };
    let at = |step: usize| {
        let place = step as f64 / intervals as f64 * (played.len() - 1) as f64;
        let before = (place as usize).min(played.len() - 2);
        between(played[before], played[before + 1], (place - before as f64) as f32)
    };
    [reference].into_iter().chain((0..=intervals).map(at)).collect()
}
