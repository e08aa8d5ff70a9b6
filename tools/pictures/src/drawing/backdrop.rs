//! The sky, the ground and the water. The planes have no end, so they are traced and not filled.

use glam::Vec3;

use super::lens::{HEIGHT, Lens, WIDTH};
use super::raster::{Raster, Sample};
use crate::Land;
use crate::colours::{self, GRID, GROUND, SKY, WATER, WATER_OPACITY};

/// The grid's lines are a metre apart, or ten or a hundred if they would be closer than this many
/// samples.
const FINEST_GRID: f32 = 16.0;

/// `distance` is the depth of the subject. The ground hides nothing that is less than `give` metres
/// under it.
pub fn sky_and_ground(lens: &Lens, ground: f32, distance: f32, give: f32) -> Vec<Sample> {
    let spacing = 10_f32.powf((lens.grain(distance) * FINEST_GRID).log10().ceil().max(0.0));
    let mut samples = Vec::with_capacity(WIDTH * HEIGHT);
    for row in 0..HEIGHT {
        // The eye is never tilted sideways, so a row meets a level plane at one depth.
        let (left, right) = (lens.ray(0, row), lens.ray(WIDTH - 1, row));
        let Some(depth) = depth_of(lens, left, ground) else {
            let colour = if is_under(lens, left, ground) { GROUND } else { SKY };
            samples.extend([Sample::of_backdrop(colour, f32::MIN); WIDTH]);
            continue;
        };
        let nearness = depth_of(lens, left, ground - give).map_or(f32::MIN, |it| lens.nearness(it));
        let [start, end] = [left, right].map(|(from, along)| (from + along * depth).truncate());
        let below = lens.ray(0, row + 1);
        let next =
            depth_of(lens, below, ground).map_or(start, |it| (below.0 + below.1 * it).truncate());
        let step = (end - start) / (WIDTH - 1) as f32;
        let blur = (step.abs() + (next - start).abs()) / spacing;
        // Lines that crowd together in the distance fade, and do not shimmer.
        let line = colours::mix(GROUND, GRID, (1.2 - blur.max_element() * 8.0).clamp(0.0, 1.0));
        samples.extend((0..WIDTH).map(|column| {
            let cell = (start + step * column as f32) / spacing;
            let is_line = [(cell.x, blur.x), (cell.y, blur.y)].into_iter().any(|(at, blur)| {
                let past = (at - at as i32 as f32).abs();
                past.min(1.0 - past) < blur * 0.7
            });
            Sample::of_backdrop(if is_line { line } else { GROUND }, nearness)
        }));
    }
    samples
}

/// Tints what is seen through the water.
pub fn flood(raster: &mut Raster, lens: &Lens, land: Land) {
    if land.water <= land.ground {
        return;
    }
    for (row, samples) in raster.0.chunks_mut(WIDTH).enumerate() {
        let ray = lens.ray(0, row);
        let surface = match depth_of(lens, ray, land.water) {
            Some(depth) => lens.nearness(depth),
            None if ray.0.z < land.water => f32::MAX,
            None => continue,
        };
        for sample in samples.iter_mut().filter(|sample| sample.nearness < surface) {
            sample.colour = colours::mix(sample.colour, WATER, WATER_OPACITY);
        }
    }
}

/// The depth at which a line of sight comes down on a level plane.
fn depth_of(lens: &Lens, (from, along): (Vec3, Vec3), height: f32) -> Option<f32> {
    let depth = (height - from.z) / along.z;
    (along.z < -1e-4 && depth > lens.near).then_some(depth)
}

/// Whether a line of sight is under a plane where the picture begins.
fn is_under(lens: &Lens, (from, along): (Vec3, Vec3), height: f32) -> bool {
    from.z + along.z * lens.near <= height
}
