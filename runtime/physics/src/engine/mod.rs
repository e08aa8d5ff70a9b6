//! All that uses rapier.

mod building;
mod convert;
mod crowding;
mod index;
mod journal;
mod live;
mod shapes;
mod simulation;
mod solid;
mod sweeps;

pub use index::Index;
pub use simulation::Simulation;
pub use solid::Solid;

/// In metres a second squared.
pub const GRAVITY: f32 = 9.8;
