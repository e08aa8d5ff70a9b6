//! The simulated region. Internal to lslvm: nothing here is a stable interface.
//!
//! Time is virtual: it passes in frames, idle stretches are skipped, and the same seed gives the
//! same run. All that can be observed is one stream of [`Happening`]s.
//!
//! ```text
//! api ─▶ library ─▶ systems ─▶ model
//!  └───▶ saved ──────────────────▲
//! ```
//!
//! | Layer | Holds |
//! |---|---|
//! | `model` | All state, with how each piece is saved, checked and taken across a border |
//! | `systems` | The rules that change it, as free functions |
//! | `library` | LSL's functions: their arguments, permissions and complaints |
//! | `saved` | The stored format, its versions and its validation |
//! | `api` | [`Region`], which joins the layers and is all that other crates can call |
//!
//! A layer uses only those that its arrows lead to, and no modules import each other in a circle.
//! `tests/layers.rs` holds the crate to both.
#![forbid(unsafe_code)]

mod api;
mod library;
mod model;
mod saved;
mod systems;

pub use api::Region;
pub use api::animation::Performer;
pub use api::appearance::VisiblePrim;
pub use api::saving::SavedTraveller;
pub use library::table::{is_inert, is_simulated};
pub use model::animation::GazeTarget;
pub use model::assets::ScriptCode;
pub use model::blueprint::{Blueprint, PrimPlan};
pub use model::census::MemoryReport;
pub use model::dialog::TEXT_BOX_BUTTON;
pub use model::event::Click;
pub use model::happening::{ChatRange, Happening, HappeningKind, Origin, SoundAction};
pub use model::ids::{AvatarId, BlueprintId, CodeId, PrimId, ScriptId};
pub use model::inventory::{Asset, Item, Masks};
pub use model::key::Key;
pub use model::mail::Mail;
pub use model::notation::{quoted, written, written_call};
pub use model::pattern::Pattern;
pub use model::physique::Movement;
pub use model::population::avatar::Visitor;
pub use model::refusal::Refusal;
pub use model::setup::{Pool, Settings};
pub use model::space::{Placement, REGION_CENTRE};
pub use model::time::WorldTime;
pub use model::watching::{Moment, ScriptWatcher, SharedWatcher};
pub use model::web::HttpFixture;
pub use systems::contacts::Obstacle;
pub use systems::crossing::Traveller;
pub use systems::scheduler::Ending;
