//! Link numbers, and the messages that travel by them.

use super::prelude::*;

impl Region {
    /// A link message from the root to every prim, as a scene sends it.
    pub fn send(&mut self, to: PrimId, number: i32, text: &str, key: &str) -> Result<(), Refusal> {
        let object = self.present_object(to)?;
        let sender = self.link_number(self[object].root());
        self.raise_in_object(object, &link_message(sender, number, text, key));
        Ok(())
    }

    /// A lone prim is 0, until someone sits on it.
    pub(super) fn link_number(&self, prim: PrimId) -> i32 {
        let object = self.object_of(prim);
        let index = object.prims.iter().position(|&each| each == prim).unwrap_or_default();
        index as i32 + i32::from(object.link_count() > 1)
    }

    /// The one prim or sitter that `link` names, seen from `from`. A group names none.
    pub(super) fn thing_at(&self, from: PrimId, link: i32) -> Option<Thing> {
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

    pub(super) fn prim_at(&self, from: PrimId, link: i32) -> Option<PrimId> {
        match self.thing_at(from, link)? {
            Thing::Prim(prim) => Some(prim),
            Thing::Avatar(_) => None,
        }
    }

    /// The prims that a link number or a group names.
    pub(super) fn prims_at(&self, from: PrimId, link: i32) -> Vec<PrimId> {
        let prims = &self.object_of(from).prims;
        match link {
            LINK_SET => prims.clone(),
            LINK_ALL_CHILDREN => prims[1..].to_vec(),
            LINK_ALL_OTHERS => prims.iter().copied().filter(|&prim| prim != from).collect(),
            _ => self.prim_at(from, link).into_iter().collect(),
        }
    }

    fn link_key(&self, from: PrimId, link: i32) -> Option<Key> {
        Some(self.key_of(self.thing_at(from, link)?))
    }
}

fn link_message(sender: i32, number: i32, text: &str, key: &str) -> Raised {
    Raised::new(Event::LINK_MESSAGE, values![sender, number, text, Value::Key(key.into())])
}

fn message_linked(call: &mut Call<'_>, link: i32, number: i32, text: &str, key: &str) {
    call.report(HappeningKind::LinkMessage { link, number, text: text.into(), key: key.into() });
    let message = link_message(call.region.link_number(call.prim), number, text, key);
    call.each_prim(link, |call, prim| call.region.raise_in_prim(prim, &message));
}

fn get_link_name(call: &mut Call<'_>, link: i32) -> String {
    let thing = call.region.thing_at(call.prim, link);
    thing.map_or(Key::NULL.to_string(), |thing| call.region.name_of(thing).to_string())
}

/// Sitters are not counted, and a worn object has none.
fn get_object_prim_count(region: &Region, key: Key) -> Option<usize> {
    let object = region.object_of(region.prim_with(key)?);
    object.wearer().is_none().then_some(object.prims.len())
}

bindings! { call;
    llMessageLinked(link, number, text, key) => message_linked(call, link, number, text, key),
    llGetLinkNumber() => call.region.link_number(call.prim),
    llGetLinkKey(link) => call.region.link_key(call.prim, link),
    llGetLinkName(link) => get_link_name(call, link),
    llGetNumberOfPrims() => call.object().link_count(),
    llGetObjectPrimCount(key) => get_object_prim_count(call.region, key),
    llGetObjectLinkKey(key, link) =>
        call.region.prim_with(key).and_then(|prim| call.region.link_key(prim, link)),
}
