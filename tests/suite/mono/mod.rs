//! The `mono` profile: its model of code, its rules for values and the stack, and what is built on them.

mod advice;
mod code;
mod running;
mod settings;
mod stored;

use lslvm_compiler::MonoBasis;
use lslvm_vm::Profile;

use crate::support::program;

/// What a script uses when it starts, before its code is rounded up to a step.
fn unrounded(text: &str) -> u64 {
    let footprint = program(text, Profile::Mono).module().footprint;
    let MonoBasis::Modelled { before_next_step } = footprint.mono_basis else { panic!("{text}") };
    footprint.mono_estimate - before_next_step
}
