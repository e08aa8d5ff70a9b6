//! Scripts' errors, as the region shows them: said on the debug channel, and throttled.

use lslvm_compiler::builtins::constants::DEBUG_CHANNEL;
use lslvm_vm::Fault;

use super::chat;
use super::chat::{Audience, CHAT_BYTES, SAY_RANGE};
use crate::model::happening::HappeningKind;
use crate::model::ids::{PrimId, ScriptId, Thing};
use crate::model::region::RegionState;
use crate::model::throttle::{Admission, Penalty, Rate};
use crate::model::time::{FRAMES_PER_SECOND, WorldTime};
use crate::model::values::cut;

const ERROR_RATE: Rate = Rate { times: 8, seconds: 16.0 };
/// On the grid a flood was still silenced after 32 s and over after 35 s, but an error every 1.5 s
/// kept it going for good.
const FLOOD_PENALTY: Penalty = Penalty {
    length: WorldTime::frames(34 * FRAMES_PER_SECOND),
    pause: WorldTime::frames(2 * FRAMES_PER_SECOND),
};
const FLOOD_NOTICE: &str = "Too many errors... dropping further messages until the flood stops";

/// Reports an error that the script survives.
pub(crate) fn report_error(region: &mut RegionState, script: ScriptId, text: &str) {
    let prim = region[script].prim;
    let text = match admit(region, prim) {
        Admission::Allowed => cut(text, CHAT_BYTES),
        Admission::FirstRefusal => FLOOD_NOTICE,
        Admission::Refused => return,
    };
    say(region, prim, text);
    region.report(script, HappeningKind::ScriptError { text: text.into() });
}

/// Reports an error that goes to the owner's viewer, and is not spoken. One that starts a flood
/// still passes, and there is no notice.
pub(crate) fn tell_owner(region: &mut RegionState, script: ScriptId, text: &str) {
    if admit(region, region[script].prim) != Admission::Refused {
        region.report(script, HappeningKind::ScriptError { text: cut(text, CHAT_BYTES).into() });
    }
}

/// Reports the fault that has stopped a script. Its two lines count as one error.
pub(crate) fn report_fault(region: &mut RegionState, script: ScriptId, fault: Fault) {
    let prim = region[script].prim;
    match admit(region, prim) {
        Admission::Allowed => {
            let (speaker, name) = (&region[prim].name, &region[script].name);
            let heading = format!("{speaker} [script:{name}] Script run-time error");
            say(region, prim, &heading);
            say(region, prim, &fault.to_string());
        }
        Admission::FirstRefusal => say(region, prim, FLOOD_NOTICE),
        Admission::Refused => {}
    }
    region.report(script, HappeningKind::Fault(fault));
}

/// Counts an error against the whole object that a prim is in.
fn admit(region: &mut RegionState, prim: PrimId) -> Admission {
    let (object, now) = (region[prim].object, region.now);
    let throttle = &mut region[object].throttles.get_or_insert_default().errors;
    throttle.attempt_with_penalty(ERROR_RATE, FLOOD_PENALTY, now)
}

fn say(region: &mut RegionState, prim: PrimId, text: &str) {
    let audience = Audience::Within(SAY_RANGE, region.position_of(Thing::Prim(prim)));
    chat::speak(region, Thing::Prim(prim), audience, DEBUG_CHANNEL, cut(text, CHAT_BYTES));
}
