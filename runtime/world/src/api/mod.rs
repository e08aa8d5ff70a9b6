//! [`Region`]: what other crates can do with a region, by subject.
//!
//! Its methods hand over to the systems, or read the model. This is also where the layers that must
//! not know each other meet: the scheduler is given the library, and a crossing the stored format.

pub mod animation;
pub mod appearance;
mod avatars;
mod inspection;
mod objects;
mod running;
pub mod saving;
mod scripts;
mod setup;

use std::collections::BTreeMap;
use std::ops::Index;

use crate::model::ids::{AvatarId, PrimId};
use crate::model::population::avatar::Avatar;
use crate::model::region::RegionState;

/// One simulated region. Indexing it by an [`AvatarId`] gives that avatar.
pub struct Region {
    state: RegionState,
    /// What objects are called from outside. A name outlasts its object.
    pub names: BTreeMap<String, PrimId>,
}

impl Index<AvatarId> for Region {
    type Output = Avatar;

    fn index(&self, id: AvatarId) -> &Avatar {
        &self.state[id]
    }
}
