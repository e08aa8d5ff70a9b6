//! Keys as `.anim` stores them, in eight bytes. Clips keep them so in memory too.

use glam::{Quat, Vec3};

use crate::angle_between;

pub(crate) const STEPS: f32 = u16::MAX as f32;

/// Metres. Positions are clamped to this on each axis.
pub(crate) const FARTHEST: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// A share of the clip's duration.
    pub time: u16,
    pub value: [u16; 3],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    /// As the viewer rounds: down, and twice over for a rotation or a position.
    Viewer,
    Nearest,
}

/// What a key holds: a rotation or a position.
pub(crate) trait Keyed: Copy {
    /// Each stored number is within this of zero.
    const RANGE: f32;

    fn to_stored(self) -> Vec3;
    fn from_stored(stored: Vec3) -> Self;
    /// `share` of the way from this to `other`, as the viewer plays it.
    fn towards(self, other: Self, share: f32) -> Self;
    /// In radians or in metres.
    fn gap(self, other: Self) -> f32;
}

impl Key {
    pub(crate) fn new<T: Keyed>(share_of_time: f32, value: T, rounding: Rounding) -> Self {
        let round = |share: f32| match rounding {
            Rounding::Viewer => (share.clamp(0.0, 1.0) * STEPS) as u16,
            Rounding::Nearest => (share.clamp(0.0, 1.0) * STEPS).round() as u16,
        };
        let encode =
            |stored: Vec3| stored.to_array().map(|it| round((it + T::RANGE) / (2.0 * T::RANGE)));
        let mut key = Self { time: round(share_of_time), value: encode(value.to_stored()) };
        if rounding == Rounding::Viewer {
            key.value = encode(key.stored(T::RANGE));
        }
        key
    }

    pub fn rotation(self) -> Quat {
        self.decode()
    }

    pub fn position(self) -> Vec3 {
        self.decode()
    }

    pub fn seconds(self, duration: f32) -> f32 {
        f32::from(self.time) / STEPS * duration
    }

    /// What [`Key::time`] would be at this moment, without rounding. With no duration, the end.
    pub(crate) fn time_at(seconds: f32, duration: f32) -> f32 {
        if duration > 0.0 { (seconds / duration * STEPS).clamp(0.0, STEPS) } else { STEPS }
    }

    #[inline]
    pub(crate) fn decode<T: Keyed>(self) -> T {
        T::from_stored(self.stored(T::RANGE))
    }

    /// The two codes either side of zero both mean zero.
    #[inline]
    fn stored(self, range: f32) -> Vec3 {
        let step = 2.0 * range / STEPS;
        let number = |code: u16| f32::from(code) * step - range;
        Vec3::from_array(self.value.map(number).map(|it| if it.abs() < step { 0.0 } else { it }))
    }
}

impl Keyed for Quat {
    const RANGE: f32 = 1.0;

    fn to_stored(self) -> Vec3 {
        let unit = self.normalize();
        if unit.w < 0.0 { -unit.xyz() } else { unit.xyz() }
    }

    #[inline]
    fn from_stored(Vec3 { x, y, z }: Vec3) -> Self {
        Quat::from_xyzw(x, y, z, (1.0 - (x * x + y * y + z * z)).max(0.0).sqrt())
    }

    /// Normalised linear interpolation, unless that would go the long way round.
    #[inline]
    fn towards(self, other: Self, share: f32) -> Self {
        if self.dot(other) < 0.0 {
            return shortest_arc(self, other, share);
        }
        let mixed = self + (other - self) * share;
        mixed * mixed.dot(mixed).sqrt().recip()
    }

    fn gap(self, other: Self) -> f32 {
        angle_between(self, other)
    }
}

#[cold]
fn shortest_arc(from: Quat, to: Quat, share: f32) -> Quat {
    from.normalize().slerp(to.normalize(), share)
}

impl Keyed for Vec3 {
    const RANGE: f32 = FARTHEST;

    fn to_stored(self) -> Vec3 {
        self
    }

    #[inline]
    fn from_stored(stored: Vec3) -> Self {
        stored
    }

    #[inline]
    fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    fn gap(self, other: Self) -> f32 {
        self.distance(other)
    }
}
