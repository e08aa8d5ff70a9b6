//! An animation made ready to play. It never changes, so any number of avatars share it.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Quat, Vec3};

use crate::keys::{Key, Keyed};
use crate::layers::Constraint;
use crate::sampling::{self, Guide, LANES, Span};
use crate::skeleton::BoneSet;
use crate::{AnimFile, BONE_COUNT, Bone, JointKeys, Pose, Timing};

/// A file that asks for a higher priority gets this one.
const TOP_PRIORITY: i32 = 6;

const BATCH: usize = 6 * LANES;

#[derive(Default, PartialEq)]
pub struct Clip {
    pub timing: Timing,
    pub(crate) rotations: Tracks,
    pub(crate) positions: Tracks,
    pub(crate) constraints: Box<[Constraint]>,
    /// The priority of its constraints: the whole file's, or -1 if it has none.
    pub(crate) priority: i32,
}

/// The rotations of some bones, or their positions.
#[derive(Default, PartialEq)]
pub(crate) struct Tracks {
    pub groups: Box<[Group]>,
    tracks: Box<[Track]>,
    keys: Box<[Key]>,
    /// The key at which each search starts. A track's [`Guide`] indexes this.
    starts: Box<[u16]>,
}

/// The tracks of one priority. Most clips have one such group.
#[derive(PartialEq)]
pub(crate) struct Group {
    pub priority: i32,
    pub bones: BoneSet,
    tracks: Range<usize>,
}

#[derive(PartialEq)]
pub(crate) struct Track {
    pub bone: Bone,
    keys: Range<u32>,
    guide: Guide,
}

/// Picks the rotations, or the positions, out of what has both.
pub(crate) trait Part: Keyed {
    fn tracks(clip: &Clip) -> &Tracks;
    fn of_pose(pose: &mut Pose) -> &mut [Self; BONE_COUNT];
    /// Sets each bone from its span.
    fn set(bones: &[Bone], spans: &[Span], time: f32, values: &mut [Self; BONE_COUNT]);
}

impl Part for Quat {
    #[inline]
    fn tracks(clip: &Clip) -> &Tracks {
        &clip.rotations
    }

    #[inline]
    fn of_pose(pose: &mut Pose) -> &mut [Self; BONE_COUNT] {
        &mut pose.rotations
    }

    #[inline]
    fn set(bones: &[Bone], spans: &[Span], time: f32, values: &mut [Self; BONE_COUNT]) {
        for (bones, spans) in bones.chunks(LANES).zip(spans.as_chunks().0) {
            for (bone, value) in bones.iter().zip(sampling::rotations(spans, time)) {
                values[bone.index()] = value;
            }
        }
    }
}

impl Part for Vec3 {
    #[inline]
    fn tracks(clip: &Clip) -> &Tracks {
        &clip.positions
    }

    #[inline]
    fn of_pose(pose: &mut Pose) -> &mut [Self; BONE_COUNT] {
        &mut pose.positions
    }

    #[inline]
    fn set(bones: &[Bone], spans: &[Span], time: f32, values: &mut [Self; BONE_COUNT]) {
        bones.iter().zip(spans).for_each(|(bone, span)| values[bone.index()] = span.value(time));
    }
}

impl Clip {
    /// Joints that are no bones are skipped.
    pub fn new(file: &AnimFile) -> Self {
        let joints =
            file.joints.iter().filter_map(|joint| Some((Bone::named(&joint.name)?, joint)));
        let joints: BTreeMap<_, _> = joints.collect();
        let tracks = |keys: fn(&JointKeys) -> &[Key]| {
            let priority = |it: &JointKeys| {
                if it.priority == -1 { file.priority.min(TOP_PRIORITY) } else { it.priority }
            };
            let all = joints.iter().map(|(&bone, joint)| (priority(joint), bone, keys(joint)));
            Tracks::new(all.filter(|(.., keys)| !keys.is_empty()).collect(), file.timing.duration)
        };
        let constraints = Constraint::all_in(file);
        Self {
            priority: if constraints.is_empty() { -1 } else { file.priority.min(TOP_PRIORITY) },
            constraints,
            timing: file.timing,
            rotations: tracks(|it| &it.rotations),
            positions: tracks(|it| &it.positions),
        }
    }

    /// A file that gives the same clip.
    pub(crate) fn to_file(&self) -> AnimFile {
        let empty = |name: &str, priority| JointKeys {
            name: name.into(),
            priority,
            rotations: Vec::new(),
            positions: Vec::new(),
        };
        let mut joints = BTreeMap::new();
        for (priority, bone, keys) in self.rotations.all() {
            joints.entry(bone).or_insert(empty(bone.name(), priority)).rotations = keys.into();
        }
        for (priority, bone, keys) in self.positions.all() {
            joints.entry(bone).or_insert(empty(bone.name(), priority)).positions = keys.into();
        }
        // A file has at least one joint, and names every joint of its constraints' chains.
        for &bone in self.constraints.iter().flat_map(|it| &it.chain).chain(&[Bone::PELVIS]) {
            joints.entry(bone).or_insert(empty(bone.name(), 0));
        }
        AnimFile {
            priority: self.priority,
            constraint_count: self.constraints.len() as i32,
            constraints: self.constraints.iter().flat_map(|it| it.record).collect(),
            ..AnimFile::of(self.timing, joints.into_values().collect())
        }
    }

