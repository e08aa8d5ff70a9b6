//! Joining objects, and taking them apart.

use super::prelude::*;
use crate::object::{Object, Whereabouts};

const MAX_LINKED_PRIMS: usize = 256;
const LINK_REACH: f32 = 54.0;

impl Region {
    /// Makes `prims`, each of which stays where it is, the whole of `object`.
    fn relink(&mut self, object: ObjectId, prims: &[(PrimId, Placement)]) {
        let root = prims[0].1;
        for (index, &(prim, placement)) in prims.iter().enumerate() {
            self[prim].object = object;
            self[prim].local = if index == 0 { root } else { root.localise(placement) };
        }
        self[object].prims = prims.iter().map(|&(prim, _)| prim).collect();
        self.relocate(object);
        self.object_changed(object, CHANGED_LINK);
    }

    /// Stands the sitters up, stops the motion and the animations, and notes where each prim is.
    fn loosen(&mut self, object: ObjectId) -> Vec<(PrimId, Placement)> {
        self.unseat_all(object);
        self.stop_motion(object);
        self[object].actor.take().inspect(|&actor| self.remove_actor(actor));
        self[object]
            .prims
            .iter()
            .map(|&prim| (prim, self.placement_of(Thing::Prim(prim))))
            .collect()
    }

    /// An object with no prims yet, that belongs where `model` does.
    fn sibling_of(&mut self, model: ObjectId) -> ObjectId {
        let Object { owner, creator, masks, status, family, .. } = self[model];
        self.add_object(Object { status, family, ..Object::new(owner, creator, masks, self.now) })
    }
}

/// The newcomer's prims follow the root.
fn create_link(call: &mut Call<'_>, target: Key, as_parent: bool) -> Attempt {
    let refusal = "Script trying to link but PERMISSION_CHANGE_LINKS permission not set!";
    call.granter(PERMISSION_CHANGE_LINKS).ok_or(refusal)?;
    let (own, region) = (call.object, &mut *call.region);
    let is_linkable = |object: &Object| {
        object.whereabouts == Whereabouts::Rezzed
            && object.owner == region[own].owner
            && object.masks.allow(PERM_MODIFY)
    };
    let other = region.prim_with(target).map(|prim| region[prim].object);
    let other = other.filter(|&other| other != own && is_linkable(&region[other]));
    let other = other.filter(|_| is_linkable(&region[own]));
    let other = other.ok_or("Script trying to link but target is invalid.")?;
    let [here, there] = [own, other].map(|object| region.root_placement(object).position);
    let count = region[own].prims.len() + region[other].prims.len();
    if here.distance(there) > LINK_REACH || count > MAX_LINKED_PRIMS {
        return Ok(());
    }
    let (parent, child) = if as_parent { (own, other) } else { (other, own) };
    let mut prims = region.loosen(parent);
    prims.splice(1..1, region.loosen(child));
    let absorbed = region.objects.remove(child).expect("it was there above");
    region.relocate(child);
    region.agenda.cancel(absorbed.departure);
    region[parent].data.absorb(absorbed.data);
    region.relink(parent, &prims);
    Ok(())
}

/// The linkset's data stays with the old root.
fn break_links(call: &mut Call<'_>, link: Option<i32>) -> Attempt {
    let refusal = "Script trying to break links but PERMISSION_CHANGE_LINKS permission not set!";
    call.granter(PERMISSION_CHANGE_LINKS).ok_or(refusal)?;
    let (object, region) = (call.object, &mut *call.region);
    let leaving = link.map(|link| region.prim_at(call.prim, link));
    if leaving == Some(None) || region[object].prims.len() == 1 || region[object].wearer().is_some()
    {
        return Ok(());
    }
    let prims = region.loosen(object);
    let mut groups: Vec<Vec<_>> = match leaving.flatten() {
        Some(leaving) => {
            let (alone, rest) = prims.iter().partition(|(prim, _)| *prim == leaving);
            vec![alone, rest]
        }
        None => prims.iter().map(|&prim| vec![prim]).collect(),
    };
    groups.sort_by_key(|group| group[0].0 != prims[0].0);
    for (index, group) in groups.iter().enumerate() {
        let object = if index == 0 { object } else { region.sibling_of(object) };
        region.relink(object, group);
    }
    Ok(())
}

bindings! { call;
    llCreateLink(target, as_parent) => create_link(call, target, as_parent),
    llBreakLink(link) => break_links(call, Some(link)),
    llBreakAllLinks() => break_links(call, None),
}
