//! Triangles on a grid of samples, with a depth buffer.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::lens::{HEIGHT, Lens, SAMPLES, WIDTH};
use crate::colours;

/// The owner of the sky and the ground, and of ground that is in shadow.
const BACKDROP: u16 = 0;
const SHADOW: u16 = 1;
const SHADOW_BRIGHTNESS: f32 = 0.84;
const OUTLINE_BRIGHTNESS: f32 = 0.5;

#[derive(Clone, Copy)]
pub struct Sample {
    pub colour: [u8; 3],
    pub nearness: f32,
    /// Which thing it shows. A line is drawn where two things meet.
    owner: u16,
}

impl Sample {
    pub fn of_backdrop(colour: [u8; 3], nearness: f32) -> Self {
        Self { colour, nearness, owner: BACKDROP }
    }
}

/// The corners are in the eye's frame, with their brightness in W.
pub type Triangle = [Vec4; 3];

/// Row by row, from the top.
#[derive(Default)]
pub struct Raster(pub Vec<Sample>);

impl Raster {
    /// `thing` is a number that no neighbour has.
    pub fn paint(&mut self, lens: &Lens, triangle: Triangle, colour: [u8; 3], thing: usize) {
        let owner = SHADOW + 1 + (thing % 60_000) as u16;
        self.cover(lens, triangle, |sample, nearness, brightness| {
            if nearness > sample.nearness {
                *sample = Sample { colour: colours::dimmed(colour, brightness), nearness, owner };
            }
        });
    }

    /// Lays a colour over what is behind it, so the furthest must come first.
    pub fn glaze(&mut self, lens: &Lens, triangle: Triangle, colour: [u8; 3], opacity: f32) {
        self.cover(lens, triangle, |sample, nearness, brightness| {
            if nearness > sample.nearness {
                let lit = colours::dimmed(colour, brightness);
                sample.colour = colours::mix(sample.colour, lit, opacity);
            }
        });
    }

    /// Darkens the backdrop, once however many shadows fall on it.
    pub fn shade(&mut self, lens: &Lens, triangle: Triangle) {
        self.cover(lens, triangle, |sample, _, _| {
            if sample.owner == BACKDROP {
                sample.colour = colours::dimmed(sample.colour, SHADOW_BRIGHTNESS);
                sample.owner = SHADOW;
            }
        });
    }

    pub fn outline(&mut self) {
        for index in 0..self.0.len() - WIDTH {
            let (here, is_last) = (self.0[index], index % WIDTH == WIDTH - 1);
            let differs = |other: &Sample| other.owner.max(SHADOW) != here.owner.max(SHADOW);
            if differs(&self.0[index + WIDTH]) || (!is_last && differs(&self.0[index + 1])) {
                self.0[index].colour = colours::dimmed(here.colour, OUTLINE_BRIGHTNESS);
            }
        }
    }

    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let mut pixels = Vec::with_capacity(self.0.len() / SAMPLES / SAMPLES);
        for rows in self.0.chunks_exact(WIDTH * SAMPLES) {
            pixels.extend((0..WIDTH).step_by(SAMPLES).map(|left| {
                let mut sum = [0; 3];
                for index in 0..SAMPLES * SAMPLES {
                    let colour = rows[index / SAMPLES * WIDTH + left + index % SAMPLES].colour;
                    sum = [0, 1, 2].map(|part| sum[part] + usize::from(colour[part]));
                }
                sum.map(|sum| (sum / (SAMPLES * SAMPLES)) as u8)
            }));
        }
        pixels
    }

    /// Visits each sample under a triangle that faces the eye, with the nearness and the brightness
    /// there. What is too near is cut off first.
    fn cover(&mut self, lens: &Lens, corners: Triangle, visit: impl Fn(&mut Sample, f32, f32)) {
        let margin = |corner: Vec4| -corner.z - lens.near;
        let (mut kept, mut count) = ([Vec4::ZERO; 4], 0);
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % 3];
            let crosses = (margin(from) >= 0.0) != (margin(to) >= 0.0);
            let crossing = || from.lerp(to, margin(from) / (margin(from) - margin(to)));
            let points = [(margin(from) >= 0.0).then_some(from), crosses.then(crossing)];
            for point in points.into_iter().flatten() {
                kept[count] = lens.project(point.xyz()).extend(point.w);
                count += 1;
            }
        }
        for last in 2..count {
            self.fill([kept[0], kept[last], kept[last - 1]], &visit);
        }
    }

    /// The corners are a column, a row, a nearness and a brightness, clockwise in the picture.
    fn fill(&mut self, [a, b, c]: [Vec4; 3], visit: &impl Fn(&mut Sample, f32, f32)) {
        let (first, second) = (b - a, c - a);
        let area = first.xy().perp_dot(second.xy());
        if area <= 0.0 || !area.is_finite() {
            return;
        }
        let rightwards = (first.zw() * second.y - second.zw() * first.y) / area;
        let downwards = (second.zw() * first.x - first.zw() * second.x) / area;
        let mut corners = [a.xy(), b.xy(), c.xy()];
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        // Two triangles work out the edge that they share alike, so no sample is missed or doubled.
        let edge = |from: Vec2, to: Vec2, y: f32| {
            from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y))
        };
        let first_past = |at: f32, limit: usize| ((at + 0.5) as usize).min(limit);
        for row in first_past(top.y, HEIGHT)..first_past(bottom.y, HEIGHT) {
            let y = row as f32 + 0.5;
            let short = if y <= middle.y { edge(top, middle, y) } else { edge(middle, bottom, y) };
            let ends = [short, edge(top, bottom, y)].map(|x| first_past(x, WIDTH));
            let on_row = a.zw() + downwards * (y - a.y);
            for column in ends[0].min(ends[1])..ends[0].max(ends[1]) {
                let values = on_row + rightwards * (column as f32 + 0.5 - a.x);
                visit(&mut self.0[row * WIDTH + column], values.x, values.y);
            }
        }
    }
}

/// The middle of a triangle, in the eye's frame.
pub fn middle([a, b, c]: Triangle) -> Vec3 {
    (a + b + c).xyz() / 3.0
}
