//! Lengths and directions. Second Life computes these in `f32` throughout.

use lslvm_compiler::Vector;
pub use lslvm_compiler::geometry::NEGLIGIBLE_LENGTH;
use lslvm_compiler::geometry::dot;

use crate::routine::bindings;

/// The length of `vector`.
#[inline(always)]
pub fn vec_mag(vector: Vector) -> f32 {
    dot(vector.0, vector.0).sqrt()
}

/// The distance between two points.
#[inline(always)]
pub fn vec_dist(from: Vector, to: Vector) -> f32 {
    vec_mag(Vector(std::array::from_fn(|axis| from.0[axis] - to.0[axis])))
}

/// `vector` scaled to length 1, or `ZERO_VECTOR` if it has no direction.
#[inline(always)]
pub fn vec_norm(vector: Vector) -> Vector {
    direction(vector.0).map_or(Vector::ZERO, Vector)
}

#[inline]
pub fn direction(vector: [f32; 3]) -> Option<[f32; 3]> {
    let length = vec_mag(Vector(vector));
    if length <= NEGLIGIBLE_LENGTH { None } else { Some(scale(vector, 1.0 / length)) }
}

#[inline]
pub fn scale<const N: usize>(components: [f32; N], factor: f32) -> [f32; N] {
    components.map(|component| component * factor)
}

bindings! {
    llVecMag => vec_mag,
    llVecDist => vec_dist,
    llVecNorm => vec_norm,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalises_as_on_the_grid() {
        assert_eq!(vec_norm(Vector([0.0, 0.0, 1e-7])), Vector::ZERO);
        let measured = scale([5_524_616.0, 9_207_694.0, 12_890_771.0], 1.0 / 16_777_216.0);
        assert_eq!(vec_norm(Vector([3.0, 5.0, 7.0])).0, measured);
    }
}
