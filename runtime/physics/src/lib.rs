//! Bodies, contacts, rays and joints. Internal to lslvm: nothing here is a stable interface.
//!
//! The caller owns every body's state, and hands all that matter to each [`Simulation::step`]. A
//! [`Solid`] and an [`Index`] only save work, and can always be made again.
//!
//! Without the feature `rapier`, bodies keep their speed, and nothing falls, touches or is hit.
#![forbid(unsafe_code)]

mod body;
mod part;
mod space;

#[cfg_attr(feature = "rapier", path = "engine/mod.rs")]
#[cfg_attr(not(feature = "rapier"), path = "emptiness.rs")]
mod engine;

pub use body::{Body, Joint, Motion, Nature, Outcome, Presence, Role, STEP, Side, Touch};
pub use engine::{GRAVITY, Index, Simulation, Solid};
pub use part::{Form, Part, Surface};
pub use space::{Bounds, Hit, Pose};
