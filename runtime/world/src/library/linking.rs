//! A script joining its object to another, and taking it apart.

use super::prelude::*;
use crate::model::population::object::Object;
use crate::systems::{events, linking};

fn require_permission(call: &Call<'_>, refusal: &str) -> Attempt {
    call.granter(PERMISSION_CHANGE_LINKS).map(drop).ok_or_else(|| Complaint::for_owner(refusal))
}

/// Both objects must stand in the region, have the same owner and be modifiable.
fn create_link(call: &mut Call<'_>, target: Key, as_parent: bool) -> Attempt {
    let refusal = "Script trying to link but PERMISSION_CHANGE_LINKS permission not set!";
    require_permission(call, refusal)?;
    let (own, region) = (call.object, &mut *call.region);
    let is_linkable = |object: &Object| {
        object.is_rezzed() && object.owner == region[own].owner && object.masks.allow(PERM_MODIFY)
    };
    let other = region.prim_with(target).map(|prim| region[prim].object);
    let other = other.filter(|&other| other != own && is_linkable(&region[other]));
    let other = other.filter(|_| is_linkable(&region[own]));
    let other = other
        .ok_or_else(|| Complaint::for_owner("Script trying to link but target is invalid."))?;
    let (parent, child) = if as_parent { (own, other) } else { (other, own) };
    if !linking::link(region, parent, child) {
        // The simulator tells the caller of a change even though there was none.
        events::prim_changed(region, call.prim, CHANGED_LINK);
    }
    Ok(())
}

/// Unlinks the prim that a link number names, or with `None` every prim. No `LINK_*` constant
/// but `LINK_ROOT` names one here.
fn break_links(call: &mut Call<'_>, link: Option<i32>) -> Attempt {
    let refusal = "Script trying to break links but PERMISSION_CHANGE_LINKS permission not set!";
    require_permission(call, refusal)?;
    match link.map(|link| call.region.prim_at(call.prim, link).filter(|_| link != LINK_THIS)) {
        None => linking::unlink(call.region, call.object, None),
        Some(Some(prim)) => linking::unlink(call.region, call.object, Some(prim)),
        // The number names no single prim.
        Some(None) => {}
    }
    Ok(())
}

bindings! { call;
    llCreateLink(target, as_parent) => create_link(call, target, as_parent),
    llBreakLink(link) => break_links(call, Some(link)),
    llBreakAllLinks() => break_links(call, None),
}
