//! Reaching into a script from outside the region: calling its functions, setting its globals and
//! raising its events.

use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use lslvm_vm::{Instance, Linker, Unsettable};

use super::{detection, events};
use crate::model::assets::ScriptCode;
use crate::model::event::{RaisedEvent, Shared};
use crate::model::happening::HappeningKind;
use crate::model::ids::{ScriptId, Thing};
use crate::model::notation::{written, written_call};
use crate::model::outside_call::OutsideCall;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;

/// As many as the events that can wait.
const MAX_WAITING_CALLS: usize = 64;

/// Has a script run one of its functions, after the events that are waiting now.
pub(crate) fn request_call(
    region: &mut RegionState,
    id: ScriptId,
    function: &str,
    arguments: Vec<Value>,
    tag: u64,
) -> Result<(), Refusal> {
    let script = &mut region[id];
    script.require_running()?;
    let run_state = &mut script.run_state;
    if run_state.outside_calls.len() >= MAX_WAITING_CALLS {
        return Err(Refusal(format!("{MAX_WAITING_CALLS} calls wait for the script already")));
    }
    let ahead_of_others = run_state.outside_calls.iter().map(|call| call.events_ahead);
    let ahead_of_others = ahead_of_others.fold(0, usize::saturating_add);
    let events_ahead =
        (run_state.queue.len() + run_state.arrival.len()).saturating_sub(ahead_of_others);
    let call =
        OutsideCall { function: function.into(), arguments, tag, events_ahead, has_begun: false };
    run_state.outside_calls.push_back(call);
    events::book_turn(region, id);
    Ok(())
}

/// Begins the oldest call in a script that is idle, unless an event is to go first.
#[inline]
pub(super) fn begin_call(region: &mut RegionState, id: ScriptId, instance: &mut Instance) -> bool {
    let run_state = &mut region[id].run_state;
    if run_state.outside_calls.is_empty() {
        return false;
    }
    let call = &mut run_state.outside_calls[0];
    // A file may claim more events than there are.
    call.events_ahead = call.events_ahead.min(run_state.queue.len() + run_state.arrival.len());
    if call.events_ahead > 0 {
        call.events_ahead -= 1;
        return false;
    }
    let function = instance.program().module().function_named(&call.function);
    call.has_begun = function.is_some_and(|id| instance.begin_call(id, &call.arguments));
    if !call.has_begun {
        run_state.outside_calls.pop_front();
        return false;
    }
    run_state.detected = Shared::default();
    true
}

/// Reports the result, if what a script has just finished is a call.
#[inline]
pub(super) fn end_call(region: &mut RegionState, id: ScriptId, instance: &mut Instance) {
    let calls = &mut region[id].run_state.outside_calls;
    if !calls.front().is_some_and(|call| call.has_begun) {
        return;
    }
    let OutsideCall { function, arguments, tag, .. } = calls.pop_front().expect("it has begun");
    let value = instance.take_result();
    let result = value.as_ref().map_or(String::new(), |value| format!(" {}", written(value)));
    let text = format!("{} returned{result}", written_call(&function, &arguments));
    region.report_for_free(id, HappeningKind::Result { function, text, value, tag });
}

/// Sets a global. If it has been compiled as a constant, `linker` gives the script new code.
pub(crate) fn set_global(
    region: &mut RegionState,
    id: ScriptId,
    name: &str,
    value: Value,
    linker: &Linker,
) -> Result<(), Unsettable> {
    let instance = region[id].instance.as_mut().expect("no script is running");
    match instance.set_global(name, value.clone()) {
        Err(Unsettable::Folded) => {}
        settled => return settled,
    }
    let program = instance.program();
    let module = Arc::new(program.original().clone().with_open_globals());
    let backend = linker.link(module, program.profile()).map_err(|_| Unsettable::Folded)?;
    let mut moved = instance.moved_to(backend.program().clone()).ok_or(Unsettable::Folded)?;
    moved.set_global(name, value)?;
    **instance = moved;
    let ScriptCode { memory_limit, file, .. } = &region[region[id].code];
    let code = ScriptCode { backend, memory_limit: *memory_limit, file: file.clone() };
    region[id].code = region.assets.codes.add(&code);
    Ok(())
}

/// Raises any event. `llDetected*` will describe `cause`.
pub(crate) fn raise(
    region: &mut RegionState,
    id: ScriptId,
    event: Event,
    arguments: Vec<Value>,
    cause: Option<Thing>,
) {
    let detected = cause.map(|thing| detection::detect(region, thing, region[id].prim));
    let detected = Vec::from_iter(detected).into();
    events::raise(region, id, &RaisedEvent { event, arguments: arguments.into(), detected });
}
