//! The routines that reach the host.

use lslvm_compiler::ir::{Import, ImportId};
use lslvm_compiler::{Type, Value};

use super::call::{Call, Interruptible, Output};
use crate::backend::Interrupt;
use crate::{Argument, FaultKind, Item, Reply};

/// No library function takes more arguments; a test holds the table to it.
const MAX_ARGUMENTS: usize = 12;

/// What is printed must be escaped and written out, and has no bound on its length.
const STEPS_PER_PRINTED_BYTE: usize = 4;

/// Has the host carry out a library function.
///
/// # Safety
/// The record is a library function's, and none of it has been read.
#[inline(always)]
pub(crate) unsafe fn library_function(call: &mut Call) -> Interruptible {
    let builtin = call.builtin();
    let mut arguments = [Argument::Integer(0); MAX_ARGUMENTS];
    let arguments = &mut arguments[..builtin.parameters.len()];
    // SAFETY: the verifier has matched the operands to this function's parameters.
    let host = unsafe { call.next_arguments(builtin.parameters, arguments, false) }?;
    let reply = host.call(builtin, arguments);
    let extra = host.extra_fuel();
    call.allowance().spend_fuel(extra);
    // SAFETY: the verifier has matched the result to this function's.
    unsafe { deliver_reply(call, reply, builtin.result) }
}

/// Calls one of the functions that the program has been linked with.
///
/// # Safety
/// The record is an import's, and none of it has been read.
pub(super) unsafe fn import(call: &mut Call) -> Interruptible {
    // SAFETY: an import's record starts with its number.
    let (id, program) = (ImportId(unsafe { call.next_immediate() }), call.program());
    let Import { parameters, result, .. } = &program.module()[id];
    let mut arguments = vec![Argument::Integer(0); parameters.len()];
    // SAFETY: the verifier has matched the operands to this import's parameters.
    unsafe { call.next_arguments(parameters, &mut arguments, true) }?;
    let values = arguments.iter().zip(parameters).map(|(argument, &ty)| argument.to_value(ty));
    let reply = program.call_import(id, values.collect());
    // SAFETY: the verifier has matched the result to this import's.
    unsafe { deliver_reply(call, reply, *result) }
}

/// # Safety
/// The record is that of `print`, and none of it has been read.
pub(super) unsafe fn print(call: &mut Call) -> Interruptible {
    let mut arguments = [Argument::Integer(0)];
    // SAFETY: `print` has one operand, a text.
    let host = unsafe { call.next_arguments(&[Type::String], &mut arguments, false) }?;
    let [Argument::Text(text)] = arguments else { unreachable!("a string is read as text") };
    let steps = text.len() * STEPS_PER_PRINTED_BYTE;
    let reply = match host.print(text) {
        fault @ Reply::Fault(_) => fault,
        _ => Reply::Nothing,
    };
    call.allowance().spend_at_least(steps);
    // SAFETY: `print` has no result.
    unsafe { deliver_reply(call, reply, None) }
}

/// Lets go of the operands, gives the script its result, and stops it if the reply says so.
///
/// # Safety
/// The record's result, if it is wanted, has the type `result`.
#[inline(always)]
unsafe fn deliver_reply(call: &mut Call, reply: Reply, result: Option<Type>) -> Interruptible {
    let (value, interrupt) = match reply {
        Reply::Nothing => (None, None),
        Reply::Value(value) => (Some(value), None),
        Reply::Sleep(seconds) => (None, Some(Interrupt::Sleep(seconds))),
        Reply::Reset => (None, Some(Interrupt::Reset)),
        Reply::Fault(error) => (None, Some(Interrupt::Fault(FaultKind::Host(error).into(), None))),
    };
    call.release_operands();
    if let Some(ty) = result {
        let value = value.and_then(|value| value.convert(ty)).unwrap_or_else(|| ty.default_value());
        // SAFETY: whatever the host has replied, `value` has been given the result's type.
        unsafe {
            match value {
                Value::Integer(number) => number.deliver(call),
                Value::Float(number) => number.deliver(call),
                Value::String(text) | Value::Key(text) => text.deliver(call),
                Value::Vector(vector) => vector.deliver(call),
                Value::Rotation(rotation) => rotation.deliver(call),
                Value::List(values) => {
                    let items = Item::all(&values);
                    call.allowance().spend_on_text_in(&items);
                    items.deliver(call)
                }
            }
        }?;
    }
    interrupt.map_or(Ok(()), |interrupt| Err(call.interrupt(interrupt)))
}

#[cfg(test)]
mod tests {
    use lslvm_compiler::builtins::Builtin;

    use super::*;

    #[test]
    fn every_function_has_room_for_its_arguments() {
        assert!(Builtin::all().all(|builtin| builtin.parameters.len() <= MAX_ARGUMENTS));
    }
}
