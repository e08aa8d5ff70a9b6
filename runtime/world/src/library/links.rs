//! Reading link numbers, and sending messages by them.

use super::prelude::*;
use crate::systems::events;

fn message_linked(call: &mut Call<'_>, link: i32, number: i32, text: &str, key: &str) {
    call.charge(Work::Output(text.len() + key.len()));
    call.report(HappeningKind::LinkMessage { link, number, text: text.into(), key: key.into() });
    let message = events::link_message(call.region.link_number(call.prim), number, text, key);
    call.each_prim(link, |call, prim| events::raise_in_prim(call.region, prim, &message));
}

/// What a link number names for its key or its name. Asked from a child, 0 is the root.
fn named_by(region: &RegionState, from: PrimId, link: i32) -> Option<Thing> {
    let root = region.object_of(from).root();
    if link == 0 && from != root { Some(Thing::Prim(root)) } else { region.thing_at(from, link) }
}

fn link_key(region: &RegionState, from: PrimId, link: i32) -> Option<Key> {
    Some(region.key_of(named_by(region, from, link)?))
}

fn get_link_name(call: &mut Call<'_>, link: i32) -> String {
    let thing = named_by(call.region, call.prim, link);
    thing.map_or(Key::NULL.to_string(), |thing| call.region.name_of(thing).to_string())
}

/// Sitters are not counted, and an attachment counts as having no prims.
fn get_object_prim_count(region: &RegionState, key: Key) -> Option<usize> {
    let object = region.object_of(region.prim_with(key)?);
    object.wearer().is_none().then_some(object.prims.len())
}

bindings! { call;
    llMessageLinked(link, number, text, key) => message_linked(call, link, number, text, key),
    llGetLinkNumber() => call.region.link_number(call.prim),
    llGetLinkKey(link) => link_key(call.region, call.prim, link),
    llGetLinkName(link) => get_link_name(call, link),
    llGetNumberOfPrims() => call.object().link_count(),
    llGetObjectPrimCount(key) => get_object_prim_count(call.region, key),
    llGetObjectLinkKey(key, link) =>
        call.region.prim_with(key).and_then(|prim| link_key(call.region, prim, link)),
}
