//! Putting objects in a region, and acting on them from outside.

use std::sync::Arc;

use super::Region;
use crate::model::assets::ScriptCode;
use crate::model::blueprint::Blueprint;
use crate::model::ids::{AvatarId, BlueprintId, CodeId, PrimId};
use crate::model::inventory::Item;
use crate::model::mail::Mail;
use crate::model::refusal::Refusal;
use crate::model::space::Placement;
use crate::systems::contacts::Obstacle;
use crate::systems::web::HttpRequest;
use crate::systems::{capacity, contacts, events, inventory, mail, objects, pools, web};

impl Region {
    /// Makes compiled code known to the region, so that items can hold it.
    pub fn add_code(&mut self, code: &ScriptCode) -> CodeId {
        self.state.assets.codes.add(code)
    }

    /// An id for a blueprint, which [`Region::define_blueprint`] then fills in.
    pub fn reserve_blueprint(&mut self) -> BlueprintId {
        self.state.assets.reserve_blueprint()
    }

    pub fn define_blueprint(&mut self, id: BlueprintId, mut blueprint: Blueprint) {
        self.upload(&mut blueprint);
        self.state.assets.blueprints[id.0] = blueprint.into();
    }

    pub fn blueprint(&self, id: BlueprintId) -> &Blueprint {
        self.state.assets.blueprint(id)
    }

    /// Checks that so many more prims may be placed from outside.
    pub fn require_room(&self, prims: usize) -> Result<(), Refusal> {
        capacity::require_room(&self.state, prims)
    }

    /// Checks that the pools have room for an object that is yet to be made from a blueprint.
    pub fn admit(
        &self,
        blueprint: BlueprintId,
        owner: AvatarId,
        is_worn: bool,
    ) -> Result<(), Refusal> {
        pools::admit_blueprint(&self.state, blueprint, owner, is_worn)
    }

    /// Puts an object in the region, with its scripts as if just saved, and returns its root.
    pub fn place(
        &mut self,
        blueprint: BlueprintId,
        label: &str,
        owner: AvatarId,
        placement: Placement,
    ) -> PrimId {
        let blueprint = self.state.assets.blueprint(blueprint).clone();
        objects::place(&mut self.state, &blueprint, label, owner, placement)
    }

    /// Places one prim that holds nothing.
    pub fn place_prim(&mut self, name: &str, owner: AvatarId, placement: Placement) -> PrimId {
        objects::place(&mut self.state, &Blueprint::default(), name, owner, placement)
    }

    /// Places one prim that holds one script, at the centre of the region.
    pub fn place_script(&mut self, name: &str, code: Arc<ScriptCode>, owner: AvatarId) -> PrimId {
        let mut blueprint = Blueprint::of_script(name, self.add_code(&code));
        self.upload(&mut blueprint);
        objects::place(&mut self.state, &blueprint, name, owner, blueprint.root.placement)
    }

    /// Puts an item in a prim, as its owner would. The prim must not have died.
    pub fn put_item(&mut self, prim: PrimId, item: Item) {
        inventory::put_item(&mut self.state, prim, item)
    }

    /// Puts an item in a prim in the place of any of its name, as saving it does. The prim is one
    /// that [`Region::linked_prim`] has given.
    pub fn replace_item(&mut self, prim: PrimId, item: Item) -> Result<(), Refusal> {
        inventory::save_item(&mut self.state, prim, item)
    }

    /// Who owns such a prim.
    pub fn owner_of(&self, prim: PrimId) -> AvatarId {
        self.state.object_of(prim).owner
    }

    /// Deletes an item from such a prim, as its owner would.
    pub fn delete_item(&mut self, prim: PrimId, name: &str) {
        inventory::delete_item(&mut self.state, prim, name)
    }

    /// Changes what happenings call the object that `prim` is in.
    pub fn relabel(&mut self, prim: PrimId, label: &str) {
        let object = self.state[prim].object;
        objects::relabel(&mut self.state, object, &label.into())
    }

    /// Has a prim collide with an obstacle. Each prim is one that [`Region::linked_prim`] has
    /// given.
    pub fn collide(&mut self, prim: PrimId, obstacle: Obstacle) {
        contacts::collide(&mut self.state, prim, obstacle)
    }

    /// Raises `link_message` in every prim of an object, as if its root had sent it.
    pub fn send(&mut self, to: PrimId, number: i32, text: &str, key: &str) -> Result<(), Refusal> {
        events::send_link_message(&mut self.state, to, number, text, key)
    }

    /// Puts mail in a prim's mailbox, where it waits until a script asks for it.
    pub fn post(&mut self, prim: PrimId, mail: Mail) {
        mail::post(&mut self.state, prim, mail)
    }

    /// Sends a request from outside the region to an object's URL.
    pub fn request(
        &mut self,
        to: PrimId,
        method: &str,
        path: &str,
        body: &str,
        headers: &[(String, String)],
    ) -> Result<(), Refusal> {
        let headers = headers.iter().map(|(name, value)| (name.to_lowercase(), value.clone()));
        let request = HttpRequest { method, body, headers: headers.collect() };
        web::request_from_outside(&mut self.state, to, path, request)
    }

    fn upload(&mut self, blueprint: &mut Blueprint) {
        for item in blueprint.items_mut() {
            inventory::upload(&mut self.state, item);
        }
    }
}
