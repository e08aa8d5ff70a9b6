//! The simulated region. Internal to lslvm: nothing here is a stable interface.
//!
//! Time is virtual: it passes in frames, idle stretches are skipped, and the same seed gives the
//! same run. All that can be observed is one stream of [`Happening`]s.
//!
//! A [`Region`] is plain data: objects, prims, scripts and avatars that name each other by id, and
//! an agenda of what is due. `scheduler` works through the agenda. `library` has one module for
//! each subject, with the functions that scripts call and the things that a visitor can do.
//!
//! The names of the types' fields and variants are the format of a saved world. None may change,
//! and a new field needs a default.
#![forbid(unsafe_code)]

mod agenda;
mod avatar;
mod blueprint;
mod crossing;
mod event;
mod grid;
mod happening;
mod inventory;
mod key;
mod library;
mod object;
mod pattern;
mod playlist;
mod pools;
mod population;
mod prim;
mod queue;
mod region;
mod saved;
mod scheduler;
mod script;
mod space;
mod sparse;
mod throttle;
mod time;
mod timer;
mod values;

pub use avatar::{Movement, Visitor};
pub use blueprint::{Blueprint, BlueprintId, CodeId, PrimPlan, ScriptCode};
pub use crossing::{Parcel, Traveller};
pub use happening::{ChatRange, Happening, HappeningKind, Origin, SoundAction};
pub use inventory::{Asset, Item, Masks};
pub use key::Key;
pub use library::{Click, HttpFixture, Mail, Obstacle, TEXT_BOX_BUTTON, is_simulated};
pub use pattern::Pattern;
pub use playlist::Performer;
pub use pools::Pool;
use region::ScriptId;
pub use region::{AvatarId, MemoryReport, PrimId, Refusal, Region, Settings};
pub use scheduler::Ending;
pub use space::{Placement, REGION_CENTRE};
pub use time::WorldTime;
