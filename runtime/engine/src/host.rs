//! The world of an [`Instance`](crate::Instance).

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use lslvm_compiler::Type;
use lslvm_compiler::builtins::Builtin;
use lslvm_vm::{Argument, Reply as Inner};

use crate::Value;

/// Carries out the library functions that need a world, such as `llSay` and `llSetTimerEvent`.
///
/// The instance itself does `llSleep`, `llResetScript`, and all that needs no world. A closure of
/// the same form as [`Host::call`] is a host too.
pub trait Host {
    /// The arguments have the types of the function's signature. LSL's `print` comes here too,
    /// and cannot sleep. If this panics, the script faults.
    fn call(&mut self, function: &str, arguments: &[Value]) -> Reply;

    /// The script has changed state. In Second Life that removes its listens and its sensor.
    fn state_changed(&mut self, _state: &str) {}

    /// The script has reset itself. In Second Life that also removes its timer and its permissions.
    fn was_reset(&mut self) {}
}

impl<F: FnMut(&str, &[Value]) -> Reply> Host for F {
    fn call(&mut self, function: &str, arguments: &[Value]) -> Reply {
        self(function, arguments)
    }
}

/// How a call of a [`Host`] ends. The function's forced delay, if it has one, follows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// A function that has a result gives its type's default.
    Nothing,
    /// The result. One that does not convert to the function's type is a fault.
    Value(Value),
    /// Like [`Reply::Nothing`], and then the script sleeps for so long.
    Sleep(Duration),
    /// Stops the script with this error.
    Fault(String),
}

/// A host, as the virtual machine wants one.
pub(crate) struct Adapter<'a>(pub &'a mut dyn Host);

impl lslvm_vm::Host for Adapter<'_> {
    fn call(&mut self, function: Builtin, arguments: &[Argument<'_>]) -> Inner {
        match (function.name, arguments) {
            ("llSleep", &[Argument::Float(seconds)]) if seconds > 0.0 => {
                return Inner::Sleep(seconds);
            }
            ("llSleep", _) => return Inner::Nothing,
            ("llResetScript", _) => return Inner::Reset,
            _ => {}
        }
        let values =
            arguments.iter().zip(function.parameters).map(|(it, &ty)| Value::of(it.to_value(ty)));
        answer(function.name, function.result, || {
            self.0.call(function.name, &Vec::from_iter(values))
        })
    }

    fn print(&mut self, text: &str) -> Inner {
        answer("print", None, || self.0.call("print", &[text.into()]))
    }
}

/// Runs the host's own code. No panic may unwind through machine code.
pub(crate) fn answer(function: &str, result: Option<Type>, call: impl FnOnce() -> Reply) -> Inner {
    let fault = |cause: &str| Inner::Fault(format!("the host's `{function}` failed: {cause}"));
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Err(_) => fault("it panicked"),
        Ok(Reply::Nothing) => Inner::Nothing,
        Ok(Reply::Sleep(time)) => Inner::Sleep(time.as_secs_f32()),
        Ok(Reply::Fault(error)) => Inner::Fault(error),
        Ok(Reply::Value(value)) => match (value.into_inner(), result) {
            (Err(cause), _) => fault(cause),
            (Ok(value), Some(ty)) if !value.ty().converts_to(ty) => {
                fault(&format!("it gave {}, not {ty}", value.ty()))
            }
            (Ok(value), _) => Inner::Value(value),
        },
    }
}
