//! The ids by which the parts of a region name each other.
//!
//! An id means something only in the region that gave it out, and its order means nothing.

use serde::{Deserialize, Serialize};
use slotmap::new_key_type;

new_key_type! {
    pub(crate) struct ObjectId;
    /// Outside this crate an object is known by one of its prims, since linking remakes objects.
    pub struct PrimId;
    pub struct ScriptId;
    pub struct AvatarId;
}

/// A compiled script, among those that a region knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeId(pub(crate) u32);

/// Blueprints name each other by number, so an object can hold a copy of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlueprintId(pub(crate) usize);

/// A prim or an avatar: what has a key and a place in the region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Thing {
    Prim(PrimId),
    Avatar(AvatarId),
}
