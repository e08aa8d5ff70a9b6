//! A touch or a collision in progress, and a script's filter on collisions.

use serde::{Deserialize, Serialize};

use super::border::{Border, Portable, portable};
use super::event::{Detected, RaisedEvent};
use super::ids::PrimId;
use super::key::Key;

/// A touch or a collision that has stages still to be raised.
#[derive(Serialize, Deserialize)]
pub(crate) struct Contact {
    pub prim: PrimId,
    /// The next stage's event.
    pub raised: RaisedEvent,
}

impl Contact {
    pub fn is_valid(&self) -> bool {
        // A contact whose prim has gone ends by itself.
        let Self { prim: _, raised } = self;
        raised.is_valid()
    }

    pub fn cross(&self, border: &impl Border) -> Option<Self> {
        Some(Self { prim: border.prim(self.prim)?, raised: self.raised.unchanged() })
    }
}

/// What `llCollisionFilter` has set. An empty name or a null key matches anything.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CollisionFilter {
    pub name: String,
    pub key: Key,
    /// Whether the script feels only what matches, or only what does not.
    pub accepts: bool,
}

portable!(CollisionFilter { name, key, accepts });

impl CollisionFilter {
    pub fn lets_through(&self, other: &Detected) -> bool {
        let matches = (self.name.is_empty() || self.name == *other.name)
            && (self.key.is_null() || self.key == other.key);
        matches == self.accepts
    }
}
