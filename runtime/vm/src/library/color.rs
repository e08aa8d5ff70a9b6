//! The sRGB transfer curve. Components outside 0 to 1 are not clamped.

use lslvm_compiler::Vector;

use crate::routine::bindings;

/// The slope of the straight part of the curve, near black.
const SLOPE: f32 = 12.92;
const GAMMA: f32 = 2.4;
const OFFSET: f32 = 0.055;
const SCALE: f32 = 1.055;

/// A linear colour in sRGB.
fn linear_to_srgb(color: Vector) -> Vector {
    Vector(color.0.map(|level| {
        if level <= 0.0031308 { level * SLOPE } else { SCALE * pow(level, 1.0 / GAMMA) - OFFSET }
    }))
}

/// An sRGB colour in linear RGB.
fn srgb_to_linear(color: Vector) -> Vector {
    Vector(color.0.map(|level| {
        if level <= 0.04045 { level / SLOPE } else { pow((level + OFFSET) / SCALE, GAMMA) }
    }))
}

fn pow(base: f32, exponent: f32) -> f32 {
    libm::pow(base.into(), exponent.into()) as f32
}

bindings! {
    llLinear2sRGB => linear_to_srgb,
    llsRGB2Linear => srgb_to_linear,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::format;

    #[test]
    fn converts_as_on_the_grid() {
        let linear = srgb_to_linear(Vector([2.0, -1.0, 0.04045]));
        assert_eq!(format::vector(linear).as_str(), "<4.95385, -0.07740, 0.00313>");
        let srgb = linear_to_srgb(Vector([2.0, -1.0, 0.0031308]));
        assert_eq!(format::vector(srgb).as_str(), "<1.35326, -12.92000, 0.04045>");
    }
}
