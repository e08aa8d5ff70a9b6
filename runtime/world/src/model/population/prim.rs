//! One prim: the part of an object that has a key, a shape and an inventory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::PRIM_TYPE;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use crate::model::blueprint::PrimPlan;
use crate::model::border::{Border, Portable, portable};
use crate::model::ids::{ObjectId, ScriptId};
use crate::model::inventory::Inventory;
use crate::model::key::Key;
use crate::model::mail::Mail;
use crate::model::parameters::Parameters;
use crate::model::parameters::shape;
use crate::model::sharing;
use crate::model::space::Placement;
use crate::model::sparse::Sparse;
use crate::model::time::{FRAMES_PER_SECOND, WorldTime};
use crate::model::validation::{KnownIds, Verdict};
use crate::model::values::cut;

pub(crate) const SMALLEST_SIZE: f32 = 0.01;
pub(crate) const LARGEST_SIZE: f32 = 64.0;
/// The least time between two rebuilds of a prim's physical shape.
const REBUILD_INTERVAL: WorldTime = WorldTime::frames(FRAMES_PER_SECOND);
const NAME_BYTES: usize = 63;
const DESCRIPTION_BYTES: usize = 127;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Prim {
    pub key: Key,
    /// It is set again on loading, from the objects' lists of prims.
    #[serde(skip)]
    pub object: ObjectId,
    /// The name under which its object came into the region, which no script can change.
    #[serde(with = "sharing")]
    pub label: Arc<str>,
    pub name: Arc<str>,
    pub description: String,
    pub(super) local: Placement,
    pub size: Vec3,
    /// The latest rebuilding of its physical shape, if a script has ever resized it.
    #[serde(default)]
    rebuild: Option<Box<Rebuild>>,
    pub inventory: Inventory,
    pub scripts: Vec<ScriptId>,
    pub parameters: Parameters,
    /// The `PRIM_MEDIA_*` rules that have been set, by face and rule.
    pub media: Sparse<BTreeMap<(usize, i32), Value>>,
    /// What is set only for viewers to show, such as particles, by name.
    #[serde(rename = "settings")]
    pub effects: Sparse<BTreeMap<String, Vec<Value>>>,
    pub sit_target: Option<Placement>,
    pub sound: Option<Box<PlayingSound>>,
    /// One of `PASS_*`: when the root is told of a touch on this prim.
    pub passes_touches: i32,
    pub passes_collisions: i32,
    /// Whether others than its owner may put items in it.
    pub allows_drop: bool,
    /// The number that `llRemoteLoadScriptPin` must give, or 0 if no script may be loaded.
    pub script_pin: i32,
    pub mail: Sparse<VecDeque<Mail>>,
}

/// A prim's physical shape catching up with its size.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Rebuild {
    time: WorldTime,
    /// The size that the shape has until then.
    old_size: Vec3,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlayingSound {
    pub name: String,
    pub volume: f32,
}

portable!(PlayingSound { name, volume });

impl Prim {
    /// A prim with the plan's looks. It has no key yet, and holds nothing.
    pub fn new(object: ObjectId, label: Arc<str>, plan: &PrimPlan) -> Self {
        let mut prim =
            Self { object, label: label.clone(), local: plan.placement, ..Self::default() };
        prim.rename(plan.name.as_deref().unwrap_or(&label));
        prim.describe(&plan.description);
        prim.resize(plan.size);
        prim.parameters.set_plain_shape(plan.shape);
        prim.inventory.reserve(plan.items.len());
        prim
    }

    /// Its placement relative to its parent. That is the root for a child, the wearer for the root
    /// of an attachment, and otherwise the region.
    pub fn local(&self) -> Placement {
        self.local
    }

    pub fn rename(&mut self, name: &str) {
        let name = plain(name, NAME_BYTES);
        self.name = if name == *self.label { self.label.clone() } else { name.into() };
    }

    pub fn describe(&mut self, description: &str) {
        self.description = plain(description, DESCRIPTION_BYTES);
    }

