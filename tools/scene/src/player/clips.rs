//! Loading the clips of a scene's objects.

use std::time::Duration;

use lslvm_animation::{ClipId, Library};

use super::Player;
use crate::{Error, Problem, Warning};

/// How often progress is reported while clips load.
const REPORT_INTERVAL: Duration = Duration::from_millis(20);

impl Player<'_> {
    /// Loads an object's clips. The world's clock stands still meanwhile, so that a run repeats.
    /// In real time it goes on, and each clip plays from when it arrives.
    pub(super) fn load_clips(&mut self, object: &str) -> Result<(), Error> {
        let package = self.world.packages.get(&(self.world.region().number(), object.into()));
        self.load_package(object, &package.cloned().unwrap_or_default())
    }

    pub(super) fn load_package(&mut self, package: &str, clips: &[ClipId]) -> Result<(), Error> {
        let region = self.world.regions.focused_mut();
        region.library().load(package, clips);
        if self.world.paced_from.is_some() || clips.is_empty() {
            return Ok(());
        }
        let mut failed = Vec::new();
        while let Some(done) = wait_for_clips(region.library(), package) {
            self.observers.iter_mut().for_each(|observer| observer.loading_clips(Some(done)));
            failed.extend(region.publish_clips());
        }
        self.observers.iter_mut().for_each(|observer| observer.loading_clips(None));
        self.report_bad_clips(failed)
    }

    /// A bad clip's item stays, as a name with no motion.
    pub(super) fn report_bad_clips(
        &mut self,
        failed: Vec<(String, lslvm_animation::Error)>,
    ) -> Result<(), Error> {
        for (file, cause) in failed {
            let problem = Problem::warning(format_args!("`{file}` will move nothing: {cause}"));
            self.warn([Warning::Other(problem)])?;
            self.world.bad_clips.push((file, cause));
        }
        Ok(())
    }
}

/// Waits a little for a clip to publish, and gives the share of `package` that is loaded. It gives
/// `None` once every clip has been published.
pub fn wait_for_clips(library: &mut Library, package: &str) -> Option<f32> {
    library.wait(REPORT_INTERVAL);
    (library.pending() > 0).then(|| library.progress(package))
}
