//! Resetting, stopping and starting scripts, and what each of those clears.

use super::prelude::*;
use crate::script::{Handled, Life};

impl Region {
    /// A change of state drops what is queued, the listens and the sensor. The timer runs on.
    pub(crate) fn leave_state(&mut self, id: ScriptId) {
        let now = self.now;
        self[id].collect_tick(now);
        self[id].life.queue.clear();
        self.close_listens(id, |_| true);
        self.remove_sensor(id);
    }

    /// Lets go of all that the region holds for a script.
    pub(crate) fn end_life(&mut self, id: ScriptId) {
        self.leave_state(id);
        self.remove_targets(id, |_| true);
        self.release_urls(id);
        self.withdraw_question(id);
        self[id].life = Life::default();
    }

    /// Not for the script that is running: that one replies with [`Reply::Reset`].
    pub(crate) fn reset_script(&mut self, id: ScriptId) {
        self.end_life(id);
        let start = self.next_frame();
        // A limit that the script has lowered stays low, if others have taken the room since.
        self.reserve(id, self[self[id].code].memory_limit);
        let script = &mut self[id];
        if let Some(instance) = &mut script.instance {
            instance.reset();
            instance.set_limit(script.memory_limit);
            script.handled = Handled::by(instance);
        }
        (script.faulted, script.asleep_until, script.life.clock_start) = (false, start, start);
        self.book_turn(id);
    }

    pub(super) fn freeze_scripts(&mut self, object: ObjectId, frozen: bool) {
        let now = self.now;
        for id in self.scripts_in(object).collect::<Vec<_>>() {
            self[id].collect_tick(now);
            self[id].frozen = frozen;
            self.release_urls(id);
            self.book_turn(id);
        }
    }
}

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
        call.region.reset_script(other);
    }
    Ok(Reply::Nothing)
}

/// A stopped script goes on from where it was. One that has faulted needs a reset too.
fn set_state(call: &mut Call<'_>, name: &str, enabled: bool) -> Attempt<Reply> {
    let (id, now) = (find(call, name)?, call.region.now);
    call.region[id].collect_tick(now);
    call.region[id].enabled = enabled;
    call.region.book_turn(id);
    let stops_itself = id == call.script && !enabled;
    Ok(if stops_itself { Reply::Sleep(f32::MIN_POSITIVE) } else { Reply::Nothing })
}

bindings! { call;
    llResetScript() => Reply::Reset,
    llResetOtherScript(name) => reset_other(call, name),
    llSetScriptState(name, running) => set_state(call, name, running),
    llGetScriptState(name) => call.region[find(call, name)?].is_running(),
    llGetScriptName() => call.region[call.script].name.clone(),
    llMinEventDelay(seconds) => call.life().queue.spacing = WorldTime::from_seconds(seconds),
}
