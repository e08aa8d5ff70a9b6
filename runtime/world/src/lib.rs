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

#[path = "model/agenda.rs"]
mod agenda;
#[path = "model/population/avatar.rs"]
mod avatar;
#[path = "model/blueprint.rs"]
mod blueprint;
#[path = "systems/crossing/mod.rs"]
mod crossing;
#[path = "model/event.rs"]
mod event;
#[path = "model/population/grid.rs"]
mod grid;
#[path = "model/happening.rs"]
mod happening;
#[path = "model/inventory.rs"]
mod inventory;
#[path = "model/key.rs"]
mod key;
mod library;
#[path = "model/population/object.rs"]
mod object;
#[path = "model/pattern.rs"]
mod pattern;
#[path = "systems/animations.rs"]
mod playlist;
#[path = "systems/pools.rs"]
mod pools;
#[path = "systems/objects.rs"]
mod population;
#[path = "model/population/prim.rs"]
mod prim;
#[path = "model/queue.rs"]
mod queue;
#[path = "model/region/mod.rs"]
mod region;
mod saved;
#[path = "systems/scheduler.rs"]
mod scheduler;
#[path = "model/population/script.rs"]
mod script;
#[path = "model/space.rs"]
mod space;
#[path = "model/sparse.rs"]
mod sparse;
#[path = "model/throttle.rs"]
mod throttle;
#[path = "model/time.rs"]
mod time;
#[path = "model/timer.rs"]
mod timer;
#[path = "model/values.rs"]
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
