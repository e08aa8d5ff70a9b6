//! What an object is made from, before it is in a region.

use glam::Vec3;
use lslvm_compiler::builtins::constants::PRIM_TYPE_BOX;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use super::border::{Border, Portable};
use super::ids::CodeId;
use super::inventory::{Asset, Item, Masks};
use super::key::Key;
use super::space::{Placement, REGION_CENTRE};
use super::validation::{KnownIds, Verdict};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Blueprint {
    pub root: PrimPlan,
    /// In the order of their link numbers.
    pub children: Vec<PrimPlan>,
    pub masks: Masks,
    /// Whether the object is not an animated mesh, and so plays no animations.
    pub is_rigid: bool,
    /// The `STATUS_*` bits that it has besides the usual ones.
    #[serde(default)]
    pub status: i32,
    /// The saved object that is rezzed in the place of these plans, among the region's originals.
    #[serde(default)]
    pub original: Option<Key>,
    /// The name under which it is to live before it is first rezzed, until it has done so.
    #[serde(skip)]
    pub awaits_past_as: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PrimPlan {
    /// A root with no name takes the one under which its object comes into the region.
    pub name: Option<String>,
    pub description: String,
    /// The placement of a child is relative to the root.
    pub placement: Placement,
    pub size: Vec3,
    /// One of `PRIM_TYPE_*`.
    #[serde(default)]
    pub shape: i32,
    pub items: Vec<Item>,
}

impl Default for PrimPlan {
    fn default() -> Self {
        Self {
            name: None,
            description: String::new(),
            placement: Placement::default(),
            size: Vec3::splat(0.5),
            shape: PRIM_TYPE_BOX,
            items: Vec::new(),
        }
    }
}

impl Blueprint {
    /// One prim, at the centre of the region, that holds one script.
    pub fn of_script(name: &str, code: CodeId) -> Self {
        let root = PrimPlan {
            placement: Placement::at(REGION_CENTRE),
            items: vec![Item::new(name, Asset::Script { code, running: true })],
            ..PrimPlan::default()
        };
        Self { root, ..Self::default() }
    }

    /// The root, and then the children.
    pub fn prims(&self) -> impl Iterator<Item = &PrimPlan> {
        std::iter::once(&self.root).chain(&self.children)
    }

    pub(crate) fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        std::iter::once(&mut self.root).chain(&mut self.children).flat_map(|prim| &mut prim.items)
    }

    /// Whether the two are equal, given a way to compare the items that are in the same place.
    pub(crate) fn is_like(
        &self,
        other: &Self,
        mut are_alike: impl FnMut(&Item, &Item) -> bool,
    ) -> bool {
        let Self { children, masks, is_rigid, status, original, root: _, awaits_past_as: _ } = self;
        (children.len(), masks, is_rigid) == (other.children.len(), &other.masks, &other.is_rigid)
            && (*status, *original) == (other.status, other.original)
            && self
                .prims()
                .zip(other.prims())
                .all(|(prim, other)| prim.is_like(other, &mut are_alike))
    }

    pub(crate) fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        // The plans stand in for an original that is missing.
        let Self {
            root,
            children,
            masks: _,
            is_rigid: _,
            status: _,
            original: _,
            awaits_past_as: _,
        } = self;
        root.validate(known)?;
        children.iter().try_for_each(|child| child.validate(known))
    }

    pub(crate) fn cross(&self, border: &mut impl Border) -> Self {
        Self {
            root: self.root.cross(border),
            children: self.children.iter().map(|child| child.cross(border)).collect(),
            masks: self.masks.unchanged(),
            is_rigid: self.is_rigid.unchanged(),
            status: self.status.unchanged(),
            original: self.original.map(|key| border.original(key)),
            awaits_past_as: None,
        }
    }
}

impl PrimPlan {
    fn is_like(&self, other: &Self, mut are_alike: impl FnMut(&Item, &Item) -> bool) -> bool {
        let Self { name, description, placement, size, shape, items } = self;
        (name, description, shape) == (&other.name, &other.description, &other.shape)
            && (placement, size, items.len()) == (&other.placement, &other.size, other.items.len())
            && items.iter().zip(&other.items).all(|(item, other)| are_alike(item, other))
    }

    fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        let Self { size, items, name: _, description: _, placement: _, shape: _ } = self;
        require(size.is_finite(), "a prim has no size")?;
        items.iter().try_for_each(|item| item.validate(known))
    }

    fn cross(&self, border: &mut impl Border) -> Self {
        Self {
            name: self.name.unchanged(),
            description: self.description.unchanged(),
            placement: self.placement.unchanged(),
            size: self.size.unchanged(),
            shape: self.shape.unchanged(),
            items: self.items.iter().map(|item| item.cross(border)).collect(),
        }
    }
}
