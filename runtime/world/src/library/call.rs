//! One call of a library function, with the shorthands that most bindings use.

use lslvm_compiler::Value;
use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_vm::Reply;

use super::complaint::{Attempt, Complaint};
use super::results::Results;

use crate::model::event::RaisedEvent;
use crate::model::fuel::Work;
use crate::model::happening::HappeningKind;
use crate::model::ids::{AvatarId, ObjectId, PrimId, ScriptId, Thing};
use crate::model::inventory::Item;
use crate::model::key::Key;
use crate::model::population::avatar::Avatar;
use crate::model::population::object::Object;
use crate::model::population::prim::Prim;
use crate::model::population::script::RunState;
use crate::model::region::RegionState;
use crate::model::space::Placement;
use crate::model::time::WorldTime;
use crate::model::values::values;
use crate::systems::{errors, events};

/// The region, and where in it a call comes from.
pub(super) struct Call<'a> {
    pub region: &'a mut RegionState,
    pub script: ScriptId,
    pub prim: PrimId,
    pub object: ObjectId,
    pub function: Builtin,
}

impl Call<'_> {
    pub fn run_state(&mut self) -> &mut RunState {
        &mut self.region[self.script].run_state
    }

    pub fn prim(&mut self) -> &mut Prim {
        &mut self.region[self.prim]
    }

    pub fn object(&mut self) -> &mut Object {
        &mut self.region[self.object]
    }

    pub fn owner(&self) -> AvatarId {
        self.region[self.object].owner
    }

    /// Where the script's prim is in the region.
    pub fn placement(&self) -> Placement {
        self.region.placement_of(Thing::Prim(self.prim))
    }

    /// The avatar with this key, if it is in the region now.
    pub fn avatar(&self, key: Key) -> Option<&Avatar> {
        Some(&self.region[self.region.avatar_with(key)?])
    }

    /// Whether the script's owner owns the land.
    pub fn owns_land(&self) -> bool {
        self.region.land.owner == Some(self.owner())
    }

    /// The avatar who has granted the script any of these `PERMISSION_*` bits.
    pub fn granter(&self, bits: i32) -> Option<AvatarId> {
        let grant = &self.region[self.script].run_state.grant;
        grant.avatar.filter(|_| grant.mask & bits != 0)
    }

    /// The item of this name in the script's prim.
    pub fn find_item(&self, name: &str) -> Attempt<&Item> {
        let item = self.region[self.prim].inventory.get(name);
        Ok(item.ok_or_else(|| format!("No item named '{name}'."))?)
    }

    /// Whether `name` is an item of one `INVENTORY_*` kind, or else a key, which is taken on trust.
    pub fn has_asset(&self, kind: i32, name: &str) -> bool {
        let item = self.region[self.prim].inventory.get(name);
        item.is_some_and(|item| item.asset.kind() == kind) || !Key::parse(name).is_null()
    }

    pub fn report(&mut self, kind: HappeningKind) {
        self.region.report(self.script, kind);
    }

    /// Reports a mistake, and gives the reply that the script gets for it.
    pub fn complain(&mut self, complaint: impl Into<Complaint>) -> Reply {
        let Complaint { text, penalty, is_spoken } = complaint.into();
        self.charge(Work::Complaint);
        let report = if is_spoken { errors::report_error } else { errors::tell_owner };
        report(self.region, self.script, &text);
        if penalty > 0.0 { Reply::Sleep(penalty) } else { Reply::Nothing }
    }

    pub fn charge(&self, work: Work) {
        self.region.meter.charge(work);
    }

    /// An empty list, for a result that could be far larger than the arguments.
    pub fn results(&self) -> Results {
        Results::new(self.region[self.script].memory_limit)
    }

    /// Raises an event in every script of the prim, a frame after the call's forced delay. The wait
    /// keeps it from being lost to a change of state that follows the call.
    pub fn answer_later(&mut self, event: Event, arguments: Vec<Value>) {
        self.answer_after(0.0, event, arguments);
    }

    /// Does the same for a call that sleeps for `more` seconds than its forced delay.
    pub fn answer_after(&mut self, more: f32, event: Event, arguments: Vec<Value>) {
        let code = &self.region[self.region[self.script].code];
        let seconds = more + code.backend.program().forced_delay(self.function);
        let delay = WorldTime::from_seconds(seconds).after(WorldTime::FRAME);
        events::answer_prim(self.region, self.prim, RaisedEvent::new(event, arguments), delay);
    }

    /// Returns the key of a new request, which `dataserver` answers if there is any data.
    pub fn request_data(&mut self, data: Option<impl ToString>) -> Key {
        let request = self.region.keys.fresh();
        if let Some(data) = data {
            self.answer_later(Event::DATASERVER, values![request, data.to_string()]);
        }
        request
    }

    /// Does something to each prim that a link number names, and charges for each.
    pub fn each_prim(&mut self, link: i32, mut action: impl FnMut(&mut Self, PrimId)) {
        for prim in self.region.prims_at(self.prim, link) {
            self.charge(Work::Recipient);
            action(self, prim);
        }
    }
}
