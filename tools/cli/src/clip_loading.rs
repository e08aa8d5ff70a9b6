//! Waiting for a package of clips, with a progress bar once that takes a while.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lslvm_animation::Library;

const GLANCE: Duration = Duration::from_millis(20);
/// A package that loads sooner shows no bar.
const NOTICEABLE: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

pub struct Waiting<'a> {
    package: &'a str,
    start: Instant,
    /// `None` where no bar is wanted.
    bar: Option<ProgressBar>,
}

impl<'a> Waiting<'a> {
    pub fn new(package: &'a str, shows_bar: bool) -> Self {
        let style = ProgressStyle::with_template("loading animations {bar:40} {percent}%")
            .expect("it is valid");
        let bar = shows_bar.then(|| {
            ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        Self { package, start: Instant::now(), bar }
    }

    /// Waits a little for something to publish. `false` once there is nothing left.
    pub fn goes_on(&self, library: &mut Library) -> bool {
        library.wait(GLANCE);
        if let Some(bar) = self.bar.as_ref().filter(|_| self.start.elapsed() > NOTICEABLE) {
            bar.set_position((library.progress(self.package) * STEPS as f32) as u64);
        }
        library.pending() > 0
    }
}
