//! One prim: the part of an object that has a key, a shape and an inventory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec3;
use lslvm_compiler::Value;
use serde::{Deserialize, Serialize};

use crate::inventory::Inventory;
use crate::library::{Mail, PlayingSound};
use crate::region::ObjectId;
use crate::sparse::Sparse;
use crate::values::cut;
use crate::{Key, Placement, ScriptId};

pub(crate) const SMALLEST_SIZE: f32 = 0.01;
pub(crate) const LARGEST_SIZE: f32 = 64.0;
const NAME_BYTES: usize = 63;
const DESCRIPTION_BYTES: usize = 127;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Prim {
    pub(crate) key: Key,
    #[serde(skip)]
    pub(crate) object: ObjectId,
    /// See [`Origin::object`](crate::Origin::object).
    pub(crate) label: Arc<str>,
    pub(crate) name: Arc<str>,
    pub(crate) description: String,
    /// A child's is relative to the root, a worn root's to its wearer, and otherwise to the region.
    pub(crate) local: Placement,
    pub(crate) size: Vec3,
    pub(crate) inventory: Inventory,
    pub(crate) scripts: Vec<ScriptId>,
    /// The `PRIM_*` rules that have been set, by rule and face. The others have their defaults.
    pub(crate) parameters: Sparse<BTreeMap<(i32, usize), Vec<Value>>>,
    /// The `PRIM_MEDIA_*` rules that have been set, by face and rule.
    pub(crate) media: Sparse<BTreeMap<(usize, i32), Value>>,
    /// What is set for viewers to show, such as particles, by name.
    pub(crate) settings: Sparse<BTreeMap<String, Vec<Value>>>,
    pub(crate) sit_target: Option<Placement>,
    pub(crate) sound: Option<Box<PlayingSound>>,
    /// `PASS_*`.
    pub(crate) passes_touches: i32,
    pub(crate) passes_collisions: i32,
    pub(crate) allows_drop: bool,
    pub(crate) script_pin: i32,
    pub(crate) mail: Sparse<VecDeque<Mail>>,
}

impl Prim {
    pub(crate) fn rename(&mut self, name: &str) {
        let name = plain(name, NAME_BYTES);
        self.name = if name == *self.label { self.label.clone() } else { name.into() };
    }

    pub(crate) fn describe(&mut self, description: &str) {
        self.description = plain(description, DESCRIPTION_BYTES);
    }

    /// Whether the size has changed.
    pub(crate) fn resize(&mut self, size: Vec3) -> bool {
        let size = size.clamp(Vec3::splat(SMALLEST_SIZE), Vec3::splat(LARGEST_SIZE));
        std::mem::replace(&mut self.size, size) != size
    }

    pub(crate) fn setting(&self, name: &str) -> &[Value] {
        self.settings.get(name).map_or(&[], Vec::as_slice)
    }
}

/// A bar, and each byte that is not printable ASCII, becomes a question mark.
fn plain(text: &str, bytes: usize) -> String {
    let is_kept = |byte| (b' '..=b'~').contains(&byte) && byte != b'|';
    cut(text, bytes).bytes().map(|byte| if is_kept(byte) { byte as char } else { '?' }).collect()
}
