//! Rotations from and to Euler angles, axes, and an axis with an angle.
//!
//! Where measurements show that Second Life rounds every step to `f32`, so does this module: the
//! order of the operations decides the last bit.

use std::array;
use std::f32::consts::{PI, TAU};

use lslvm_compiler::geometry::{compose_inverse, cross, dot};
use lslvm_compiler::{Rotation, Vector};

use super::math::{acos, atan2};
use super::vectors::{NEGLIGIBLE_LENGTH, direction, scale};
use crate::routine::bindings;

/// The rotation about z, then y, then x, by the components of `angles`.
fn euler_to_rot(angles: Vector) -> Rotation {
    // Second Life goes by way of a matrix, which leaves the component it solves for positive.
    let [(sx, cx), (sy, cy), (sz, cz)] = angles.widen().map(libm::sincos);
    let forward = Vector::round([cy * cz, sx * sy * cz + cx * sz, sx * sz - cx * sy * cz]);
    let left = Vector::round([-cy * sz, cx * cz - sx * sy * sz, cx * sy * sz + sx * cz]);
    let matrix = orthonormal(forward.0, left.0);
    let diagonal: [f32; 3] = array::from_fn(|i| matrix[i][i]);
    let trace = diagonal[0] + diagonal[1] + diagonal[2];
    let skew = |(j, k): (usize, usize)| matrix[j][k] - matrix[k][j];

    // Each component is found as a multiple of the one that is solved for.
    let (solved, turn) = if trace > 0.0 {
        let [x, y, z] = array::from_fn(|i| skew(other_axes(i)));
        (3, [x, y, z, trace + 1.0])
    } else {
        let i = greatest(diagonal.map(f64::from));
        let (j, k) = other_axes(i);
        let mut turn = [skew((j, k)); 4];
        turn[i] = diagonal[i] - (diagonal[j] + diagonal[k]) + 1.0;
        turn[j] = matrix[i][j] + matrix[j][i];
        turn[k] = matrix[i][k] + matrix[k][i];
        (i, turn)
    };
    let root = turn[solved].sqrt();
    let mut turn = scale(turn, 0.5 / root);
    turn[solved] = root / 2.0;
    // Adding zero clears the sign of -0.0, which the grid does not show.
    Rotation(turn.map(|component| component + 0.0))
}

/// The Euler angles of `rotation`. Where x and z turn about one axis, z takes the whole turn.
fn rot_to_euler(rotation: Rotation) -> Vector {
    /// Below this cosine of the y angle, the x and z angles cannot be told apart.
    const GIMBAL_LOCK: f64 = 0.005;

    let [forward, left, _] = axes(rotation);
    let [forward, left, up] = orthonormal(forward, left);
    let sine = f64::from(up[0].clamp(-1.0, 1.0));
    let y = libm::asin(sine) as f32 + 0.0;
    if 1.0 - sine * sine > GIMBAL_LOCK * GIMBAL_LOCK {
        // Adding zero clears the sign of -0.0, so that a half turn is pi rather than -pi.
        Vector([atan2(-up[1] + 0.0, up[2]), y, atan2(-left[0] + 0.0, forward[0])])
    } else {
        Vector([0.0, y, atan2(forward[1], left[1])])
    }
}

/// The rotation that turns x, y and z to the given axes, which should be orthonormal.
fn axes_to_rot(forward: Vector, left: Vector, up: Vector) -> Rotation {
    let matrix = [forward, left, up].map(Vector::widen);
    let diagonal: [f64; 3] = array::from_fn(|i| matrix[i][i]);
    let skew = |(j, k): (usize, usize)| matrix[j][k] - matrix[k][j];

    let trace: f64 = diagonal.iter().sum();
    if trace > 0.0 {
        // Only the other branch normalises.
        let root = (trace + 1.0).sqrt();
        let [x, y, z] = array::from_fn(|i| skew(other_axes(i)) * (0.5 / root));
        return Rotation::round([x, y, z, root / 2.0]);
    }
    let i = greatest(diagonal);
    let (j, k) = other_axes(i);
    let mut turn = [skew((j, k)); 4];
    turn[i] = 1.0 + diagonal[i] - diagonal[j] - diagonal[k];
    turn[j] = matrix[i][j] + matrix[j][i];
    turn[k] = matrix[i][k] + matrix[k][i];
    let length = turn.iter().map(|component| component * component).sum::<f64>().sqrt();
    Rotation::round(turn.map(|component| component / length))
}