    /// Sets the size, within the limits, and returns whether it has changed.
    pub fn resize(&mut self, size: Vec3) -> bool {
        let size = allowed_size(size);
        std::mem::replace(&mut self.size, size) != size
    }

    /// Has the physical shape catch up with a new size in the next frame, or a second after it last
    /// did. Being rezzed counts as catching up.
    pub fn rebuild_later(&mut self, old_size: Vec3, rezzed_at: WorldTime, now: WorldTime) {
        let last = self.rebuild.as_ref().map_or(WorldTime::ZERO, |rebuild| rebuild.time);
        if last <= now {
            // The date of a rez can be from another region's clock.
            let rested = last.max(rezzed_at.min(now)).after(REBUILD_INTERVAL);
            let time = rested.max(now.after(WorldTime::FRAME));
            self.rebuild = Some(Rebuild { time, old_size }.into());
        }
    }

    /// The size that its physical shape was last built for.
    pub fn built_size(&self, now: WorldTime) -> Vec3 {
        let pending = self.rebuild.as_ref().filter(|rebuild| now < rebuild.time);
        pending.map_or(self.size, |rebuild| rebuild.old_size)
    }

    /// In cubic metres.
    pub fn volume(&self) -> f32 {
        match self.parameters.get_if_set(PRIM_TYPE, 0) {
            Some(shape) => shape::volume(shape, self.size),
            // A prim is a solid box until it is given a shape.
            None => self.size.element_product(),
        }
    }

    /// The values of an effect, which are none if it has never been set.
    pub fn effect(&self, name: &str) -> &[Value] {
        self.effects.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn validate(&mut self, known: &KnownIds<'_>) -> Verdict {
        // `saved` checks that each script is in exactly one prim.
        let Self {
            size,
            rebuild,
            inventory,
            parameters,
            key: _,
            object: _,
            label: _,
            name: _,
            description: _,
            local: _,
            scripts: _,
            media: _,
            effects: _,
            sit_target: _,
            sound: _,
            passes_touches: _,
            passes_collisions: _,
            allows_drop: _,
            script_pin: _,
            mail: _,
        } = self;
        let is_allowed = |size: Vec3| size.is_finite() && allowed_size(size) == size;
        let has_size =
            is_allowed(*size) && rebuild.iter().all(|rebuild| is_allowed(rebuild.old_size));
        require(has_size && parameters.normalise(), "a prim's parameters are impossible")?;
        inventory.validate(known)
    }

    /// `object` is its object's id in the new region.
    pub fn cross(&self, object: ObjectId, border: &mut impl Border) -> Self {
        Self {
            key: self.key.unchanged(),
            object,
            label: self.label.unchanged(),
            name: self.name.unchanged(),
            description: self.description.unchanged(),
            local: self.local.unchanged(),
            size: self.size.unchanged(),
            rebuild: self.rebuild.as_deref().map(|&Rebuild { time, old_size }| {
                Rebuild { time: border.clock().apply(time), old_size }.into()
            }),
            inventory: self.inventory.cross(border),
            scripts: self.scripts.iter().filter_map(|&script| border.script(script)).collect(),
            parameters: self.parameters.unchanged(),
            media: self.media.unchanged(),
            effects: self.effects.unchanged(),
            sit_target: self.sit_target.unchanged(),
            sound: self.sound.unchanged(),
            passes_touches: self.passes_touches.unchanged(),
            passes_collisions: self.passes_collisions.unchanged(),
            allows_drop: self.allows_drop.unchanged(),
            script_pin: self.script_pin.unchanged(),
            mail: self.mail.unchanged(),
        }
    }
}

fn allowed_size(size: Vec3) -> Vec3 {
    size.clamp(Vec3::splat(SMALLEST_SIZE), Vec3::splat(LARGEST_SIZE))
}

/// Cuts a name or a description to length. A bar, and each byte that is not printable ASCII,
/// becomes a question mark.
fn plain(text: &str, bytes: usize) -> String {
    let is_kept = |byte| (b' '..=b'~').contains(&byte) && byte != b'|';
    cut(text, bytes).bytes().map(|byte| if is_kept(byte) { byte as char } else { '?' }).collect()
}
