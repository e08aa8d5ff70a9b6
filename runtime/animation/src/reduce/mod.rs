//! Choosing which frames become keys. Each reducer gives frames' numbers, in order.

pub(crate) mod anim;
pub(crate) mod bounded;
mod viewer;

use glam::{EulerRot, Quat};
pub(crate) use viewer::moves;

use crate::motion::Track;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reducer {
    /// What Second Life's viewer does at upload. It has no bound on its error.
    #[default]
    Viewer,
    /// The animators' rule of thumb: a frame goes if it has turned by less than this about every
    /// axis since the last one kept.
    Step { degrees: f32 },
    /// Keeps every point near a joint within this of the source, at every frame.
    Bounded { millimetres: f32 },
    /// Keeps every frame.
    None,
}

/// The frames of one track that stay.
#[derive(Default)]
pub(crate) struct Kept {
    pub rotations: Vec<usize>,
    pub positions: Vec<usize>,
}

impl Kept {
    pub fn by_viewer(track: &Track) -> Self {
        Self { rotations: viewer::rotations(track), positions: viewer::positions(track) }
    }

    /// The rule has nothing to say of positions, so they go as in the viewer.
    pub fn by_step(track: &Track, degrees: f32) -> Self {
        let has_turned = |from: Quat, to: Quat| {
            let angles: [f32; 3] = (from.conjugate() * to).to_euler(EulerRot::XYZ).into();
            angles.iter().any(|angle| angle.abs().to_degrees() >= degrees)
        };
        let (frames, mut rotations) = (&track.rotations, vec![1]);
        for frame in 2..frames.len() {
            if frame + 1 == frames.len()
                || has_turned(frames[rotations[rotations.len() - 1]], frames[frame])
            {
                rotations.push(frame);
            }
        }
        Self { rotations, positions: viewer::positions(track) }
    }

    pub fn all(track: &Track) -> Self {
        Self {
            rotations: (1..track.rotations.len()).collect(),
            positions: (1..track.positions.len()).collect(),
        }
    }
}
