//! Finds avatars by what they are called, at a cost that does not depend on how many there are.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use super::avatar::Avatar;
use crate::model::ids::AvatarId;
use crate::model::key::Key;

/// Something that avatars are looked up by. Several can have the same one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Handle {
    Key(Key),
    Label(String),
    Username(String),
    /// The name of the active group.
    Group(String),
}

/// Holds every avatar that the region has a record of, whether or not it is there now.
#[derive(Default)]
pub(crate) struct Roster(FxHashMap<Handle, BTreeSet<AvatarId>>);

impl Roster {
    pub fn of(avatars: &SlotMap<AvatarId, Avatar>) -> Self {
        let mut roster = Self::default();
        for (id, avatar) in avatars {
            roster.add(id, avatar);
        }
        roster
    }

    /// The avatars with this handle, in the order in which the region came to know them.
    pub fn find(&self, handle: &Handle) -> impl Iterator<Item = AvatarId> + use<'_> {
        self.0.get(handle).into_iter().flatten().copied()
    }

    pub(super) fn add(&mut self, id: AvatarId, avatar: &Avatar) {
        for handle in handles(avatar) {
            self.0.entry(handle).or_default().insert(id);
        }
    }

    pub(super) fn remove(&mut self, id: AvatarId, avatar: &Avatar) {
        for handle in handles(avatar) {
            self.0.entry(handle).or_default().remove(&id);
        }
    }
}

fn handles(Avatar { key, visitor, .. }: &Avatar) -> impl Iterator<Item = Handle> {
    let names = [Handle::Label(visitor.label.clone()), Handle::Username(visitor.username())];
    names.into_iter().chain([Handle::Key(*key)]).chain(visitor.group.clone().map(Handle::Group))
}
