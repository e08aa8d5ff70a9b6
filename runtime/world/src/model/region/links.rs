//! Link numbers, by which scripts name the prims and sitters of their object.

use lslvm_compiler::builtins::constants::*;

use super::RegionState;
use crate::model::ids::{PrimId, Thing};

impl RegionState {
    /// A prim's link number. A lone prim is 0 until someone sits on it, and any other root is 1.
    pub fn link_number(&self, prim: PrimId) -> i32 {
        let object = self.object_of(prim);
        let index = object.prims.iter().position(|&each| each == prim).unwrap_or_default();
        index as i32 + i32::from(object.link_count() > 1)
    }

    /// The one prim or sitter that `link` names, seen from `from`. A group such as `LINK_SET` names
    /// none.
    pub fn thing_at(&self, from: PrimId, link: i32) -> Option<Thing> {
        if link == LINK_THIS {
            return Some(Thing::Prim(from));
        }
        let object = self.object_of(from);
        let index = usize::try_from(link).ok()?.checked_sub((object.link_count() > 1).into())?;
        match index.checked_sub(object.prims.len()) {
            None => Some(Thing::Prim(object.prims[index])),
            Some(seat) => object.sitters.get(seat).copied().map(Thing::Avatar),
        }
    }

    pub fn prim_at(&self, from: PrimId, link: i32) -> Option<PrimId> {
        match self.thing_at(from, link)? {
            Thing::Prim(prim) => Some(prim),
            Thing::Avatar(_) => None,
        }
    }

    /// The prims that a link number or a group names.
    pub fn prims_at(&self, from: PrimId, link: i32) -> Vec<PrimId> {
        let prims = &self.object_of(from).prims;
        match link {
            LINK_SET => prims.clone(),
            LINK_ALL_CHILDREN => prims[1..].to_vec(),
            LINK_ALL_OTHERS => prims.iter().copied().filter(|&prim| prim != from).collect(),
            _ => self.prim_at(from, link).into_iter().collect(),
        }
    }
}
