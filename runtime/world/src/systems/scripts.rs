//! Starting, resetting, stopping and deleting scripts, and what each of those clears.

use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use lslvm_vm::{Fault, Instance};

use super::{bodies, chat, errors, events, permissions, pools, sensors, targets, web};
use crate::model::assets::ScriptCode;
use crate::model::census::MemoryReport;
use crate::model::fuel::{CallMeter, Work};
use crate::model::ids::{CodeId, ObjectId, PrimId, ScriptId};
use crate::model::population::script::{HandledEvents, RunState, Script};
use crate::model::region::RegionState;
use crate::model::timer::Timer;

/// At most this many scripts that have been deleted stay in the report of memory.
const REMEMBERED_SCRIPTS: usize = 1000;

/// Makes a script for an item that has come into a prim, and books its first turn.
pub(crate) fn add_script(
    region: &mut RegionState,
    prim: PrimId,
    name: Arc<str>,
    code: CodeId,
    enabled: bool,
) -> ScriptId {
    let serial = region.population.census.next_script_serial();
    let seed = seed_for(region, serial);
    let ScriptCode { ref backend, memory_limit, .. } = region[code];
    let instance = Instance::new(backend.program().clone(), memory_limit, seed)
        .expect("a `ScriptCode` fits its limit");
    charge_start(&region.meter, &instance);
    let id = region.population.scripts.insert(Script {
        prim,
        name,
        handled: HandledEvents::by(&instance),
        instance: Some(Box::new(instance)),
        memory_limit,
        enabled,
        asleep_until: region.now,
        run_state: RunState { clock_start: region.now, ..RunState::default() },
        ..Script::blank(code, serial)
    });
    region[prim].scripts.reserve_exact(1);
    region[prim].scripts.push(id);
    events::book_turn(region, id);
    id
}

/// Gives a copy of a script random numbers of its own.
pub(crate) fn reseed(region: &mut RegionState, id: ScriptId) {
    let seed = seed_for(region, region[id].serial);
    region[id].instance.iter_mut().for_each(|instance| instance.reseed(seed));
}

fn seed_for(region: &RegionState, serial: u32) -> u64 {
    // An odd multiplier spreads neighbouring scripts' seeds far apart.
    const SEED_STEP: u64 = 0x9E37_79B9_7F4A_7C15;
    region.settings.seed.wrapping_add(SEED_STEP.wrapping_mul(serial.into()))
}

/// The simulator does not store a stopped script. When its object is loaded again, it is as new.
pub(crate) fn forget_stopped(region: &mut RegionState, object: ObjectId) {
    for id in region.scripts_in(object).collect::<Vec<_>>() {
        if !region[id].enabled && !region[id].faulted {
            region[id].is_inert = false;
            reset_script(region, id);
        }
    }
}

/// Deletes a script that is not running, and keeps its last report of memory.
pub(crate) fn delete_script(region: &mut RegionState, id: ScriptId) {
    if region.population.census.departed.len() < REMEMBERED_SCRIPTS {
        let report = memory_report(region, id);
        region.population.census.departed.extend(report);
    }
    bodies::release_lift(region, id, true);
    clear_run_state(region, id);
    region.agenda.cancel(region.population.scripts.remove(id).and_then(|script| script.turn));
}

/// Starts a script again in the next frame. The script that is running cannot be reset from here:
/// its call replies with [`lslvm_vm::Reply::Reset`], and the scheduler does the rest.
pub(crate) fn reset_script(region: &mut RegionState, id: ScriptId) {
    clear_run_state(region, id);
    let start = region.next_frame();
    // A limit that the script has lowered stays low, if others have taken the room since.
    pools::reserve(region, id, region[region[id].code].memory_limit);
    let script = &mut region.population.scripts[id];
    if let Some(instance) = &mut script.instance {
        instance.reset();
        charge_start(&region.meter, instance);
        instance.set_limit(script.memory_limit);
        script.handled = HandledEvents::by(instance);
    }
    script.faulted = false;
    script.asleep_until = start;
    script.run_state.clock_start = start;
    events::book_turn(region, id);
}

/// Stops a script that has faulted. It runs again only after a reset.
pub(crate) fn stop_on_fault(region: &mut RegionState, id: ScriptId, fault: Fault) {
    clear_run_state(region, id);
    region[id].faulted = true;
    region[id].enabled = false;
    errors::report_fault(region, id, fault);
}

/// Stops a script, or lets it go on from where it was stopped.
pub(crate) fn set_enabled(region: &mut RegionState, id: ScriptId, enabled: bool) {
    region.population.scripts[id].collect_tick(region.now);
    region[id].enabled = enabled;
    events::book_turn(region, id);
}

/// Freezes or thaws an object's scripts, as it goes into or out of an inventory. They lose their
/// URLs.
pub(crate) fn freeze_scripts(region: &mut RegionState, object: ObjectId, frozen: bool) {
    let now = region.now;
    for id in region.scripts_in(object).collect::<Vec<_>>() {
        region[id].collect_tick(now);
        region[id].frozen = frozen;
        web::release_urls(region, id);
        events::book_turn(region, id);
    }
}

/// Sets a script's timer, and starts its count again. A tick that is already due survives a new
/// period, but not a stop.
pub(crate) fn set_timer(region: &mut RegionState, id: ScriptId, seconds: f32) {
    let now = region.now;
    let script = &mut region[id];
    script.collect_tick(now);
    script.run_state.timer = Timer::start(seconds, now);
    if script.run_state.timer.is_none() {
        script.run_state.queue.discard(|raised| raised.event == Event::TIMER);
    }
}

/// Drops what a change of LSL state drops: the queue, the listens and the sensor. The timer runs
/// on.
pub(crate) fn leave_state(region: &mut RegionState, id: ScriptId) {
    let now = region.now;
    region[id].collect_tick(now);
    region[id].run_state.queue.clear();
    chat::close_listens(region, id, |_| true);
    sensors::remove_sensor(region, id);
}

/// Reports on a script's memory. It gives `None` while the script is running.
pub(crate) fn memory_report(region: &RegionState, id: ScriptId) -> Option<MemoryReport> {
    let instance = region[id].instance.as_ref()?;
    let (program, usage) = (instance.program(), instance.memory());
    let profile = program.profile();
    Some(MemoryReport {
        origin: region.origin(id),
        serial: report_serial(region, &region[id]),
        profile,
        usage,
        peak: instance.peak(),
        range: profile.range(program.module().footprint.mono_basis, usage.peak, usage.code),
        ledger: instance.ledger().cloned().map(Box::new),
    })
}

/// The number by which reports of memory know a script. No two regions give the same one.
pub(crate) fn report_serial(region: &RegionState, script: &Script) -> u64 {
    u64::from(region.land.place) << 32 | u64::from(script.serial)
}

/// Charges for giving an instance its globals' first values.
fn charge_start(meter: &CallMeter, instance: &Instance) {
    meter.charge(Work::Making(1));
    for global in &instance.program().module().globals {
        meter.charge(match &global.initial {
            Value::List(values) => Work::Values(1 + values.len()),
            Value::String(text) | Value::Key(text) => Work::Values(1 + text.len() / 32),
            _ => Work::Visits(1),
        });
    }
}

/// Lets go of all that the region holds for a script.
fn clear_run_state(region: &mut RegionState, id: ScriptId) {
    leave_state(region, id);
    bodies::release_lift(region, id, false);
    targets::remove_targets(region, id, |_| true);
    web::release_urls(region, id);
    permissions::withdraw_question(region, id);
    region[id].run_state = RunState::default();
}
