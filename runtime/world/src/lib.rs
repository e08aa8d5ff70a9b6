//! The simulated region. Internal to lslvm: nothing here is a stable interface.
//!
//! Time is virtual: it passes in frames, idle stretches are skipped, and the same seed gives the
//! same run. All that can be observed is one stream of [`Happening`]s.
#![forbid(unsafe_code)]

mod happening;
mod library;
mod region;
mod script;
mod time;
mod timer;

pub use happening::{ChatRange, Happening, HappeningKind};
pub use region::{Ending, Region, ScriptId};
pub use time::WorldTime;
