//! What an object is made from, before it is in a region.

use std::sync::Arc;

use glam::Vec3;
use lslvm_vm::{Backend, DoesNotFit};
use serde::{Deserialize, Serialize};

use crate::{Asset, Item, Masks, Placement};

/// A script that is compiled and fits its limit. All copies of the script share it.
pub struct ScriptCode {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) memory_limit: u32,
    pub(crate) file: Arc<str>,
}

impl ScriptCode {
    pub fn new(
        backend: Arc<dyn Backend>,
        memory_limit: u32,
        file: &str,
    ) -> Result<Arc<Self>, DoesNotFit> {
        let program = backend.program();
        program.profile().admit(program.module().footprint, memory_limit)?;
        Ok(Arc::new(Self { backend, memory_limit, file: file.into() }))
    }
}

/// A script's code, among those that a region knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeId(pub(crate) u32);

/// Blueprints name each other by number, so an object can hold a copy of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlueprintId(pub(crate) usize);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Blueprint {
    pub root: PrimPlan,
    /// In the order of their link numbers.
    pub children: Vec<PrimPlan>,
    pub masks: Masks,
    /// Whether it is no animesh, and so plays no animations.
    pub is_rigid: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PrimPlan {
    /// A root with no name takes the one under which its object comes into the region.
    pub name: Option<String>,
    pub description: String,
    /// A child's is relative to the root.
    pub placement: Placement,
    pub size: Vec3,
    pub items: Vec<Item>,
}

impl Default for PrimPlan {
    fn default() -> Self {
        Self {
            name: None,
            description: String::new(),
            placement: Placement::default(),
            size: Vec3::splat(0.5),
            items: Vec::new(),
        }
    }
}

impl Blueprint {
    /// One prim, at the centre of the region, that holds one script.
    pub fn of_script(name: &str, code: CodeId) -> Self {
        let root = PrimPlan {
            placement: Placement::at(crate::REGION_CENTRE),
            items: vec![Item::new(name, Asset::Script { code, running: true })],
            ..PrimPlan::default()
        };
        Self { root, ..Self::default() }
    }

    pub fn prims(&self) -> impl Iterator<Item = &PrimPlan> {
        std::iter::once(&self.root).chain(&self.children)
    }

    pub(crate) fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        std::iter::once(&mut self.root).chain(&mut self.children).flat_map(|prim| &mut prim.items)
    }
}
