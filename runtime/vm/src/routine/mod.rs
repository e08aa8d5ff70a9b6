//! The runtime functions behind the IR's `Run` instruction.
//!
//! Both back ends call every one the same way: a [`Thunk`] gets the frame and a [record](record)
//! that says where the operands are. A library function is a plain typed function, and one line
//! in a [`bindings!`] table makes its thunk.
#![allow(unsafe_code)]

mod binding;
mod call;
mod edits;
mod host;
mod memory;
mod operators;
pub(crate) mod record;

use std::sync::LazyLock;

use lslvm_compiler::builtins::Builtin;

pub(crate) use binding::{Binding, Bound, bindings, invoke};

use crate::backend::{Context, Slot};
use crate::library;

/// Runs the routine that `record` describes, on operands in `frame` and elsewhere. It returns the
/// end of the record, or null if the script must stop.
pub type Thunk =
    unsafe extern "C" fn(context: *mut Context, frame: *mut Slot, record: *const u32) -> *const u32;

/// Indexed by [`Builtin::index`]: the library functions that this crate implements.
static BOUND: LazyLock<Vec<Option<Thunk>>> = LazyLock::new(|| {
    let mut bound = vec![None; Builtin::all().len()];
    for binding in
        library::TABLES.iter().copied().chain([memory::BINDINGS, edits::BINDINGS]).flatten()
    {
        let builtin = binding.builtin();
        assert!(
            bound[builtin.index()].replace(binding.thunk).is_none(),
            "{builtin:?} is bound twice"
        );
    }
    bound
});

/// Indexed by a record's routine number: the library, and then the operators.
static THUNKS: LazyLock<Vec<Thunk>> = LazyLock::new(|| {
    let library = Builtin::all().map(|builtin| {
        let delays = builtin.lso_delay > 0.0 || builtin.mono_delay > 0.0;
        match (delays, REPLACEABLE.contains(&builtin.name)) {
            (true, _) => host::call_then_delay,
            (false, true) => host::call_unless_replaced,
            (false, false) => undelayed(builtin),
        }
    });
    library.chain(operators::OPERATORS.iter().map(|operator| operator.thunk)).collect()
});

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

pub(crate) fn thunks() -> &'static [Thunk] {
    &THUNKS
}

fn undelayed(builtin: Builtin) -> Thunk {
    BOUND[builtin.index()].unwrap_or(host::call)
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