/// Where `rotation` turns the x axis.
fn rot_to_fwd(rotation: Rotation) -> Vector {
    Vector(axes(rotation)[0])
}

/// Where `rotation` turns the y axis.
fn rot_to_left(rotation: Rotation) -> Vector {
    Vector(axes(rotation)[1])
}

/// Where `rotation` turns the z axis.
fn rot_to_up(rotation: Rotation) -> Vector {
    Vector(axes(rotation)[2])
}

/// The rotation by `angle` radians about `axis`; none if the axis has no direction.
fn axis_angle_to_rot(axis: Vector, angle: f32) -> Rotation {
    direction(axis.0).map_or(Rotation::IDENTITY, |axis| {
        let (sine, cosine) = libm::sincos(f64::from(angle) / 2.0);
        let [x, y, z] = scale(axis, sine as f32);
        Rotation([x, y, z, cosine as f32])
    })
}

/// The axis that goes with `llRot2Angle`, or `ZERO_VECTOR` if the angle is next to nothing.
fn rot_to_axis(rotation: Rotation) -> Vector {
    /// Below this sine of half the angle, the axis is lost in rounding.
    const LEAST_SINE: f32 = 0.0005;

    let [x, y, z, s] = normalize(rotation);
    let sine = (1.0 - (s * s).min(1.0)).sqrt();
    if sine < LEAST_SINE {
        return Vector::ZERO;
    }
    Vector(scale([x, y, z], if s < 0.0 { -1.0 } else { 1.0 } / sine))
}

/// The angle of `rotation`, from 0 to pi.
fn rot_to_angle(rotation: Rotation) -> f32 {
    shorter_angle(normalize(rotation)[3])
}

/// The angle of the rotation that leads from one to the other, from 0 to pi.
fn angle_between(from: Rotation, to: Rotation) -> f32 {
    shorter_angle(compose_inverse(normalize(from), normalize(to))[3])
}

/// The shortest rotation from one direction to the other; none if either vector is zero.
fn rot_between(from: Vector, to: Vector) -> Rotation {
    /// Vectors are in line when their cosine is this near to 1 or -1.
    const TOLERANCE: f32 = 1e-5;

    let (Some(from), Some(to)) = (direction(from.0), direction(to.0)) else {
        return Rotation::IDENTITY;
    };
    let cosine = dot(from, to);
    if cosine > 1.0 - TOLERANCE {
        Rotation::IDENTITY
    } else if cosine < TOLERANCE - 1.0 {
        // Any perpendicular axis would do: it is the one nearest to x, or failing that z.
        let axis = perpendicular_part([1.0, 0.0, 0.0], from);
        let usable = direction(axis).filter(|_| dot(axis, axis) >= TOLERANCE * TOLERANCE);
        let [x, y, z] = usable.unwrap_or([0.0, 0.0, 1.0]);
        Rotation([x, y, z, 0.0])
    } else {
        axis_angle_to_rot(Vector(cross(from, to)), acos(cosine))
    }
}

/// The components at length 1. Those within a millionth of it are left alone.
#[inline]
fn normalize(Rotation(components): Rotation) -> [f32; 4] {
    let [x, y, z, s] = components;
    let length = (x * x + y * y + z * z + s * s).sqrt();
    if length <= NEGLIGIBLE_LENGTH {
        Rotation::IDENTITY.0
    } else if (length - 1.0).abs() <= 1e-6 {
        components
    } else {
        scale(components, 1.0 / length)
    }
}

