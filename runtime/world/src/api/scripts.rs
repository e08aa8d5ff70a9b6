//! Reaching into one script. A [`ScriptId`] holds only until the region next changes.

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use lslvm_vm::{Instance, Linker, Unsettable};

use super::Region;
use crate::model::happening::HappeningKind;
use crate::model::ids::{PrimId, ScriptId};
use crate::model::key::Key;
use crate::model::refusal::Refusal;
use crate::systems::{outside, scripts};

impl Region {
    /// The scripts of the object that `prim` is in, by name and in link order. There are none if it
    /// has died.
    pub fn scripts(&self, prim: PrimId) -> impl Iterator<Item = (&str, ScriptId)> {
        let state = &self.state;
        let scripts =
            state.existing_object(prim).into_iter().flat_map(|object| state.scripts_in(object));
        scripts.map(|id| (&*state[id].name, id))
    }

    pub fn instance(&self, script: ScriptId) -> &Instance {
        self.state[script].instance.as_deref().expect("no script is running")
    }

    pub fn require_running(&self, script: ScriptId) -> Result<(), Refusal> {
        self.state[script].require_running()
    }

    /// Has the script run one of its functions once it is idle. A `result` happening with this `tag`
    /// follows, unless the script faults or is reset first.
    pub fn call_function(
        &mut self,
        script: ScriptId,
        function: &str,
        arguments: Vec<Value>,
        tag: u64,
    ) -> Result<(), Refusal> {
        outside::request_call(&mut self.state, script, function, arguments, tag)
    }

    /// Whether the call with this tag has yet to return.
    pub fn has_call(&self, script: ScriptId, tag: u64) -> bool {
        self.state[script].run_state.outside_calls.iter().any(|call| call.tag == tag)
    }

    /// `linker` gives the script new code, if the global has been compiled as a constant.
    pub fn set_global(
        &mut self,
        script: ScriptId,
        name: &str,
        value: Value,
        linker: &Linker,
    ) -> Result<(), Unsettable> {
        outside::set_global(&mut self.state, script, name, value, linker)
    }

    /// Reports something about the script as a `show` happening.
    pub fn show(&mut self, script: ScriptId, name: String, value: String) {
        self.state.report_for_free(script, HappeningKind::Show { name, value });
    }

    /// Raises an event, whose types the arguments must have. `llDetected*` will describe the
    /// avatar or the prim whose key is `cause`.
    pub fn raise(
        &mut self,
        script: ScriptId,
        event: Event,
        arguments: Vec<Value>,
        cause: Option<Key>,
    ) -> Result<(), Refusal> {
        assert!(event.takes(&arguments), "wrong arguments for {event:?}");
        let absent = || Refusal("what is to be detected is not in the region".into());
        let cause = cause.map(|key| self.state.thing(key).ok_or_else(absent)).transpose()?;
        outside::raise(&mut self.state, script, event, arguments, cause);
        Ok(())
    }

    /// Resets a script as the viewer does. One that has faulted runs again.
    pub fn reset_script(&mut self, script: ScriptId) {
        let has_faulted = self.state[script].faulted;
        self.state[script].enabled |= has_faulted;
        scripts::reset_script(&mut self.state, script);
    }
}
