//! The value of a track at a time. Rotations are worked out several at once, since each needs
//! three square roots and two divisions.

use std::array;

use glam::Quat;
use wide::{f32x4, i32x4};

use crate::keys::{Key, Keyed, STEPS};

pub(crate) const LANES: usize = 4;

/// The two keys around a time. Outside a track's keys, both are the end key.
#[derive(Clone, Copy)]
pub(crate) struct Span([Key; 2]);

/// Cuts a track's time into equal parts, about one for every two keys, so that a search need only
/// look at a few. It looks at as many in every part, which the processor can predict.
#[derive(PartialEq)]
pub(crate) struct Guide {
    /// Where this track's parts begin among the clip's `starts`.
    first: u32,
    /// A part is two to the power of this long.
    shift: u8,
    /// How many keys to search, from a part's start.
    window: u32,
}

impl Guide {
    /// Adds to `starts` the key that each part's search starts at. `keys` are in order, at
    /// different times, and at least one.
    pub fn new(keys: &[Key], starts: &mut Vec<u16>) -> Self {
        let shift = u16::BITS - (keys.len() / 2).max(1).ilog2();
        let before = |part: u32| keys.partition_point(|key| u32::from(key.time) < part << shift);
        let (parts, first) = (0..1 << (u16::BITS - shift), starts.len() as u32);
        let window = parts.clone().map(|part| before(part + 1) - before(part)).fold(1, usize::max);
        starts.extend(parts.map(|part| before(part).min(keys.len() - window) as u16));
        Self { first, shift: shift as u8, window: window as u32 }
    }

    #[inline]
    pub fn span(&self, keys: &[Key], starts: &[u16], time: u16) -> Span {
        let start = usize::from(starts[self.first as usize + (usize::from(time) >> self.shift)]);
        let next =
            start + keys[start..][..self.window as usize].partition_point(|key| key.time <= time);
        Span([keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]])
    }
}

impl Span {
    pub const NONE: Self = Self([Key { time: 0, value: [0; 3] }; 2]);

    #[inline]
    pub fn value<T: Keyed>(self, time: f32) -> T {
        let Self([before, after]) = self;
        let length = f32::from(after.time - before.time).max(1.0);
        let share = ((time - f32::from(before.time)) / length).clamp(0.0, 1.0);
        before.decode::<T>().towards(after.decode(), share)
    }
}

/// Samples several rotations at once. Each has the same bits as [`Span::value`] would give.
#[inline]
pub(crate) fn rotations(spans: &[Span; LANES], time: f32) -> [Quat; LANES] {
    let lanes = |field: &dyn Fn(&Span) -> u16| {
        f32x4::from_i32x4(i32x4::from_array(array::from_fn(|lane| field(&spans[lane]).into())))
    };
    let decode = |end: usize| {
        let step = f32x4::splat(2.0 / STEPS);
        let [x, y, z] = array::from_fn(|axis| {
            let number = lanes(&|span| span.0[end].value[axis]) * step - 1.0;
            number & number.abs().simd_ge(step)
        });
        [x, y, z, (1.0 - (x * x + y * y + z * z)).fast_max(f32x4::ZERO).sqrt()]
    };
    let dot = |a: [f32x4; 4], b: [f32x4; 4]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];

    let (from, to) = (decode(0), decode(1));
    if dot(from, to).simd_lt(f32x4::ZERO).any() {
        return spans.map(|span| span.value(time));
    }
    let (start, end) = (lanes(&|span| span.0[0].time), lanes(&|span| span.0[1].time));
    let share = (time - start) / (end - start).fast_max(f32x4::ONE);
    let share = share.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
    let mixed = array::from_fn(|part| from[part] + (to[part] - from[part]) * share);
    let scale = 1.0 / dot(mixed, mixed).sqrt();
    f32x4::transpose(mixed.map(|part| part * scale)).map(|it| Quat::from_array(it.to_array()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_guided_search_finds_what_a_plain_one_does(
            times in prop::collection::btree_set(any::<u16>(), 1..80),
            squeeze in 0..12,
            probe: u16,
        ) {
            let mut keys: Vec<_> = times.iter().map(|time| Key { time: time >> squeeze, value: [0; 3] }).collect();
            keys.dedup();
            let mut starts = vec![7];
            let guide = Guide::new(&keys, &mut starts);
            for time in keys.iter().map(|key| key.time).chain([0, probe >> squeeze, probe, u16::MAX]) {
                let before = keys.iter().rfind(|key| key.time <= time).unwrap_or(&keys[0]);
                let after = keys.iter().find(|key| key.time > time).or(keys.last()).unwrap();
                prop_assert_eq!(guide.span(&keys, &starts, time).0, [*before, *after]);
            }
        }

        #[test]
        fn lanes_give_what_one_at_a_time_does(
            values in any::<[[[i16; 3]; 2]; LANES]>(),
            shrink in 0..15,
            time in 0.0..STEPS,
        ) {
            let key = |time, value: [i16; 3]| Key { time, value: value.map(|it| (it >> shrink) as u16 ^ 0x8000) };
            let spans = values.map(|[before, after]| Span([key(9000, before), key(50_000, after)]));
            prop_assert_eq!(rotations(&spans, time), spans.map(|span| span.value::<Quat>(time)));
        }
    }
}
