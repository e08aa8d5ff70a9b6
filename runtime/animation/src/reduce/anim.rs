//! Reducing a file that has been uploaded already. Its keys are played back into frames, a reducer
//! chooses among those, and all else in the file stays as it was.

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::keys::{Key, STEPS};
use crate::motion::{NATIVE_RIG, Track};
use crate::{AnimFile, Bone, Clip, JointKeys, Pose, SourceMotion};

/// Frames a second, for keys that fall on the frames of no lower rate.
const HIGHEST_RATE: f32 = 120.0;

/// How far a key may be from its frame, in steps of a key's time. Exporters round down, some twice.
const TIME_SLACK: f32 = 2.0;

impl SourceMotion {
    /// Has a track for each of the file's joints, in order.
    pub fn of_anim(file: AnimFile) -> Self {
        let (clip, intervals, duration) =
            (Clip::new(&file), intervals(&file), file.timing.duration);
        let bones: Vec<_> = file.joints.iter().map(|joint| Bone::named(&joint.name)).collect();
        let track = |(joint, &bone): (&JointKeys, &Option<Bone>)| Track {
            name: joint.name.clone(),
            bone,
            depth: bone.map_or(0, |bone| depth(bone, &bones)),
            // A joint that does not move still holds off clips of lower priority.
            is_forced: true,
            rotations: vec![Quat::IDENTITY],
            positions: Vec::from_iter((!joint.positions.is_empty()).then_some(Vec3::ZERO)),
        };
        let mut tracks: Vec<_> = file.joints.iter().zip(&bones).map(track).collect();
        let mut pose = Pose::default();
        for frame in 0..=intervals {
            clip.sample(frame as f32 / intervals as f32 * duration, &mut pose);
            for track in &mut tracks {
                let index = track.bone.map(Bone::index);
                track.push_rotation(index.map_or(Quat::IDENTITY, |index| pose.rotations[index]));
                if !track.positions.is_empty() {
                    track.positions.push(index.map_or(Vec3::ZERO, |index| pose.positions[index]));
                }
            }
        }
        Self {
            rig: NATIVE_RIG,
            frame_time: duration / intervals as f32,
            unknown_joints: Vec::new(),
            tracks,
            original: Some(Arc::new(file)),
        }
    }
}

/// The original, with the reduced keys wherever those are fewer. What is no bone keeps its keys,
/// since its error cannot be measured.
pub(crate) fn with_fewer_keys(original: &AnimFile, reduced: Vec<JointKeys>) -> AnimFile {
    let mut file = original.clone();
    for (joint, reduced) in file.joints.iter_mut().zip(reduced) {
        let is_bone = Bone::named(&joint.name).is_some();
        for (keys, fewer) in
            [(&mut joint.rotations, reduced.rotations), (&mut joint.positions, reduced.positions)]
        {
            if is_bone && fewer.len() < keys.len() {
                *keys = fewer;
            }
        }
    }
    file
}

/// The fewest equal parts of the duration that have every key at the end of one.
fn intervals(file: &AnimFile) -> usize {
    let keys = file.joints.iter().flat_map(|joint| joint.rotations.iter().chain(&joint.positions));
    let times: BTreeSet<_> = keys.map(|key: &Key| key.time).collect();
    let fits = |&count: &usize| {
        let length = STEPS / count as f32;
        let mut times = times.iter().map(|&time| f32::from(time));
        times.all(|time| (time - (time / length).round() * length).abs() <= TIME_SLACK)
    };
    let most = ((file.timing.duration * HIGHEST_RATE).round() as usize).max(1);
    (1..most).find(fits).unwrap_or(most)
}

/// How many levels of the file's bones are below this one.
fn depth(bone: Bone, bones: &[Option<Bone>]) -> usize {
    let levels_up = |&from: &Bone| {
        successors(Some(from), |link| link.parent())
            .filter(|&link| bones.contains(&Some(link)))
            .position(|link| link == bone)
    };
    bones.iter().flatten().filter_map(levels_up).max().unwrap_or(0)
}
