//! Settles a chain of points that springs join, with its two ends fixed.

use glam::Vec3;

use super::constraint::LONGEST_CHAIN;

const STIFFNESS: f32 = 0.7;
const VELOCITY_KEPT: f32 = 0.7;
const MIN_PASSES: usize = 3;
const MAX_PASSES: usize = 20;

/// A force below this is as good as none.
const SETTLED: f32 = 0.0005;

/// `lengths[i]` is the rest length between `places[i]` and `places[i + 1]`.
pub(super) fn relax(places: &mut [Vec3], lengths: &[f32]) {
    let mut velocities = [Vec3::ZERO; LONGEST_CHAIN];
    for pass in 1..=MAX_PASSES {
        let mut is_settled = true;
        for joint in 1..places.len() - 1 {
            let pull = |neighbour: usize, length: f32| {
                let towards = places[neighbour] - places[joint];
                towards * (towards.length() - length) * STIFFNESS
            };
            let force = pull(joint - 1, lengths[joint - 1]) + pull(joint + 1, lengths[joint]);
            is_settled &= force.length() < SETTLED;
            velocities[joint] *= VELOCITY_KEPT;
            places[joint] += velocities[joint] + force / 2.0;
            velocities[joint] += force;
        }
        if is_settled && pass >= MIN_PASSES {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_force_gets_three_passes() {
        // On a line, with the ends 2 apart and lengths of 1, the force is -1.4 times the error.
        // An error of 1 leaves 0.3 and a velocity of -1.4; then -0.89 and -1.4; then -1.247.
        let error = 1e-4;
        let mut places = [Vec3::NEG_X, Vec3::X * error, Vec3::X];
        relax(&mut places, &[1.0, 1.0]);
        assert!((places[1].x / error + 1.247).abs() < 0.01, "{places:?}");
    }
}
