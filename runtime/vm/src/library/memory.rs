//! The functions that read and set a script's own use of memory.

use crate::routine::{Call, bindings};

fn bytes(count: u64) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

/// The memory that the script has never used.
fn get_free_memory(call: &mut Call) -> i32 {
    let stack = call.stack_charge();
    bytes(call.meter().free(stack))
}

fn get_used_memory(call: &mut Call) -> i32 {
    bytes(call.used_memory())
}

fn get_memory_limit(call: &mut Call) -> i32 {
    bytes(call.meter().limit().into())
}

/// Sets a Mono script's limit, anywhere from its current use to the limit that it started with.
fn set_memory_limit(call: &mut Call, limit: i32) -> bool {
    let used = call.used_memory();
    let (meter, host) = call.meter_and_host();
    let mut fuel = 0;
    let Ok(limit) = limit.try_into() else { return false };
    let is_set = meter.set_limit(limit, used, || {
        let has_room = host.reserve(limit);
        fuel = host.extra_fuel();
        has_room
    });
    call.allowance().spend_fuel(fuel);
    is_set
}

/// Starts or stops tracking the peak.
fn script_profiler(call: &mut Call, flags: i32) {
    const PROFILE_SCRIPT_MEMORY: i32 = 1;
    call.meter().set_profiling(flags & PROFILE_SCRIPT_MEMORY != 0);
}

/// The peak of the current or last profiling run.
fn get_sp_max_memory(call: &mut Call) -> i32 {
    bytes(call.meter().profiled_peak())
}

bindings! {
    llGetFreeMemory => get_free_memory,
    llGetUsedMemory => get_used_memory,
    llGetMemoryLimit => get_memory_limit,
    llSetMemoryLimit => set_memory_limit,
    llScriptProfiler => script_profiler,
    llGetSPMaxMemory => get_sp_max_memory,
}
