//! Values that change during a film, each kept only for the frames at which it does.

use glam::{Quat, Vec3};
use lslvm_animation::{BONE_COUNT, Frame};

/// A value whose repeats can be left out.
pub trait Repeatable {
    /// Floats are compared by their bits, since a file shows the sign of a zero.
    fn repeats(&self, earlier: &Self) -> bool;
}

impl Repeatable for usize {
    fn repeats(&self, earlier: &Self) -> bool {
        self == earlier
    }
}

impl Repeatable for Vec3 {
    fn repeats(&self, earlier: &Self) -> bool {
        self.to_array().map(f32::to_bits) == earlier.to_array().map(f32::to_bits)
    }
}

impl Repeatable for Quat {
    fn repeats(&self, earlier: &Self) -> bool {
        self.xyz().repeats(&earlier.xyz()) && self.w.to_bits() == earlier.w.to_bits()
    }
}

impl Repeatable for Frame {
    fn repeats(&self, earlier: &Self) -> bool {
        self.position.repeats(&earlier.position) && self.rotation.repeats(&earlier.rotation)
    }
}

/// One value, through all the frames.
#[derive(Default)]
pub struct Track<T> {
    /// What it is before any change.
    first: T,
    /// Each new value, after the number of its first frame.
    changes: Vec<(u32, T)>,
}

impl<T: Repeatable> Track<T> {
    /// The frames must come in order.
    pub fn record(&mut self, frame: u32, value: T) {
        if !value.repeats(self.after(self.changes.len())) {
            self.changes.push((frame, value));
        }
    }

    pub fn at(&self, frame: u32) -> &T {
        self.after(self.changes.partition_point(|&(start, _)| start <= frame))
    }

    /// The value after so many changes.
    fn after(&self, changes: usize) -> &T {
        self.changes[..changes].last().map_or(&self.first, |(_, value)| value)
    }
}

/// A track for each bone that ever leaves its rest, after the bone's index and in that order.
#[derive(Default)]
pub struct BoneTracks<T>(Vec<(usize, Track<T>)>);

impl<T: Repeatable + Copy + PartialEq> BoneTracks<T> {
    pub fn record(&mut self, frame: u32, values: &[T; BONE_COUNT], rest: &[T; BONE_COUNT]) {
        let mut next = 0;
        for (bone, (&value, &first)) in values.iter().zip(rest).enumerate() {
            if self.0.get(next).is_none_or(|&(tracked, _)| tracked != bone) {
                if value.repeats(&first) {
                    continue;
                }
                self.0.insert(next, (bone, Track { first, changes: Vec::new() }));
            }
            self.0[next].1.record(frame, value);
            next += 1;
        }
    }

    /// Turns the values at rest into those at a frame.
    pub fn apply(&self, frame: u32, values: &mut [T; BONE_COUNT]) {
        for (bone, track) in &self.0 {
            values[*bone] = *track.at(frame);
        }
    }

    /// One bone's value at a frame, unless it is always at rest.
    pub fn at(&self, bone: usize, frame: u32) -> Option<T> {
        self.of(bone).map(|track| *track.at(frame))
    }

    pub fn leaves_rest(&self, bone: usize) -> bool {
        self.of(bone)
            .is_some_and(|track| track.changes.iter().any(|(_, value)| *value != track.first))
    }

    fn of(&self, bone: usize) -> Option<&Track<T>> {
        let index = self.0.binary_search_by_key(&bone, |&(tracked, _)| tracked).ok()?;
        Some(&self.0[index].1)
    }
}