    pub fn has_motion(&self) -> bool {
        self.track_count() > 0
    }

    /// A bone's rotation is one track, and its position another.
    pub fn track_count(&self) -> usize {
        self.rotations.tracks.len() + self.positions.tracks.len()
    }

    /// What it takes in memory.
    pub fn bytes(&self) -> usize {
        let constraints =
            self.constraints.iter().map(|it| size_of_val(it) + size_of_val(&*it.chain));
        size_of::<Self>()
            + self.rotations.bytes()
            + self.positions.bytes()
            + constraints.sum::<usize>()
    }

    /// Sets the bones that the clip drives, as they are so many seconds into it.
    pub fn sample(&self, seconds: f32, pose: &mut Pose) {
        self.sample_bones(seconds, None, pose);
    }

    pub(crate) fn sample_bones(&self, seconds: f32, only: Option<BoneSet>, pose: &mut Pose) {
        let time = Key::time_at(seconds, self.timing.duration);
        for group in &self.rotations.groups {
            self.rotations.sample(group, only.unwrap_or(group.bones), time, &mut pose.rotations);
        }
        for group in &self.positions.groups {
            self.positions.sample(group, only.unwrap_or(group.bones), time, &mut pose.positions);
        }
    }
}

impl Tracks {
    fn new(mut sources: Vec<(i32, Bone, &[Key])>, duration: f32) -> Self {
        sources.sort_by_key(|&(priority, bone, _)| (-priority, bone));
        let (mut groups, mut tracks, mut keys, mut starts) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for group in sources.chunk_by(|a, b| a.0 == b.0) {
            let bones = group.iter().map(|&(_, bone, _)| bone).collect();
            groups.push(Group {
                priority: group[0].0,
                bones,
                tracks: tracks.len()..tracks.len() + group.len(),
            });
            for &(_, bone, stored) in group {
                // Of two keys at one time the later wins, and with no duration all are at one time.
                let timed =
                    stored.iter().map(|&key| (if duration > 0.0 { key.time } else { 0 }, key));
                let start = keys.len() as u32;
                keys.extend(timed.collect::<BTreeMap<_, _>>().into_values());
                let guide = Guide::new(&keys[start as usize..], &mut starts);
                tracks.push(Track { bone, keys: start..keys.len() as u32, guide });
            }
        }
        Self {
            groups: groups.into(),
            tracks: tracks.into(),
            keys: keys.into(),
            starts: starts.into(),
        }
    }

    #[inline]
    pub fn of(&self, group: &Group) -> &[Track] {
        &self.tracks[group.tracks.clone()]
    }

    /// The priority of the bone's track, if it has one.
    pub fn priority_of(&self, bone: Bone) -> Option<i32> {
        self.groups.iter().find(|group| group.bones.contains(bone)).map(|group| group.priority)
    }

    pub fn has(&self, bone: Bone) -> bool {
        self.priority_of(bone).is_some()
    }

    /// Sets those of the group's bones that are `wanted`, and counts them. `time` is in the units
    /// of a key's time.
    #[inline]
    pub fn sample<T: Part>(
        &self,
        group: &Group,
        wanted: BoneSet,
        time: f32,
        values: &mut [T; BONE_COUNT],
    ) -> u64 {
        let mut count = 0;
        // Searching first lets the processor overlap the searches.
        for tracks in self.of(group).chunks(BATCH) {
            let (mut bones, mut spans, mut found) = ([Bone::PELVIS; BATCH], [Span::NONE; BATCH], 0);
            for Track { bone, keys, guide } in
                tracks.iter().filter(|track| wanted.contains(track.bone))
            {
                let keys = &self.keys[keys.start as usize..keys.end as usize];
                (bones[found], spans[found]) = (*bone, guide.span(keys, &self.starts, time as u16));
                found += 1;
            }
            T::set(&bones[..found], &spans, time, values);
            count += found as u64;
        }
        count
    }

    /// Each track's priority, bone and keys.
    fn all(&self) -> impl Iterator<Item = (i32, Bone, &[Key])> {
        let tracks = self
            .groups
            .iter()
            .flat_map(|group| self.of(group).iter().map(|it| (group.priority, it)));
        tracks.map(|(priority, Track { bone, keys, .. })| {
            (priority, *bone, &self.keys[keys.start as usize..keys.end as usize])
        })
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.groups)
            + size_of_val(&*self.tracks)
            + size_of_val(&*self.keys)
            + size_of_val(&*self.starts)
    }
}
