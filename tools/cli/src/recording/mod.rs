//! The observers that keep what a picture or a report page shows of a run.

mod camera;
mod journal;
mod prim_shape;

pub use camera::Camera;
pub use journal::{Entry, Journal, Sample};
use lslvm_scene::Observer;
use lslvm_world::WorldTime;

/// Frames a second, where only a report page wants the motion.
const PAGE_FRAME_RATE: u16 = 25;

pub struct Recording {
    pub journal: Option<Journal>,
    pub camera: Option<Camera>,
}

impl Recording {
    /// Keeps only what is needed: for a page, for a picture of that frame rate, or for both.
    pub fn new(for_page: bool, picture_rate: Option<u16>, start: WorldTime) -> Self {
        let rate = picture_rate.or(for_page.then_some(PAGE_FRAME_RATE));
        Self {
            journal: for_page.then(Journal::default),
            camera: rate.map(|rate| Camera::new(rate, start)),
        }
    }

    pub fn observers(&mut self) -> impl Iterator<Item = &mut dyn Observer> {
        let journal = self.journal.iter_mut().map(|journal| journal as &mut dyn Observer);
        journal.chain(self.camera.iter_mut().map(|camera| camera as &mut dyn Observer))
    }
}
