//! The viewer's reduction, with its oddities. It tests only the frame before the newest against
//! the line from the last key, so error can pile up behind it.

use glam::{Quat, Vec3};

use crate::motion::{INCH, Track};

const LEAST_TURN: f32 = 0.001;
const LEAST_MOVE: f32 = 0.001 * INCH;
const POSITION_THRESHOLD: f32 = 0.03 * INCH;

/// How far the ends of the file's X and Y axes are apart under two rotations.
fn distance(a: Quat, b: Quat) -> f32 {
    (a * Vec3::Y).distance(b * Vec3::Y) + (a * Vec3::Z).distance(b * Vec3::Z)
}

/// Whether the viewer takes a joint to move, and so uploads it. It tests neither the last rotation
/// nor the second position.
pub(crate) fn moves(Track { rotations, positions, .. }: &Track) -> bool {
    let turned = &rotations[1..=rotations.len().saturating_sub(2).max(1)];
    let mut moved = positions.iter().enumerate().filter(|&(frame, _)| frame != 2);
    turned.iter().any(|&rotation| distance(rotations[0], rotation) > LEAST_TURN)
        || moved.any(|(_, position)| position.distance(positions[0]) > LEAST_MOVE)
}

pub(super) fn rotations(track: &Track) -> Vec<usize> {
    let (frames, last) = (&track.rotations, track.rotations.len() - 1);
    let threshold = 0.01 / (0.33 * track.depth as f32).max(1.0);
    let (mut kept, mut anchor, mut worst) = (vec![1, last], 1, None::<(f32, usize)>);
    for newest in 3..=last {
        let span = newest - anchor;
        let line = frames[newest] + (frames[anchor] - frames[newest]) / span as f32;
        // Like the viewer, this leaves alone what is already of unit length.
        let predicted = if (line.length() - 1.0).abs() > 1e-6 { line.normalize() } else { line };
        let error = distance(predicted, frames[newest - 1]);
        if error >= threshold || (newest == last && span > 2) {
            anchor = newest - 1;
            kept.push(anchor);
            kept.extend(worst.take().map(|(_, frame)| frame));
        } else if error > worst.map_or(0.0, |(error, _)| error) {
            // The frame that was tested is the one before this.
            worst = Some((error, newest));
        }
    }
    in_order(kept)
}

pub(super) fn positions(Track { positions: frames, .. }: &Track) -> Vec<usize> {
    let Some(last) = frames.len().checked_sub(1) else { return Vec::new() };
    let (mut kept, mut anchor) = (vec![1, last], 1);
    for newest in 3..=last {
        let predicted =
            frames[newest] + (frames[anchor] - frames[newest]) / (newest - anchor) as f32;
        if predicted.distance(frames[newest - 1]) >= POSITION_THRESHOLD {
            anchor = newest - 1;
            kept.push(anchor);
        }
    }
    in_order(kept)
}

fn in_order(mut frames: Vec<usize>) -> Vec<usize> {
    frames.sort_unstable();
    frames.dedup();
    frames
}
