//! Triangles, and how a curved surface is cut into them.

use glam::Vec3;

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// For each vertex, the number of the prim's face that it is on.
    pub faces: Vec<u8>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u16; 3]>,
}

impl Mesh {
    /// Adds a smooth surface, with a vertex for each pair of a column and a row. Seen from outside,
    /// the columns run to the right where the rows run upwards.
    pub(crate) fn add_patch(
        &mut self,
        face: u8,
        columns: &[f32],
        rows: &[f32],
        surface: impl Fn(f32, f32) -> Vec3,
    ) {
        let first = self.positions.len();
        for &row in rows {
            for &column in columns {
                let ([left, u, right], [below, v, above]) =
                    (around(column, columns), around(row, rows));
                let across = (surface(right, v) - surface(left, v)).normalize_or_zero();
                let up = (surface(u, above) - surface(u, below)).normalize_or_zero();
                self.positions.push(surface(column, row));
                self.normals.push(across.cross(up).normalize_or(Vec3::Z));
                self.faces.push(face);
            }
        }
        for row in 1..rows.len() {
            for column in 1..columns.len() {
                let top = first + row * columns.len() + column;
                let bottom = top - columns.len();
                for corners in [[bottom - 1, bottom, top], [bottom - 1, top, top - 1]] {
                    let [a, b, c] = corners.map(|corner| self.positions[corner]);
                    // Where a surface comes to a point, half of the triangles have no area.
                    if (b - a).cross(c - a).length_squared() > 1e-16 {
                        self.triangles.push(corners.map(|corner| corner as u16));
                    }
                }
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.positions.capacity() * (2 * size_of::<Vec3>() + 1)
            + self.triangles.capacity() * size_of::<[u16; 3]>()
    }
}

/// `count` equal steps from one number to another, with both ends.
pub fn steps(from: f32, to: f32, count: usize) -> Vec<f32> {
    (0..=count).map(|step| from + (to - from) * step as f32 / count as f32).collect()
}

/// Three close numbers for measuring a slope. They keep inside the ends, where there can be a pole
/// or a crease.
fn around(value: f32, all: &[f32]) -> [f32; 3] {
    let (first, last) = (all[0], all[all.len() - 1]);
    let step = (last - first) / 400.0;
    let middle = value.max(first.min(last) + step.abs()).min(first.max(last) - step.abs());
    [middle - step, middle, middle + step]
}
