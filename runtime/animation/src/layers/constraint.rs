//! A constraint of an `.anim` file: it draws a point of the body to another, or to the ground.

use glam::Vec3;

use crate::volume::Volume;
use crate::{AnimFile, Bone, Pose};

const RECORD_BYTES: usize = 86;

/// The viewer has room for a chain of this many bones above the one that carries the source.
pub(super) const LONGEST_CHAIN: usize = 3;

#[derive(PartialEq)]
pub(crate) struct Constraint {
    /// The bone that carries the source, and then those of its ancestors that may turn.
    pub chain: Box<[Bone]>,
    /// Whether the source is only kept on a plane through the target, and may slide along it.
    pub(super) is_plane: bool,
    pub(super) source: &'static Volume,
    pub(super) source_offset: Vec3,
    /// `None` for the ground.
    pub(super) target: Option<&'static Volume>,
    pub(super) target_offset: Vec3,
    /// The seconds in the clip at which easing in starts and stops, and then easing out.
    times: [f32; 4],
    /// As the file has it, for saving.
    pub record: [u8; RECORD_BYTES],
}

impl Constraint {
    /// Those of a file's constraints that the viewer plays.
    pub fn all_in(file: &AnimFile) -> Box<[Self]> {
        let records = file.constraints.as_chunks().0.iter();
        records.take(file.played_constraints()).filter_map(Self::read).collect()
    }

    fn read(record: &[u8; RECORD_BYTES]) -> Option<Self> {
        let number = |at: usize| f32::from_le_bytes(std::array::from_fn(|byte| record[at + byte]));
        let vector = |at| Vec3::new(number(at), number(at + 4), number(at + 8));
        let volume = |at: usize| {
            let name = record[at..at + 16].split(|&byte| byte == 0).next()?;
            Volume::named(str::from_utf8(name).ok()?)
        };
        let (length, source) = (usize::from(record[0]), volume(2)?);
        let ancestry = std::iter::successors(Some(source.bone), |bone| bone.parent());
        (length <= LONGEST_CHAIN).then(|| Self {
            chain: ancestry.take(length + 1).collect(),
            is_plane: record[1] == 1,
            source,
            source_offset: vector(18),
            target: volume(30),
            target_offset: vector(46),
            times: [70, 74, 78, 82].map(number),
            record: *record,
        })
    }

    pub fn is_to_ground(&self) -> bool {
        self.target.is_none()
    }

    pub fn is_in_force(&self, seconds: f32) -> bool {
        (self.times[0]..=self.times[3]).contains(&seconds)
    }

    pub(super) fn is_easing_in(&self, seconds: f32) -> bool {
        seconds < self.times[1]
    }

    /// Its weight at a time at which it is in force.
    pub(super) fn ease(&self, seconds: f32) -> f32 {
        let [start, risen, falling, end] = self.times;
        let ramp = |part: f32, whole: f32| if part < whole { part / whole } else { 1.0 };
        if end == 0.0 {
            return 1.0;
        }
        ramp(seconds - start, risen - start).min(ramp(end - seconds, end - falling))
    }

    pub(super) fn source_point(&self, pose: &Pose) -> Vec3 {
        self.source.point(pose, self.source_offset)
    }

    /// The joints between the chain's two ends.
    pub(super) fn middle(&self) -> &[Bone] {
        self.chain.get(1..self.chain.len() - 1).unwrap_or_default()
    }
}
