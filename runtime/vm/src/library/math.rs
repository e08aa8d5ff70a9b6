//! Functions of numbers. Each is computed in `f64` and rounded once.

use lslvm_compiler::ir::float_to_int;

use crate::routine::bindings;

/// The size of `value`. The most negative integer has none, and stays as it is.
#[inline(always)]
pub fn abs(value: i32) -> i32 {
    value.wrapping_abs()
}

/// The size of `value`. -0.0 keeps its sign.
#[inline(always)]
pub fn fabs(value: f32) -> f32 {
    if value < 0.0 { -value } else { value }
}

/// `(integer)` of a float: towards zero, and the most negative integer for whatever does not fit.
#[inline]
pub fn truncate(value: f32) -> i32 {
    float_to_int(value.into())
}

/// The greatest integer not above `value`.
#[inline(always)]
pub fn floor(value: f32) -> i32 {
    truncate(value.floor())
}

/// The least integer not below `value`.
#[inline(always)]
pub fn ceil(value: f32) -> i32 {
    truncate(value.ceil())
}

/// The nearest integer; halves go up.
#[inline(always)]
pub fn round(value: f32) -> i32 {
    floor(value + 0.5)
}

/// The square root; NaN for a negative number.
#[inline(always)]
pub fn sqrt(value: f32) -> f32 {
    value.sqrt()
}

/// `base` to the power `exponent`. Unlike C's, it never hides a NaN and never gives -0.0.
fn pow(base: f32, exponent: f32) -> f32 {
    if base.is_nan() || exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) {
        return f32::NAN;
    }
    libm::pow(base.into(), exponent.into()) as f32 + 0.0
}

/// The natural logarithm; 0.0 unless `value` is positive.
fn log(value: f32) -> f32 {
    if value > 0.0 { libm::log(value.into()) as f32 } else { 0.0 }
}

/// The logarithm to base ten; 0.0 unless `value` is positive.
fn log10(value: f32) -> f32 {
    if value > 0.0 { libm::log10(value.into()) as f32 } else { 0.0 }
}

/// The sine of an angle in radians.
fn sin(angle: f32) -> f32 {
    periodic(libm::sin, angle)
}

/// The cosine of an angle in radians.
fn cos(angle: f32) -> f32 {
    periodic(libm::cos, angle)
}

/// The tangent of an angle in radians.
fn tan(angle: f32) -> f32 {
    periodic(libm::tan, angle)
}

/// Treats large angles as the x87 instructions behind Second Life's trigonometry do: they are
/// reduced by a 66-bit pi, and from 2^63 on they are returned as they are.
#[inline]
fn periodic(function: impl Fn(f64) -> f64, angle: f32) -> f32 {
    const WHOLE_NUMBERS_ONLY: f32 = (1 << 23) as f32;
    const IRREDUCIBLE: f32 = (1_u64 << 63) as f32;
    const FIXED_POINT_ONE: u128 = 1 << 64;
    const FIXED_POINT_TURN: u128 = 0x6_487E_D511_0B46_11A6;

    let size = angle.abs();
    if size < WHOLE_NUMBERS_ONLY || !size.is_finite() {
        function(angle.into()) as f32
    } else if size < IRREDUCIBLE {
        let reduced = (size as u128 * FIXED_POINT_ONE % FIXED_POINT_TURN) as f64;
        function((reduced / FIXED_POINT_ONE as f64).copysign(angle.into())) as f32
    } else {
        angle
    }
}

/// The angle whose sine is `value`; NaN outside -1 to 1.
fn asin(value: f32) -> f32 {
    libm::asin(value.into()) as f32
}

/// The angle whose cosine is `value`; NaN outside -1 to 1.
pub fn acos(value: f32) -> f32 {
    libm::acos(value.into()) as f32
}

/// The angle from the x axis to the point (x, y); NaN if both are infinite, and never -0.0.
pub fn atan2(y: f32, x: f32) -> f32 {
    if y.is_infinite() && x.is_infinite() {
        return f32::NAN;
    }
    libm::atan2(y.into(), x.into()) as f32 + 0.0
}

/// `base` to the power `exponent`, modulo `modulus`, all read as unsigned; 0 if `modulus` is 0.
fn mod_pow(base: i32, exponent: i32, modulus: i32) -> i32 {
    let [mut square, mut exponent, modulus] =
        [base, exponent, modulus].map(|value| u64::from(value.cast_unsigned()));
    if modulus <= 1 {
        return 0;
    }
    let mut power = 1;
    while exponent != 0 {
        if exponent & 1 == 1 {
            power = power * square % modulus;
        }
        square = square * square % modulus;
        exponent >>= 1;
    }
    power as i32
}

bindings! {
    llAbs => abs,
    llFabs => fabs,
    llFloor => floor,
    llCeil => ceil,
    llRound => round,
    llSqrt => sqrt,
    llPow => pow,
    llLog => log,
    llLog10 => log10,
    llSin => sin,
    llCos => cos,
    llTan => tan,
    llAsin => asin,
    llAcos => acos,
    llAtan2 => atan2,
    llModPow => mod_pow,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edge_cases_are_as_on_the_grid() {
        assert_eq!([0.49999997, -0.5, -2.5, 1e10].map(round), [1, 0, -2, i32::MIN]);
        assert!(fabs(-0.0).is_sign_negative());
        assert_eq!(tan(1e30), 1e30);
        assert_eq!(atan2(-0.0, -1.0), -std::f32::consts::PI);
        assert_eq!([mod_pow(-2, 3, 7), mod_pow(2, -1, 7), mod_pow(2, 3, -7)], [1, 1, 8]);
        assert_eq!(mod_pow(3, i32::MAX, 65537), 21846);
    }
}
