//! The library functions that need a world.

mod chat;
mod clock;

use std::sync::LazyLock;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Builtin;
use lslvm_vm::{Argument, Host, Reply};

use crate::script::Surroundings;
use crate::{Happening, HappeningKind, WorldTime};

/// The region, as one running script reaches it.
pub(crate) struct Call<'a> {
    pub now: WorldTime,
    pub script: &'a mut Surroundings,
    pub happenings: &'a mut Vec<Happening>,
}

type Function = fn(&mut Call<'_>, &[Argument<'_>]) -> Reply;

/// Defines `BINDINGS`. Each entry names the kinds of [`Argument`] that follow the [`Call`].
macro_rules! bindings {
    ($($name:ident => $function:ident($($kind:ident),*),)*) => {
        pub(super) const BINDINGS: &[(&str, super::Function)] = &[$(
            (stringify!($name), |call, _arguments| {
                let mut _rest = _arguments.iter();
                super::IntoReply::into_reply($function(call, $(match _rest.next() {
                    Some(&lslvm_vm::Argument::$kind(value)) => value,
                    other => unreachable!("{} was given {other:?}", stringify!($name)),
                }),*))
            }),
        )*];
    };
}
use bindings;

/// Indexed by [`Builtin::index`].
static SIMULATED: LazyLock<Vec<Option<Function>>> = LazyLock::new(|| {
    let mut simulated = vec![None; Builtin::all().len()];
    for &(name, function) in chat::BINDINGS.iter().chain(clock::BINDINGS) {
        simulated[Builtin::named(name).expect("it is in the table of functions").index()] =
            Some(function);
    }
    simulated
});

impl Call<'_> {
    pub fn report(&mut self, kind: HappeningKind) {
        self.happenings.push(Happening { time: self.now, script: self.script.id, kind });
    }
}

impl Host for Call<'_> {
    fn call(&mut self, function: Builtin, arguments: &[Argument<'_>]) -> Reply {
        if let Some(simulate) = SIMULATED[function.index()] {
            return simulate(self, arguments);
        }
        if !self.script.reported_unsimulated.contains(&function) {
            self.script.reported_unsimulated.push(function);
            self.report(HappeningKind::Unsimulated(function));
        }
        Reply::Nothing
    }

    fn print(&mut self, text: &str) {
        self.report(HappeningKind::Print(text.to_owned()));
    }
}

trait IntoReply {
    fn into_reply(self) -> Reply;
}

macro_rules! replies {
    ($($type:ty => $convert:expr,)*) => {$(
        impl IntoReply for $type {
            fn into_reply(self) -> Reply {
                let convert: fn(Self) -> Reply = $convert;
                convert(self)
            }
        }
    )*};
}

replies! {
    Reply => |reply| reply,
    () => |()| Reply::Nothing,
    i32 => |number| Reply::Value(Value::Integer(number)),
    f32 => |number| Reply::Value(Value::Float(number)),
    String => |text| Reply::Value(Value::String(text)),
}
