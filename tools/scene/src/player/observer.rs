//! How a player tells of what goes on. It prints, draws and records nothing itself.

use std::io;

use lslvm_world::{Happening, WorldTime};

use crate::{Regions, Scene, Scripts, Warning, World};

/// An error from any method ends the play, as [`Error::Observer`](crate::Error::Observer).
pub trait Observer {
    /// `region` is the region's name, while there are several.
    fn happening(
        &mut self,
        _happening: &Happening,
        _region: Option<&str>,
        _scripts: &Scripts,
    ) -> io::Result<()> {
        Ok(())
    }

    /// A line of the scene is about to make something happen.
    fn action(&mut self, _now: WorldTime, _line: u32, _text: &str) -> io::Result<()> {
        Ok(())
    }

    fn warning(&mut self, _warning: &Warning) -> io::Result<()> {
        Ok(())
    }

    /// The regions will stay as they are until `next`, which may be now. They are mutable only
    /// because taking a pose fills a cache: an observer must change nothing that a script can see.
    fn at_rest(&mut self, _regions: &mut Regions, _next: WorldTime) {}

    /// Whether [`Observer::at_rest`] must come between every two frames in which a script runs.
    fn watches_every_frame(&self) -> bool {
        false
    }

    /// While scripts are watched, this comes after each task. It may give [instant](Scene::is_instant) lines to play now.
    fn interjection(&mut self, _world: &World) -> Option<Scene> {
        None
    }

    /// The world stands still while clips load. `done` is from 0 to 1, or `None` once it is over.
    fn loading_clips(&mut self, _done: Option<f32>) {}
}

/// Keeps the warnings, to be shown later or not at all.
impl Observer for Vec<Warning> {
    fn warning(&mut self, warning: &Warning) -> io::Result<()> {
        self.push(warning.clone());
        Ok(())
    }
}