/// Where `rotation` turns x, y and z.
#[inline]
fn axes(rotation: Rotation) -> [[f32; 3]; 3] {
    let [x, y, z, s] = normalize(rotation);
    [
        [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * s), 2.0 * (x * z - y * s)],
        [2.0 * (x * y - z * s), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * s)],
        [2.0 * (x * z + y * s), 2.0 * (y * z - x * s), 1.0 - 2.0 * (x * x + y * y)],
    ]
}

/// The angle of a unit rotation with scalar part `s`, taken the shorter way round.
fn shorter_angle(s: f32) -> f32 {
    let angle = 2.0 * acos(s.clamp(-1.0, 1.0));
    if angle > PI { TAU - angle } else { angle }
}

/// Three axes of length 1 at right angles, of which the first points along `forward`.
#[inline]
fn orthonormal(forward: [f32; 3], left: [f32; 3]) -> [[f32; 3]; 3] {
    let forward = direction(forward).unwrap_or_default();
    let left = direction(perpendicular_part(left, forward)).unwrap_or_default();
    [forward, left, cross(forward, left)]
}

/// The two axes that follow one, in right-handed order.
fn other_axes(axis: usize) -> (usize, usize) {
    ((axis + 1) % 3, (axis + 2) % 3)
}

/// `vector` without its part along the unit vector `axis`.
fn perpendicular_part(vector: [f32; 3], axis: [f32; 3]) -> [f32; 3] {
    let along = dot(vector, axis);
    array::from_fn(|i| vector[i] - axis[i] * along)
}

/// The index of the greatest value; the first of equals.
fn greatest(values: [f64; 3]) -> usize {
    (1..3).fold(0, |best, i| if values[i] > values[best] { i } else { best })
}

bindings! {
    llEuler2Rot => euler_to_rot,
    llRot2Euler => rot_to_euler,
    llAxes2Rot => axes_to_rot,
    llRot2Fwd => rot_to_fwd,
    llRot2Left => rot_to_left,
    llRot2Up => rot_to_up,
    llAxisAngle2Rot => axis_angle_to_rot,
    llRot2Axis => rot_to_axis,
    llRot2Angle => rot_to_angle,
    llAngleBetween => angle_between,
    llRotBetween => rot_between,
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    /// Floats from the mantissas and binary exponents that a grid transcript gives.
    fn measured<const N: usize>(parts: [(i32, i32); N]) -> [f32; N] {
        parts.map(|(mantissa, exponent)| libm::scalbnf(mantissa as f32, exponent))
    }

    #[test]
    fn agrees_with_the_grid_to_the_last_bit() {
        let (a, b) = (Rotation([3.0, 5.0, 7.0, 17.0]), Rotation([0.22, 0.26, 0.38, 0.86]));
        let between = rot_between(Vector([3.0, 5.0, 7.0]), Vector([0.22, 0.26, 0.38]));
        let expected = [(9252908, -30), (11566132, -28), (-9252908, -28), (16751032, -24)];
        assert_eq!(between.0, measured(expected));
        assert_eq!([angle_between(a, b)], measured([(9401827, -26)]));
        assert_eq!([rot_to_angle(a)], measured([(16507425, -24)]));
        assert_eq!(rot_to_axis(a).0, measured([(11049233, -25), (9207693, -24), (12890771, -24)]));
        assert_eq!(rot_to_fwd(a).0, measured([(10102410, -24), (12086811, -24), (-11545610, -25)]));
    }

    #[test]
    fn degenerate_input_is_as_on_the_grid() {
        assert_eq!(axis_angle_to_rot(Vector([0.0, 0.0, 1e-7]), 1.5), Rotation::IDENTITY);
        assert_eq!(rot_to_euler(Rotation([0.5; 4])), Vector([0.0, FRAC_PI_2, FRAC_PI_2]));
        let zero = Vector::ZERO;
        assert_eq!(axes_to_rot(zero, zero, zero), Rotation([1.0, 0.0, 0.0, 0.0]));
    }
}
