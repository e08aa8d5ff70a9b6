//! Mixes the clips that an actor plays into one pose.
//!
//! Each bone takes its clips by priority, and then newest first, until their weights come to 1.
//! What is below that is hidden, and is never sampled.

use glam::{Quat, Vec3};

use crate::clip::{Group, Part};
use crate::keys::Key;
use crate::skeleton::BoneSet;
use crate::{BONE_COUNT, Bone, Clip, Pose};

/// The most clips that are mixed for one bone.
const MAX_LAYERS: u8 = 6;

/// An avatar's pelvis is held at its standing place, as if by the oldest clip of this priority.
pub(crate) const PELVIS_PRIORITY: i32 = 0;

/// What has been sampled of one clip at one moment.
#[derive(Clone, Default)]
pub(crate) struct Samples {
    /// The time in the clip, in the units of a key's time.
    time: f32,
    pose: Pose,
    /// The bones whose rotations are in `pose`, and the bones whose positions are.
    known: [BoneSet; 2],
}

impl Samples {
    #[inline]
    pub fn restart(&mut self, clip: &Clip, seconds: f32) {
        self.time = Key::time_at(seconds, clip.timing.duration);
        self.known = [BoneSet::default(); 2];
    }

    /// Samples every track, unless that has been done since the restart. What is changed in the
    /// result is blended in place of the keys.
    pub fn complete(&mut self, clip: &Clip, seconds: f32) -> &mut Pose {
        if self.known != [BoneSet::ALL; 2] {
            clip.sample(seconds, &mut self.pose);
            self.known = [BoneSet::ALL; 2];
        }
        &mut self.pose
    }
}

pub(crate) struct Blender {
    /// Whether hidden tracks are left unsampled. Only a test of that would want it otherwise.
    pub skips: bool,
    /// How many tracks have been sampled.
    pub sampled: u64,
    /// The mix of the rotations, and the mix of the positions.
    parts: [Mix; 2],
}

struct Mix {
    /// The bones that have a value, and those that nothing further can change.
    started: BoneSet,
    settled: BoneSet,
    /// For a bone that is started and not settled: the sum of its weights, and their number.
    shares: [(f32, u8); BONE_COUNT],
}

impl Mix {
    /// Mixes an entry into the value of a bone that is not settled. The caller marks it as started.
    #[inline]
    fn add<T: Part>(&mut self, bone: Bone, value: &mut T, entry: T, weight: f32) {
        let shares = &mut self.shares[bone.index()];
        (*value, *shares) = if self.started.contains(bone) {
            let total = (shares.0 + weight).min(1.0);
            (entry.towards(*value, shares.0 / total), (total, shares.1 + 1))
        } else {
            (entry, (weight, 1))
        };
        if shares.0 >= 1.0 || shares.1 == MAX_LAYERS {
            self.settled.insert(bone);
        }
    }

    /// Mixes in an entry that comes from no clip.
    #[inline]
    fn add_alone<T: Part>(&mut self, bone: Bone, entry: T, weight: f32, pose: &mut Pose) {
        if weight > 0.0 && !self.settled.contains(bone) {
            self.add(bone, &mut T::of_pose(pose)[bone.index()], entry, weight);
            self.started.insert(bone);
        }
    }
}

impl Default for Blender {
    fn default() -> Self {
        let mix = || Mix {
            started: BoneSet::default(),
            settled: BoneSet::default(),
            shares: [(0.0, 0); BONE_COUNT],
        };
        Self { skips: true, sampled: 0, parts: [mix(), mix()] }
    }
}

/// One clip of an actor's, at one moment.
pub(crate) struct Layer<'a> {
    pub clip: &'a Clip,
    pub weight: f32,
    /// The bones that the actor's level of detail moves.
    pub active: BoneSet,
    pub samples: &'a mut Samples,
}

impl Blender {
    #[inline]
    pub fn begin(&mut self) {
        for mix in &mut self.parts {
            mix.started = BoneSet::default();
            mix.settled = BoneSet::default();
        }
    }

    /// Mixes in the layer's tracks of one priority, below all that has been mixed in so far.
    #[inline]
    pub fn add(&mut self, layer: &mut Layer<'_>, priority: i32, pose: &mut Pose) {
        self.add_part::<Quat>(0, layer, priority, pose);
        self.add_part::<Vec3>(1, layer, priority, pose);
    }

    /// Mixes in one bone's rotation, below all that has been mixed in so far.
    pub fn add_rotation(&mut self, bone: Bone, rotation: Quat, weight: f32, pose: &mut Pose) {
        self.parts[0].add_alone(bone, rotation, weight, pose);
    }

    /// Gives the pelvis's standing place whatever weight the clips so far have left.
    #[inline]
    pub fn return_pelvis(&mut self, pose: &mut Pose) {
        self.parts[1].add_alone(Bone::PELVIS, Vec3::ZERO, 1.0, pose);
    }

    #[inline]
    fn add_part<T: Part>(
        &mut self,
        part: usize,
        layer: &mut Layer<'_>,
        priority: i32,
        pose: &mut Pose,
    ) {
        let (tracks, mix) = (T::tracks(layer.clip), &mut self.parts[part]);
        let Some(group @ &Group { bones, .. }) =
            tracks.groups.iter().find(|it| it.priority == priority)
        else {
            return;
        };
        let (active, Samples { time, pose: sampled, known }) =
            (bones & layer.active, &mut *layer.samples);
        let shown = if layer.weight > 0.0 { active - mix.settled } else { BoneSet::default() };
        let missing = if self.skips { shown } else { active } - known[part];
        let (values, sampled) = (T::of_pose(pose), T::of_pose(sampled));
        if !missing.is_empty() {
            self.sampled += tracks.sample(group, missing, *time, sampled);
            known[part] |= missing;
        }
        let bones_of_group = tracks.of(group).iter().map(|track| track.bone);
        if shown.is_empty() {
            return;
        } else if layer.weight == 1.0 && (bones - (shown - mix.started)).is_empty() {
            bones_of_group.for_each(|bone| values[bone.index()] = sampled[bone.index()]);
        } else {
            for bone in bones_of_group.filter(|&bone| shown.contains(bone)) {
                mix.add(bone, &mut values[bone.index()], sampled[bone.index()], layer.weight);
            }
        }
        mix.started |= shown;
        if layer.weight == 1.0 {
            mix.settled |= shown;
        }
    }
}
