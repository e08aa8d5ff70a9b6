//! Values that change during a film, each kept only for the frames at which it does.

use glam::{Quat, Vec3};
use lslvm_animation::{BONE_COUNT, Frame};

/// A value whose repeats can be left out.
pub trait Repeatable {
    /// Floats are compared by their bits, since a file shows the sign of a zero.
    fn repeats(&self, earlier: &Self) -> bool;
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

/// One value through the frames. Each key holds until the next, and the first also before it.
pub struct Track<T> {
    /// Each new value, after the number of its first frame. It is never empty.
    keys: Vec<(u32, T)>,
}

impl<T> Track<T> {
    pub(crate) fn new(frame: u32, value: T) -> Self {
        Self { keys: vec![(frame, value)] }
    }

    /// Returns whether the value is new. The frames must come in order, and the last can come again.
    pub(crate) fn record(&mut self, frame: u32, value: T) -> bool
    where
        T: Repeatable,
    {
        let is_new = !value.repeats(self.last());
        if is_new {
            self.keys.pop_if(|(last, _)| *last == frame);
            self.keys.push((frame, value));
        }
        is_new
    }

    pub fn at(&self, frame: u32) -> &T {
        &self.keys[self.keys.partition_point(|&(start, _)| start <= frame).saturating_sub(1)].1
    }

    pub fn keys(&self) -> &[(u32, T)] {
        &self.keys
    }

    pub(crate) fn last(&self) -> &T {
        &self.keys[self.keys.len() - 1].1
    }

    pub(crate) fn changes(&self) -> bool {
        self.keys.len() > 1
    }
}

/// A track for each bone that ever leaves its rest, after the bone's index and in that order.
#[derive(Default)]
pub struct BoneTracks<T>(Vec<(usize, Track<T>)>);

impl<T: Repeatable + Copy + PartialEq> BoneTracks<T> {
    pub fn record(&mut self, frame: u32, values: &[T; BONE_COUNT], rest: &[T; BONE_COUNT]) {
        let mut next = 0;
        for (bone, (&value, &at_rest)) in values.iter().zip(rest).enumerate() {
            if self.0.get(next).is_none_or(|&(tracked, _)| tracked != bone) {
                if value.repeats(&at_rest) {
                    continue;
                }
                self.0.insert(next, (bone, Track::new(0, at_rest)));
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

    pub fn leaves_rest(&self, bone: usize, rest: &[T; BONE_COUNT]) -> bool {
        self.of(bone).is_some_and(|track| track.keys.iter().any(|(_, value)| *value != rest[bone]))
    }

    /// Gives `None` for a bone that is always at rest.
    pub fn of(&self, bone: usize) -> Option<&Track<T>> {
        let index = self.0.binary_search_by_key(&bone, |&(tracked, _)| tracked).ok()?;
        Some(&self.0[index].1)
    }
}
