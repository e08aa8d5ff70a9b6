//! The charge for IR that states none of Mono's: a rough fit to LSO's figures. Files that were
//! stored without such charges have always been priced by it, so it must not change.

use crate::footprint::{lso, lso_heap};
use crate::ir::Module;
use crate::{Type, Value};

const BASE: u64 = 2750;

pub(crate) fn of_module(module: &Module) -> u64 {
    let globals: u64 = module.globals.iter().map(|global| of_global(&global.initial)).sum();
    let procedures: u64 = module.functions.iter().map(|function| function.mono_bytes).sum();
    BASE + scaled(lso::table_bytes(module) + lso_heap::BLOCK_HEADER) + globals + procedures
}

pub(crate) fn of_procedure(lso_bytes: u64) -> u64 {
    700 + scaled(lso_bytes)
}

/// The least and the most that Second Life has been seen to report, for such an estimate.
pub(crate) fn range(estimate: u64) -> [u64; 2] {
    [estimate * 100 / 115, estimate * 100 / 90]
}

fn scaled(lso_bytes: u64) -> u64 {
    lso_bytes * 7 / 4
}

/// A global's bytes, with those of the code that sets it.
fn of_global(initial: &Value) -> u64 {
    let empty = match initial.ty() {
        Type::Integer | Type::Float | Type::Key => 20,
        Type::String => 34,
        Type::List => 56,
        Type::Vector => 60,
        Type::Rotation => 64,
    };
    empty + scaled(lso_heap::of_value(initial) - lso_heap::of_value(&initial.ty().default_value()))
}
