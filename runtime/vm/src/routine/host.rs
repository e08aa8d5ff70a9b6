//! The routines that reach the host, and the forced delays.

use std::ptr;
use std::sync::Arc;

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::{Import, ImportId};
use lslvm_compiler::{Type, Value};

use super::binding::Output;
use super::call::{BYTES_PER_ITEM, Call, Step};
use super::{record, undelayed};
use crate::backend::{Context, Interrupt, Slot};
use crate::{Argument, FaultKind, Host, Item, Items, Reply};

/// No library function takes more arguments; a test holds the table to it.
const MAX_ARGUMENTS: usize = 12;

/// What reaching the world costs, so that a loop round a library call cannot outrun the clock.
const HOST_CALL_FUEL: u64 = 10;

fn builtin_of(second_word: u32) -> Builtin {
    Builtin::from_index(record::routine_number(second_word)).expect("it is a library routine")
}

pub(super) fn host<'a>(call: &mut Call) -> &'a mut dyn Host {
    // SAFETY: the host is set, and lent to the instance alone, while the instance runs.
    unsafe { call.context().host.expect("the instance is running").as_mut() }
}

pub(super) unsafe extern "C" fn call(
    context: *mut Context,
    frame: *mut Slot,
    record: *const u32,
) -> *const u32 {
    // SAFETY: the operands are read by the signature that the record was verified against.
    unsafe { Call::run(context, frame, record, ask_host) }
}

fn ask_host(call: &mut Call) -> Step {
    let builtin = builtin_of(call.header()[1]);
    let mut arguments = [Argument::Integer(0); MAX_ARGUMENTS];
    let arguments = &mut arguments[..builtin.parameters.len()];
    read_arguments(call, builtin.parameters, arguments)?;
    let reply = host(call).call(builtin, arguments);
    let extra = host(call).extra_fuel();
    call.context().allowance.spend_fuel(extra);
    obey(call, reply, builtin.result)
}

/// Calls one of the functions that the program has been linked with.
pub(super) fn import(call: &mut Call) -> Step {
    // SAFETY: the program never changes, and outlives the call.
    let (id, program) =
        (ImportId(call.immediate()), unsafe { &*Arc::as_ptr(&call.context().program) });
    let Import { parameters, result, .. } = &program.module()[id];
    let mut arguments = vec![Argument::Integer(0); parameters.len()];
    read_arguments(call, parameters, &mut arguments)?;
    let values = arguments.iter().zip(parameters).map(|(argument, &ty)| argument.to_value(ty));
    obey(call, program.call_import(id, values.collect()), *result)
}

#[inline(always)]
fn read_arguments(call: &mut Call, types: &[Type], arguments: &mut [Argument<'_>]) -> Step {
    let mut bytes = 0;
    for (argument, ty) in arguments.iter_mut().zip(types) {
        *argument = match ty {
            Type::Integer => Argument::Integer(call.scalar()),
            Type::Float => Argument::Float(call.scalar()),
            Type::String | Type::Key => Argument::Text(call.text()),
            Type::Vector => Argument::Vector(call.scalar()),
            Type::Rotation => Argument::Rotation(call.scalar()),
            Type::List => Argument::List(Items(call.list())),
        };
        bytes += match argument {
            Argument::Text(text) => text.len(),
            Argument::List(Items(items)) => items.len() * BYTES_PER_ITEM,
            _ => 0,
        };
    }
    call.context().allowance.spend(bytes);
    call.context().allowance.spend_fuel(HOST_CALL_FUEL);
    call.fit_literals()
}

#[inline(always)]
fn obey(call: &mut Call, reply: Reply, result: Option<Type>) -> Step {
    let (value, interrupt) = match reply {
        Reply::Nothing => (None, None),
        Reply::Value(value) => (Some(value), None),
        Reply::Sleep(seconds) => (None, Some(Interrupt::Sleep(seconds))),
        Reply::Reset => (None, Some(Interrupt::Reset)),
        Reply::Fault(error) => (None, Some(Interrupt::Fault(FaultKind::Host(error).into(), None))),
    };
    call.release_operands();
    if let Some(ty) = result {
        match value.and_then(|value| value.convert(ty)).unwrap_or_else(|| ty.default_value()) {
            Value::Integer(number) => number.deliver(call),
            Value::Float(number) => number.deliver(call),
            Value::String(text) | Value::Key(text) => text.deliver(call),
            Value::Vector(vector) => vector.deliver(call),
            Value::Rotation(rotation) => rotation.deliver(call),
            Value::List(values) => Item::all(&values).deliver(call),
        }?;
    }
    interrupt.map_or(Ok(()), |interrupt| Err(call.interrupt(interrupt)))
}

/// Gives the host the first say.
pub(super) unsafe extern "C" fn call_unless_replaced(
    context: *mut Context,
    frame: *mut Slot,
    record: *const u32,
) -> *const u32 {
    // SAFETY: the record is a library function's, which both thunks can read, and the host is set
    // while the instance runs.
    unsafe {
        let builtin = builtin_of(*record.add(1));
        let replaced = (*context).host.is_some_and(|host| host.as_ref().replaces(builtin));
        (if replaced { call } else { undelayed(builtin) })(context, frame, record)
    }
}

/// A call that sleeps does its work first.
pub(super) unsafe extern "C" fn call_then_delay(
    context: *mut Context,
    frame: *mut Slot,
    record: *const u32,
) -> *const u32 {
    // SAFETY: the record is a library function's, and goes to that function's own thunk.
    let (builtin, end, context) = unsafe {
        let builtin = builtin_of(*record.add(1));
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

pub(super) fn print(call: &mut Call) -> Step {
    let text = call.text();
    call.context().allowance.spend(text.len());
    call.context().allowance.spend_fuel(HOST_CALL_FUEL);
    call.fit_literals()?;
    let reply = host(call).print(text);
    obey(call, if matches!(reply, Reply::Fault(_)) { reply } else { Reply::Nothing }, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_has_room_for_its_arguments() {
        assert!(Builtin::all().all(|builtin| builtin.parameters.len() <= MAX_ARGUMENTS));
    }
}
