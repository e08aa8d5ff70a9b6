//! What a visitor can do.

use glam::Vec3;

use super::Region;
use crate::model::event::Click;
use crate::model::happening::ChatRange;
use crate::model::ids::{AvatarId, PrimId, Thing};
use crate::model::key::Key;
use crate::model::physique::Movement;
use crate::model::population::avatar::{Avatar, Visitor};
use crate::model::population::roster::Handle;
use crate::model::refusal::Refusal;
use crate::systems::{
    attachments, avatars, chat, contacts, controls, dialogs, money, permissions, sitting,
};

impl Region {
    /// Brings a new avatar into the region.
    pub fn add_avatar(&mut self, visitor: Visitor) -> AvatarId {
        avatars::add_avatar(&mut self.state, visitor, None)
    }

    /// The same, with a key of the caller's choice.
    pub fn add_avatar_with_key(&mut self, visitor: Visitor, key: Key) -> Result<AvatarId, Refusal> {
        if self.state.resident_with(key).is_some() || self.state.thing(key).is_some() {
            return Err(Refusal(format!("the key {key} is taken")));
        }
        Ok(avatars::add_avatar(&mut self.state, visitor, Some(key)))
    }

    /// The region's record of an avatar from another region, which is made if there is none.
    pub fn introduce(&mut self, avatar: &Avatar) -> AvatarId {
        avatars::introduce(&mut self.state, avatar)
    }

    /// The labels of the avatars that belong to this region for now, even if they have logged out.
    pub fn residents(&self) -> impl Iterator<Item = (&str, AvatarId)> {
        let here =
            self.state.population.avatars.iter().filter(|(_, avatar)| avatar.abroad.is_none());
        here.map(|(id, avatar)| (avatar.visitor.label.as_str(), id))
    }

    /// Those of the [residents](Region::residents) that have this label, oldest first.
    pub fn residents_labelled(&self, label: &str) -> impl Iterator<Item = AvatarId> {
        let labelled = self.state.population.roster.find(&Handle::Label(label.into()));
        labelled.filter(|&avatar| self[avatar].abroad.is_none())
    }

    /// The avatar with this key, if it is in the region now.
    pub fn avatar_with(&self, key: Key) -> Option<AvatarId> {
        self.state.avatar_with(key)
    }

    /// Refuses an avatar that has left.
    pub fn presence(&self, avatar: AvatarId) -> Result<(), Refusal> {
        self.state.require_present(avatar)
    }

    pub fn avatar_position(&self, avatar: AvatarId) -> Vec3 {
        self.state.position_of(Thing::Avatar(avatar))
    }

    /// Logs an avatar out, and its attachments go with it.
    pub fn leave(&mut self, id: AvatarId) {
        avatars::leave(&mut self.state, id)
    }

    /// Logs an avatar in again, where it was and wearing what it wore.
    pub fn come_back(&mut self, id: AvatarId) -> Result<(), Refusal> {
        avatars::come_back(&mut self.state, id)
    }

    /// Puts an avatar at a position, after standing it up if it sits.
    pub fn move_avatar(&mut self, avatar: AvatarId, position: Vec3) {
        avatars::move_avatar(&mut self.state, avatar, position)
    }

    /// Changes how the avatar moves, though not where it is.
    pub fn set_gait(&mut self, avatar: AvatarId, movement: Movement) {
        avatars::set_gait(&mut self.state, avatar, movement)
    }

    /// Sets which `CONTROL_*` keys the avatar holds down.
    pub fn hold_keys(&mut self, avatar: AvatarId, keys: i32) {
        controls::hold_keys(&mut self.state, avatar, keys)
    }

    /// Has an avatar type a line.
    pub fn say(&mut self, avatar: AvatarId, range: ChatRange, channel: i32, text: &str) {
        chat::avatar_says(&mut self.state, avatar, range, channel, text)
    }

    /// Closes the newest dialog that has `button`, and says `text` on its channel.
    pub fn reply(&mut self, avatar: AvatarId, button: &str, text: &str) -> Result<(), Refusal> {
        dialogs::reply(&mut self.state, avatar, button, text)
    }

    /// Answers the avatar's oldest question.
    pub fn answer(&mut self, avatar: AvatarId, grants: bool) -> Result<(), Refusal> {
        permissions::answer(&mut self.state, avatar, grants)
    }

    /// Has an avatar click on a prim that [`Region::linked_prim`] has given.
    pub fn touch(&mut self, avatar: AvatarId, prim: PrimId, click: Click) -> Result<(), Refusal> {
        contacts::touch(&mut self.state, avatar, prim, click)
    }

    /// Seats an avatar on a prim that [`Region::linked_prim`] has given, or on a free sit target.
    pub fn sit(&mut self, avatar: AvatarId, clicked: PrimId) -> Result<(), Refusal> {
        sitting::sit(&mut self.state, avatar, clicked)
    }

    /// Has an avatar pay a prim that [`Region::linked_prim`] has given.
    pub fn pay(&mut self, payer: AvatarId, prim: PrimId, amount: i32) -> Result<(), Refusal> {
        money::pay(&mut self.state, payer, prim, amount)
    }

    /// Has an avatar wear an object, which becomes its own. Point 0 is where it was last worn.
    pub fn wear(&mut self, avatar: AvatarId, prim: PrimId, point: i32) -> Result<(), Refusal> {
        attachments::wear(&mut self.state, avatar, prim, point)
    }

    /// Takes an attachment off, into the inventory.
    pub fn take_off(&mut self, avatar: AvatarId, prim: PrimId) -> Result<(), Refusal> {
        attachments::take_off(&mut self.state, avatar, prim)
    }

    /// Takes an attachment off, onto the ground.
    pub fn drop_attachment(&mut self, avatar: AvatarId, prim: PrimId) -> Result<(), Refusal> {
        attachments::drop_attachment(&mut self.state, avatar, prim)
    }

    /// Takes an object from the ground into the avatar's inventory.
    pub fn take(&mut self, avatar: AvatarId, prim: PrimId) -> Result<(), Refusal> {
        attachments::take(&mut self.state, avatar, prim)
    }

    /// Brings an object out of an inventory, by default to where it was.
    pub fn rez(&mut self, avatar: AvatarId, prim: PrimId, at: Option<Vec3>) -> Result<(), Refusal> {
        attachments::rez_from_inventory(&mut self.state, avatar, prim, at)
    }
}
