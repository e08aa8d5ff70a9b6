//! The library functions that read and set a script's own account.

use lslvm_compiler::ir::Ty;

use super::binding::Parameter;
use super::bindings;
use super::call::Call;
use crate::Host;
use crate::memory::Meter;

/// The running script's meter, and its stack at this call.
struct Account<'a> {
    meter: &'a mut Meter,
    stack: u64,
    host: &'a mut dyn Host,
}

impl Parameter for Account<'_> {
    const TY: Option<Ty> = None;
    type Lent<'a> = Account<'a>;

    fn read<'a>(call: &mut Call) -> Account<'a> {
        let stack = call.stack();
        // SAFETY: a function takes one account, and reading an integer does not touch the meter.
        let meter = unsafe { &mut (*call.context).heap.meter };
        Account { meter, stack, host: super::host::host(call) }
    }
}

fn bytes(count: u64) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

/// The memory that the script has never used.
fn get_free_memory(account: Account<'_>) -> i32 {
    bytes(account.meter.free(account.stack))
}

fn get_used_memory(account: Account<'_>) -> i32 {
    bytes(account.meter.used())
}

fn get_memory_limit(account: Account<'_>) -> i32 {
    bytes(account.meter.limit().into())
}

/// Sets a Mono script's limit, anywhere from its current use to the limit that it started with.
fn set_memory_limit(account: Account<'_>, limit: i32) -> bool {
    limit
        .try_into()
        .is_ok_and(|limit| account.meter.set_limit(limit, || account.host.reserve(limit)))
}

/// Starts or stops tracking the peak.
fn script_profiler(account: Account<'_>, flags: i32) {
    const PROFILE_SCRIPT_MEMORY: i32 = 1;
    account.meter.set_profiling(flags & PROFILE_SCRIPT_MEMORY != 0);
}

/// The peak of the current or last profiling run.
fn get_sp_max_memory(account: Account<'_>) -> i32 {
    bytes(account.meter.profiled_peak())
}

bindings! {
    llGetFreeMemory => get_free_memory,
    llGetUsedMemory => get_used_memory,
    llGetMemoryLimit => get_memory_limit,
    llSetMemoryLimit => set_memory_limit,
    llScriptProfiler => script_profiler,
    llGetSPMaxMemory => get_sp_max_memory,
}
