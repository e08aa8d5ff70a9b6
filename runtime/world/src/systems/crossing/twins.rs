//! Finds the blueprint that a region has already for one that arrives.
//!
//! Otherwise the copies of an object would each bring their own, and so would every return.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::blueprint::Blueprint;
use crate::model::border::Border;
use crate::model::ids::BlueprintId;
use crate::model::inventory::{Asset, Item};

/// The blueprints on the two sides of a border.
pub(super) struct Sides<'a> {
    pub arriving: &'a [Arc<Blueprint>],
    pub resident: &'a [Arc<Blueprint>],
}

/// An arriving blueprint, and a resident one.
type Pair = (BlueprintId, BlueprintId);

impl Sides<'_> {
    /// A resident blueprint that makes the same objects as `old`, however deep they are held.
    ///
    /// Only the newest that is like it on top is followed down, which bounds the work.
    pub fn twin_of(&self, old: BlueprintId, border: &mut impl Border) -> Option<BlueprintId> {
        let mut candidates = (0..self.resident.len()).rev().map(BlueprintId);
        let (twin, mut unchecked) =
            candidates.find_map(|new| Some((new, self.compare((old, new), border)?)))?;
        // Blueprints can hold each other, so a pair counts as alike from when it is first met.
        let mut assumed = HashMap::from([(old.0, twin)]);
        while let Some((old, new)) = unchecked.pop() {
            match assumed.insert(old.0, new) {
                None => unchecked.extend(self.compare((old, new), border)?),
                Some(earlier) if earlier == new => {}
                Some(_) => return None,
            }
        }
        Some(twin)
    }

    /// If the two are alike apart from the objects that they hold, gives the pairs of those.
    fn compare(&self, (old, new): Pair, border: &mut impl Border) -> Option<Vec<Pair>> {
        let mut held = Vec::new();
        let are_alike = |old: &Item, new: &Item| match (&old.asset, &new.asset) {
            (&Asset::Object(old_id), &Asset::Object(new_id)) => {
                held.push((old_id, new_id));
                Item { asset: new.asset.clone(), ..old.clone() } == *new
            }
            (Asset::Object(_), _) => false,
            // Crossing looks the asset up, which costs far more than comparing the names.
            _ => old.name == new.name && old.cross(border) == *new,
        };
        self.arriving[old.0].is_like(&self.resident[new.0], are_alike).then_some(held)
    }
}
