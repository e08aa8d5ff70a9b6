//! Resetting, stopping and starting the scripts of a prim.

use super::prelude::*;
use crate::systems::scripts;

fn find(call: &Call<'_>, name: &str) -> Attempt<ScriptId> {
    call.region.script_named(call.prim, name).ok_or_else(|| Complaint::missing("script", name))
}

/// It does nothing to a script that has been stopped, unless by a fault.
fn reset_other(call: &mut Call<'_>, name: &str) -> Attempt<Reply> {
    let other = find(call, name)?;
    if other == call.script {
        return Ok(Reply::Reset);
    }
    if call.region[other].enabled || call.region[other].faulted {
        scripts::reset_script(call.region, other);
    }
    Ok(Reply::Nothing)
}

/// A stopped script goes on from where it was. One that has faulted needs a reset too.
fn set_state(call: &mut Call<'_>, name: &str, enabled: bool) -> Attempt<Reply> {
    let id = find(call, name)?;
    scripts::set_enabled(call.region, id, enabled && !call.region[id].is_inert);
    // The shortest sleep ends the slice of a script that has stopped itself.
    let stops_itself = id == call.script && !enabled;
    Ok(if stops_itself { Reply::Sleep(f32::MIN_POSITIVE) } else { Reply::Nothing })
}

bindings! { call;
    llResetScript() => Reply::Reset,
    llResetOtherScript(name) => reset_other(call, name),
    llSetScriptState(name, running) => set_state(call, name, running),
    llGetScriptState(name) => call.region[find(call, name)?].is_running(),
    llGetScriptName() => call.region[call.script].name.clone(),
    llMinEventDelay(seconds) => call.run_state().queue.spacing = WorldTime::from_seconds(seconds),
}
