//! The poses that a picture is drawn from.

use lslvm_animation::{BONE_COUNT, Frame, Pose};

/// The most figures that a film holds, over all its frames. It bounds the memory of a recording.
pub const MAX_FIGURES: usize = 50_000;

/// One skeleton at one moment.
pub struct Figure {
    pub name: String,
    /// Where the ground would be under it, were it standing.
    pub ground: Frame,
    pub is_seated: bool,
    pub pose: Pose,
    pub playing: Vec<String>,
}

/// Figures, frame by frame.
pub struct Film {
    /// Frames a second.
    rate: u16,
    pub(crate) frames: Vec<Vec<Figure>>,
    /// How many there are in all the frames. An empty frame counts as one.
    figures: usize,
}

impl Figure {
    /// Each bone's place in the world.
    pub(crate) fn bones(&self) -> [Frame; BONE_COUNT] {
        self.pose.in_model_space().map(|bone| self.ground.compose(bone))
    }
}

impl Film {
    pub fn new(rate: u16) -> Self {
        Self { rate, frames: Vec::new(), figures: 0 }
    }

    /// The seconds at which the next frame is to be taken; `None` if there is no room for one.
    pub fn next_time(&self) -> Option<f64> {
        (self.figures < MAX_FIGURES).then(|| self.seconds(self.frames.len()))
    }

    pub fn push(&mut self, figures: Vec<Figure>) {
        self.figures += figures.len().max(1);
        self.frames.push(figures);
    }

    /// Whether anyone changes place, or what they play.
    pub fn has_movement(&self) -> bool {
        let differ = |(a, b): (&Figure, &Figure)| a.ground != b.ground || a.playing != b.playing;
        self.frames.windows(2).any(|pair| pair[0].iter().zip(&pair[1]).any(differ))
    }

    /// The numbers of up to `most` frames, evenly spaced from the first to the last.
    pub(crate) fn spread(&self, most: usize) -> impl ExactSizeIterator<Item = usize> {
        let count = self.frames.len().min(most);
        (0..count).map(move |index| index * (self.frames.len() - 1) / (count - 1).max(1))
    }

    /// How long it lasts, in seconds.
    pub fn duration(&self) -> f64 {
        self.seconds(self.frames.len())
    }

    pub(crate) fn seconds(&self, frame: usize) -> f64 {
        frame as f64 / f64::from(self.rate)
    }
}
