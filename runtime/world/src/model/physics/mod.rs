//! What moves by physics, and the laws that steer it between two steps of the solver.
//!
//! No number here is checked on loading. [`drift::bounded`] stands between them and the solver.

pub mod anatomy;
pub mod body;
pub mod character;
pub mod collision;
pub mod doll;
pub mod drift;
pub mod drives;
pub mod footprint;
pub mod material;
pub mod shape;
pub mod vehicle;
pub mod walker;

use std::collections::BTreeMap;

use lslvm_physics::Simulation;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use self::collision::Collision;
use super::ids::ObjectId;
use super::key::Key;

/// The region's own share of physics. None of it crosses.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Physics {
    /// By the key of the prim or avatar that feels each, and that of the other root or avatar. The
    /// ground's is the null key.
    pub collisions: BTreeMap<(Key, Key), Collision>,
    /// Whether a step is in the agenda.
    pub is_booked: bool,
    /// The first free place for a review of a character's errand. Each frame has a few.
    #[serde(default)]
    pub next_review: u64,
    #[serde(serialize_with = "write_simulation", deserialize_with = "read_simulation")]
    pub simulation: Simulation,
    /// The objects that are awake, by their serial numbers. It is rebuilt on loading.
    #[serde(skip)]
    pub awake: BTreeMap<u64, ObjectId>,
    /// Until some object has been physical, nothing that moves need look for sleepers.
    #[serde(skip)]
    pub has_had_bodies: bool,
}

fn write_simulation<S: Serializer>(
    simulation: &Simulation,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&simulation.save())
}

fn read_simulation<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Simulation, D::Error> {
    ByteBuf::deserialize(deserializer).map(|bytes| Simulation::restore(&bytes))
}
