//! Scripts' errors, as the region shows them: said on the debug channel, and throttled.

use lslvm_compiler::builtins::constants::DEBUG_CHANNEL;
use lslvm_vm::Fault;

use super::chat;
use super::chat::{Audience, CHAT_BYTES, SAY_RANGE};
use crate::model::happening::HappeningKind;
use crate::model::ids::{PrimId, ScriptId, Thing};
use crate::model::region::RegionState;
use crate::model::throttle::{Admission, Rate};
use crate::model::values::cut;

const ERROR_RATE: Rate = Rate { times: 8, seconds: 16.0 };
const FLOOD_NOTICE: &str = "Too many errors... dropping further messages until the flood stops";

/// Reports an error that the script survives.
pub(crate) fn report_error(region: &mut RegionState, script: ScriptId, text: &str) {
    if let Some(text) = say_error(region, region[script].prim, text) {
        region.report(script, HappeningKind::ScriptError { text });
    }
}

/// Reports an error that goes to the owner's viewer, and is not spoken.
pub(crate) fn tell_owner(region: &mut RegionState, script: ScriptId, text: &str) {
    if let Some(text) = admit(region, region[script].prim, text) {
        region.report(script, HappeningKind::ScriptError { text: text.into() });
    }
}

/// Reports the fault that has stopped a script.
pub(crate) fn report_fault(region: &mut RegionState, script: ScriptId, fault: Fault) {
    let (prim, name) = (region[script].prim, &region[script].name);
    let heading = format!("{} [script:{name}] Script run-time error", region[prim].name);
    say_error(region, prim, &heading);
    say_error(region, prim, &fault.to_string());
    region.report(script, HappeningKind::Fault(fault));
}

/// What the object's throttle lets through. In a flood that is a notice, or nothing.
fn admit<'t>(region: &mut RegionState, prim: PrimId, text: &'t str) -> Option<&'t str> {
    let (object, now) = (region[prim].object, region.now);
    match region[object].throttles.get_or_insert_default().errors.attempt(ERROR_RATE, now) {
        Admission::Allowed => Some(cut(text, CHAT_BYTES)),
        Admission::FirstRefusal => Some(FLOOD_NOTICE),
        Admission::Refused => None,
    }
}

/// Speaks on the debug channel, and returns what was said.
fn say_error(region: &mut RegionState, prim: PrimId, text: &str) -> Option<String> {
    let text = admit(region, prim, text)?;
    let audience = Audience::Within(SAY_RANGE, region.position_of(Thing::Prim(prim)));
    chat::speak(region, Thing::Prim(prim), audience, DEBUG_CHANNEL, text);
    Some(text.to_owned())
}
