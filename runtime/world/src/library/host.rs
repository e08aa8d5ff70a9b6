//! Connects a running script to the library. Every call that needs a world comes through here.

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::{Type, Value};
use lslvm_vm::{Argument, Backend, Fault, Halted, Host, Instance, Outcome, Reply, SpareSlices};

use super::call::Call;
use super::table::binding_of;
use crate::model::fuel::Work;
use crate::model::happening::HappeningKind;
use crate::model::ids::ScriptId;
use crate::model::key::Key;
use crate::model::notation::written_library_call;
use crate::model::region::RegionState;
use crate::model::values::IntoValue;
use crate::model::watching::SharedWatcher;
use crate::systems::moments::RegionMoment;
use crate::systems::scheduler::{self, ScriptRunner};
use crate::systems::{errors, pools, scripts};

/// Runs scripts for the scheduler, with the library answering their calls.
pub(crate) struct LibraryRunner;

impl ScriptRunner for LibraryRunner {
    fn run(
        &mut self,
        region: &mut RegionState,
        script: ScriptId,
        instance: &mut Instance,
        backend: &dyn Backend,
        fuel: &mut u32,
        spares: SpareSlices,
    ) -> Outcome {
        if let Some(watcher) = region.watcher.clone() {
            return run_watched(&watcher, ScriptHost::new(region, script), instance, backend, fuel);
        }
        instance.run_with_spares(backend, &mut ScriptHost::new(region, script), fuel, spares)
    }
}

#[cold]
fn run_watched(
    watcher: &SharedWatcher,
    mut host: ScriptHost<'_>,
    instance: &mut Instance,
    backend: &dyn Backend,
    fuel: &mut u32,
) -> Outcome {
    watcher.lock().resumes(&host.region.origin(host.script), instance.halted());
    host.wants_probes = watcher.lock().wants_probes();
    let outcome = instance.run(backend, &mut host, fuel);
    watcher.lock().pauses(instance.halted(), &outcome);
    outcome
}

/// The region, as the virtual machine sees it while one script runs.
struct ScriptHost<'a> {
    region: &'a mut RegionState,
    script: ScriptId,
    wants_probes: bool,
}

impl<'a> ScriptHost<'a> {
    fn new(region: &'a mut RegionState, script: ScriptId) -> Self {
        Self { region, script, wants_probes: false }
    }

    /// A function that needs no world comes here only while it is stubbed.
    #[cold]
    fn trace(&mut self, function: Builtin, arguments: &[Argument<'_>]) {
        let (name, text) = (function.name, written_library_call(function.name, arguments));
        self.region.report_for_free(self.script, HappeningKind::Call { name, text });
    }

    fn answer(&mut self, function: Builtin, arguments: &[Argument<'_>]) -> Reply {
        let (region, script) = (&mut *self.region, self.script);
        if let Some(value) = region.setup.stubs.get(&function) {
            return Reply::Value(value.clone());
        }
        let Some(simulate) = binding_of(function) else {
            if !region[script].reported_unsimulated.contains(&function) {
                region[script].reported_unsimulated.push(function);
                region.report(script, HappeningKind::Unsimulated { function: function.name });
            }
            return Reply::Nothing;
        };
        let prim = region[script].prim;
        let mut call = Call { object: region[prim].object, region, script, prim, function };
        match simulate(&mut call, arguments).unwrap_or_else(|complaint| call.complain(complaint)) {
            // Where there is no key to give, the simulator gives the null key and not an empty one.
            Reply::Nothing if function.result == Some(Type::Key) => {
                Reply::Value(Key::NULL.into_value())
            }
            reply => reply,
        }
    }
}

impl Host for ScriptHost<'_> {
    /// The virtual machine charges for the bytes that pass either way. The items of lists are
    /// charged here, since the library works on each.
    fn call(&mut self, function: Builtin, arguments: &[Argument<'_>]) -> Reply {
        self.region.meter.begin_call();
        for argument in arguments {
            if let Argument::List(items) = argument {
                self.region.meter.charge(Work::Values(items.iter().len()));
            }
        }
        if self.region.traces {
            self.trace(function, arguments);
        }
        let reply = self.answer(function, arguments);
        if let Reply::Value(Value::List(values)) = &reply {
            // Each is made here, and then again as the script's own.
            self.region.meter.charge(Work::Values(2 * values.len()));
        }
        reply
    }

    fn complain(&mut self, text: &str) {
        self.region.meter.begin_call();
        self.region.meter.charge(Work::Complaint);
        errors::report_error(self.region, self.script, text);
    }

    fn copies_lists(&self) -> bool {
        false
    }

    fn extra_fuel(&mut self) -> u64 {
        self.region.meter.total()
    }

    fn replaces(&self, function: Builtin) -> bool {
        self.region.setup.stubs.contains_key(&function)
    }

    fn reserve(&mut self, limit: u32) -> bool {
        self.region.meter.begin_call();
        pools::reserve(self.region, self.script, limit)
    }

    fn pass_slices(&mut self, count: u64) {
        scheduler::pass_slices(self.region, self.script, count);
    }

    fn is_watching(&self) -> bool {
        self.wants_probes
    }

    fn watch(&mut self, script: Halted<'_>, fault: Option<&Fault>) {
        let region = &*self.region;
        if let Some(watcher) = &region.watcher {
            let number = scripts::report_serial(region, &region[self.script]);
            watcher.lock().probe(
                &RegionMoment { region, running: Some(script) },
                number,
                script,
                fault,
            );
        }
    }

    fn print(&mut self, text: &str) -> Reply {
        self.region.report(self.script, HappeningKind::Print { text: text.to_owned() });
        Reply::Nothing
    }
}
