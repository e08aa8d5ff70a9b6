//! Objects' shapes, and an index of those that are not awake. It is made when physics or a ray first
//! asks, and all that it holds follows from the objects alone.

use std::sync::Arc;

use lslvm_physics::Index;
use slotmap::{Key, SecondaryMap};

use crate::model::ids::ObjectId;
use crate::model::physics::shape::{Figures, Shape};
use crate::model::space::Placement;

#[derive(Default)]
pub(crate) struct Scenery {
    pub(super) entries: SecondaryMap<ObjectId, Entry>,
    /// Objects that are not physical, and then those that sleep. They are apart so that looking for
    /// sleepers, which every move does, never rebuilds the shape of a large building.
    pub(super) layers: [Layer; 2],
    pub(super) figures: Figures,
}

pub(super) const FIXED: usize = 0;
pub(super) const SLEEPING: usize = 1;

#[derive(Default)]
pub(super) struct Layer {
    pub(super) index: Index,
    /// By the number that each has in the index.
    pub(super) indexed: Vec<ObjectId>,
    /// Those whose place in the index may be wrong.
    pub(super) stale: Vec<ObjectId>,
}

#[derive(Default)]
pub(super) struct Entry {
    pub(super) shape: Option<Arc<Shape>>,
    /// The shape with sitters who are placed so.
    pub(super) laden: Option<(Vec<Placement>, Arc<Shape>)>,
    /// These two are by layer.
    pub(super) is_stale: [bool; 2],
    pub(super) is_indexed: [bool; 2],
}

impl Scenery {
    pub(super) fn entry(&mut self, id: ObjectId) -> &mut Entry {
        self.entries.entry(id).expect("the object exists").or_default()
    }

    pub(super) fn forget(&mut self, id: ObjectId) {
        self.entries.remove(id);
        for layer in &mut self.layers {
            layer.index.put(number_of(id), None);
            // A layer that is never searched must not keep the dead.
            if layer.stale.len() > 2 * self.entries.len() {
                layer.stale.retain(|&id| self.entries.contains_key(id));
            }
        }
    }
}

/// An id's slot, which is small.
pub(super) fn number_of(id: ObjectId) -> u32 {
    id.data().as_ffi() as u32
}
