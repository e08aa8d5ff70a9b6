//! Chooses each routine's thunk: the library's own function, the host's, or an operator. Forced
//! delays and a host's replacements are wrapped round them here.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::LazyLock;

use lslvm_compiler::builtins::Builtin;

use crate::backend::{Context, Interrupt, Slot};
use crate::library;
use crate::routine::{Thunk, host, operators, record, thunk};

/// Indexed by [`Builtin::index`]: the library functions that this crate implements.
static BOUND: LazyLock<Vec<Option<Thunk>>> = LazyLock::new(|| {
    let mut bound = vec![None; Builtin::all().len()];
    for binding in library::TABLES.iter().copied().flatten() {
        let (builtin, thunk) = binding.resolve();
        assert!(bound[builtin.index()].replace(thunk).is_none(), "{builtin:?} is bound twice");
    }
    bound
});

/// Indexed by a record's routine number: the library, and then the operators.
static THUNKS: LazyLock<Vec<Thunk>> = LazyLock::new(|| {
    let library = Builtin::all().map(|builtin| {
        let delays = builtin.lso_delay > 0.0 || builtin.mono_delay > 0.0;
        match (delays, REPLACEABLE.contains(&builtin.name)) {
            (true, _) => call_then_delay,
            (false, true) => call_unless_replaced,
            (false, false) => undelayed(builtin),
        }
    });
    library.chain(operators::thunks()).collect()
});

// SAFETY: this is used only as the thunk of a library function.
const CALL_HOST: Thunk = thunk!(|call| host::library_function(call));

/// This crate's functions whose results a test may want to choose.
const REPLACEABLE: [&str; 5] =
    ["llFrand", "llGenerateKey", "llListRandomize", "llGetFreeMemory", "llGetUsedMemory"];

/// Whether a [`Host`](crate::Host) can decide what a library function returns.
pub fn is_replaceable(builtin: Builtin) -> bool {
    needs_host(builtin) || REPLACEABLE.contains(&builtin.name)
}

/// Whether a library function is left to the [`Host`](crate::Host).
pub fn needs_host(builtin: Builtin) -> bool {
    BOUND[builtin.index()].is_none()
}

pub fn thunk_of(record: &[u32]) -> Thunk {
    THUNKS[record::routine_number(record[1])]
}

/// Every thunk, by routine number.
pub(crate) fn all() -> &'static [Thunk] {
    &THUNKS
}

fn undelayed(builtin: Builtin) -> Thunk {
    BOUND[builtin.index()].unwrap_or(CALL_HOST)
}

/// Lets the host answer in place of the library, if it wants to.
///
/// # Safety
/// The arguments are as a [`Thunk`] requires, and the record is a library function's.
unsafe extern "C" fn call_unless_replaced(
    context: *mut Context,
    frame: *mut Slot,
    record: *const u32,
) -> *const u32 {
    // SAFETY: the record has its header, and both thunks suit this library function. The host is
    // set while the instance runs, and the look at it ends before either thunk borrows it.
    unsafe {
        let builtin = record::builtin(*record.add(1));
        let replaced = (*context).host.is_some_and(|host| host.as_ref().replaces(builtin));
        (if replaced { CALL_HOST } else { undelayed(builtin) })(context, frame, record)
    }
}

/// Does a function's work, and then puts the script to sleep for its forced delay.
///
/// # Safety
/// The arguments are as a [`Thunk`] requires, and the record is a library function's.
unsafe extern "C" fn call_then_delay(
    context: *mut Context,
    frame: *mut Slot,
    record: *const u32,
) -> *const u32 {
    // SAFETY: the record has its header, and goes to its function's own thunk. The context is
    // borrowed only after that has returned.
    let (builtin, end, context) = unsafe {
        let builtin = record::builtin(*record.add(1));
        (builtin, undelayed(builtin)(context, frame, record), &mut *context)
    };
    let delay = context.program.forced_delay(builtin);
    match &mut context.interrupt {
        None if delay == 0.0 => return end,
        None => context.interrupt = Some(Interrupt::Sleep(delay)),
        Some(Interrupt::Sleep(seconds)) => *seconds += delay,
        Some(_) => {}
    }
    ptr::null()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_that_needs_no_world_is_bound() {
        let unbound: Vec<_> = Builtin::all().filter(|&f| f.pure && needs_host(f)).collect();
        assert_eq!(unbound, []);
    }
}
