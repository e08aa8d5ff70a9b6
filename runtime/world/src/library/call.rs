//! The region, as one running script reaches it.

use lslvm_compiler::Type;
use lslvm_compiler::builtins::Builtin;
use lslvm_vm::{Argument, Host};

use super::SIMULATED;
use super::prelude::*;
use crate::avatar::Avatar;
use crate::object::Object;
use crate::prim::Prim;
use crate::scheduler::price;
use crate::script::Life;

pub(crate) struct Running<'a> {
    pub region: &'a mut Region,
    pub script: ScriptId,
}

impl Host for Running<'_> {
    fn call(&mut self, function: Builtin, arguments: &[Argument<'_>]) -> Reply {
        let (region, script) = (&mut *self.region, self.script);
        region.load.fuel = 0;
        if let Some(value) = region.stubs.get(&function) {
            return Reply::Value(value.clone());
        }
        let Some(simulate) = SIMULATED[function.index()] else {
            if !region[script].reported_unsimulated.contains(&function) {
                region[script].reported_unsimulated.push(function);
                region.report(script, HappeningKind::Unsimulated { function: function.name });
            }
            return Reply::Nothing;
        };
        let prim = region[script].prim;
        let mut call = Call { object: region[prim].object, region, script, prim, function };
        match simulate(&mut call, arguments).unwrap_or_else(|complaint| call.complain(complaint)) {
            // The simulator says "no key" with the null one.
            Reply::Nothing if function.result == Some(Type::Key) => {
                Reply::Value(Key::NULL.into_value())
            }
            reply => reply,
        }
    }

    fn extra_fuel(&mut self) -> u64 {
        self.region.load.fuel
    }

    fn replaces(&self, function: Builtin) -> bool {
        self.region.stubs.contains_key(&function)
    }

    fn reserve(&mut self, limit: u32) -> bool {
        self.region.reserve(self.script, limit)
    }

    fn print(&mut self, text: &str) -> Reply {
        self.region.report(self.script, HappeningKind::Print { text: text.to_owned() });
        Reply::Nothing
    }
}

/// One call of a library function, and where it comes from.
pub(super) struct Call<'a> {
    pub region: &'a mut Region,
    pub script: ScriptId,
    pub prim: PrimId,
    pub object: ObjectId,
    pub function: Builtin,
}

impl Call<'_> {
    pub fn life(&mut self) -> &mut Life {
        &mut self.region[self.script].life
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

    /// The script's prim, in the region.
    pub fn placement(&self) -> Placement {
        self.region.placement_of(Thing::Prim(self.prim))
    }

    /// An avatar that is in the region.
    pub fn avatar(&self, key: Key) -> Option<&Avatar> {
        Some(&self.region[self.region.avatar_with(key)?])
    }

    pub fn report(&mut self, kind: HappeningKind) {
        self.region.report(self.script, kind);
    }

    /// Pays for looking through so many items or bytes.
    pub fn pay_for_search(&mut self, count: usize) {
        self.region.load.fuel += (count / price::SEARCHED_PER_UNIT) as u64;
    }

    /// Raises an event in the calling script.
    pub fn raise(&mut self, event: Event, arguments: List) {
        self.region.raise(self.script, &Raised::new(event, arguments));
    }

    /// Raises an event in every script of the prim, a frame after the call's forced delay. So it
    /// is not lost to a change of state that follows the call.
    pub fn answer(&mut self, event: Event, arguments: List) {
        let delay = self.region[self.region[self.script].code]
            .backend
            .program()
            .forced_delay(self.function);
        let time = self.region.now.after(WorldTime::from_seconds(delay)).after(WorldTime::FRAME);
        self.region.agenda.book(time, Task::AnswerPrim(self.prim, Raised::new(event, arguments)));
    }

    /// Gives the key of a request, which `dataserver` answers if there is an answer.
    pub fn serve(&mut self, data: Option<impl ToString>) -> Key {
        let request = self.region.keys.fresh();
        if let Some(data) = data {
            self.answer(Event::DATASERVER, values![request, data.to_string()]);
        }
        request
    }

    /// Does something to each prim that a link number names.
    pub fn each_prim(&mut self, link: i32, mut action: impl FnMut(&mut Self, PrimId)) {
        for prim in self.region.prims_at(self.prim, link) {
            self.region.load.fuel += price::RECIPIENT;
            action(self, prim);
        }
    }
}
