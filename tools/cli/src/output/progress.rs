//! A progress bar for clips that take a while to load.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Clips that load sooner show no bar.
const NOTICEABLE: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// The bar is cleared when this is dropped.
pub struct ClipProgress {
    start: Instant,
    bar: ProgressBar,
}

impl ClipProgress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("loading animations {bar:40} {percent}%")
            .expect("the template is valid");
        let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { start: Instant::now(), bar }
    }

    /// `done` is from 0 to 1.
    pub fn show(&self, done: f32) {
        if self.start.elapsed() > NOTICEABLE {
            self.bar.set_position((done * STEPS as f32) as u64);
        }
    }
}
