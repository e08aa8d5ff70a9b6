//! Vectors and rotations, and the products that LSL defines on them.
//!
//! Each product is written once, over any [`Real`]. The interpreter evaluates it on numbers and the
//! JIT on values that record machine instructions, so the two agree to the last bit.
//!
//! As measured in Second Life, the `%` operator and division by a rotation round to `f32` at every
//! step. The others are computed in `f64`, and a dot product stays so until it is stored.

use std::ops::{Add, Mul, Neg, Sub};

/// A vector or rotation no longer than this has no direction.
pub const NEGLIGIBLE_LENGTH: f32 = 1e-7;

/// A number that the products can be computed in.
pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
}

impl<T> Real for T where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Neg<Output = T>
{
}

pub fn dot<T: Real>([ax, ay, az]: [T; 3], [bx, by, bz]: [T; 3]) -> T {
    ax * bx + ay * by + az * bz
}

pub fn cross<T: Real>([ax, ay, az]: [T; 3], [bx, by, bz]: [T; 3]) -> [T; 3] {
    [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
}

pub fn conjugate<T: Real>([x, y, z, s]: [T; 4]) -> [T; 4] {
    [-x, -y, -z, s]
}

/// LSL's `a * b`: the rotation `a`, then `b`. That is the Hamilton product `b a`.
pub fn compose<T: Real>([ax, ay, az, a]: [T; 4], [bx, by, bz, b]: [T; 4]) -> [T; 4] {
    [
        (b * ax + bx * a) + (by * az - bz * ay),
        (b * ay + by * a) + (bz * ax - bx * az),
        (b * az + bz * a) + (bx * ay - by * ax),
        (b * a - bx * ax) - (by * ay + bz * az),
    ]
}

/// LSL's `v * q`, which is `q v conj(q)`: nothing is normalised.
pub fn rotate<T: Real>(v: [T; 3], [qx, qy, qz, s]: [T; 4]) -> [T; 3] {
    let axis = [qx, qy, qz];
    let along = dot(axis, v);
    let [cx, cy, cz] = cross(axis, v);
    let [x, y, z] = [s * v[0] + cx, s * v[1] + cy, s * v[2] + cz];
    let [tx, ty, tz] = cross(axis, [x, y, z]);
    [(x * s + along * qx) + tx, (y * s + along * qy) + ty, (z * s + along * qz) + tz]
}

/// LSL's `a / b`: the rotation `a`, then `b` undone. The order of the sums decides the last bit.
pub fn compose_inverse<T: Real>([ax, ay, az, a]: [T; 4], undone: [T; 4]) -> [T; 4] {
    let [bx, by, bz, b] = conjugate(undone);
    [
        b * ax + bx * a + by * az - bz * ay,
        b * ay + by * a + bz * ax - bx * az,
        b * az + bz * a + bx * ay - by * ax,
        b * a - bx * ax - by * ay - bz * az,
    ]
}

/// LSL's `v / q`, which is `conj(q) v q`. The order of the sums decides the last bit.
pub fn rotate_inverse<T: Real>([vx, vy, vz]: [T; 3], undone: [T; 4]) -> [T; 3] {
    let [qx, qy, qz, s] = conjugate(undone);
    let along = dot([qx, qy, qz], [vx, vy, vz]);
    let x = s * vx + qy * vz - qz * vy;
    let y = s * vy + qz * vx - qx * vz;
    let z = s * vz + qx * vy - qy * vx;
    [
        along * qx + x * s - y * qz + z * qy,
        along * qy + y * s - z * qx + x * qz,
        along * qz + z * s - x * qy + y * qx,
    ]
}

/// An LSL vector: x, y, z.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Vector(pub [f32; 3]);

/// An LSL rotation: x, y, z, s. It need not have unit length.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rotation(pub [f32; 4]);

impl Vector {
    pub const ZERO: Self = Self([0.0; 3]);

    #[inline]
    pub fn widen(self) -> [f64; 3] {
        self.0.map(f64::from)
    }

    #[inline]
    pub fn round(components: [f64; 3]) -> Self {
        Self(components.map(|component| component as f32))
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        dot(self.widen(), other.widen())
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self(cross(self.0, other.0))
    }

    #[inline]
    pub fn rotate(self, by: Rotation) -> Self {
        Self::round(rotate(self.widen(), by.widen()))
    }
}

impl Rotation {
    /// LSL's `ZERO_ROTATION`.
    pub const IDENTITY: Self = Self([0.0, 0.0, 0.0, 1.0]);

    #[inline]
    pub fn widen(self) -> [f64; 4] {
        self.0.map(f64::from)
    }

    #[inline]
    pub fn round(components: [f64; 4]) -> Self {
        Self(components.map(|component| component as f32))
    }

    #[inline]
    pub fn compose(self, then: Self) -> Self {
        Self::round(compose(self.widen(), then.widen()))
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exactly<const N: usize>(parts: [(i32, i32); N]) -> [f32; N] {
        parts.map(|(mantissa, exponent)| mantissa as f32 / (1u64 << exponent) as f32)
    }

    /// The readings are from the `math/rotation-bits` probe of `taladar/sl-client`.
    #[test]
    fn products_have_the_bits_measured_in_second_life() {
        let (a, b) = (Rotation([3.0, 5.0, 7.0, 17.0]), Rotation([0.22, 0.26, 0.38, 0.86]));
        let (u, v) = (Vector([3.0, 5.0, 7.0]), Vector([0.22, 0.26, 0.38]));
        let composed = [(13086228, 21), (8724152, 20), (13421773, 20), (10485760, 20)];
        assert_eq!(a.compose(b).0, exactly(composed));
        assert_eq!(u.rotate(b).0, exactly([(13978776, 22), (8620134, 21), (15552480, 21)]));
        assert_eq!([u.dot(v) as f32], exactly([(9688842, 21)]));
        assert_eq!(u.cross(v).0, exactly([(10737424, 27), (13421772, 25), (-10737420, 25)]));
    }
}
