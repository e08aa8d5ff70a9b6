//! Turns one line of a table into a function that a script can call.

use glam::{Quat, Vec3};
use lslvm_compiler::Value;
use lslvm_vm::{Argument, ItemRef, Reply};

use super::call::Call;
use super::complaint::Attempt;
use crate::model::key::Key;
use crate::model::values::{IntoValue, finite, finite_vector, unit_rotation};

pub(super) type Function = fn(&mut Call<'_>, &[Argument<'_>]) -> Attempt<Reply>;

pub(super) type List = Vec<Value>;

/// A list that a script has lent for the length of a call. Its text is not copied.
pub(super) type ListRef<'a> = Vec<ItemRef<'a>>;

/// Defines `BINDINGS`. Each parameter takes the type that its use asks for, and those at the end
/// can be left out. A test calls every function, so a wrong type cannot reach a user.
macro_rules! bindings {
    ($call:ident; $($name:ident($($parameter:tt $(: $type:ty)?),*) => $body:expr,)*) => {
        pub(super) const BINDINGS: &[(&str, $crate::library::binding::Function)] = &[$(
            (stringify!($name), |$call, arguments| {
                let (_, mut _rest) = (&$call, arguments.iter());
                $(let $parameter $(: $type)? = $crate::library::binding::FromArgument::read(_rest.next());)*
                $crate::library::binding::reply(|| Ok($body))
            }),
        )*];
    };
}

pub(super) use bindings;

/// Runs the body of a binding. It is a closure so that the body can use `?`.
pub(super) fn reply<T: IntoReply>(body: impl FnOnce() -> Attempt<T>) -> Attempt<Reply> {
    body()?.into_reply()
}

/// A type that a binding's parameter can have. Numbers are made finite, and rotations of unit
/// length.
pub(super) trait FromArgument<'a> {
    fn read(argument: Option<&Argument<'a>>) -> Self;
}

macro_rules! from_argument {
    ($($type:ty: $kind:ident($value:ident) => $result:expr,)*) => {$(
        impl<'a> FromArgument<'a> for $type {
            fn read(argument: Option<&Argument<'a>>) -> Self {
                match argument {
                    Some(&Argument::$kind($value)) => $result,
                    other => unreachable!("{other:?} is no {}", stringify!($type)),
                }
            }
        }
    )*};
}

from_argument! {
    i32: Integer(number) => number,
    bool: Integer(number) => number != 0,
    f32: Float(number) => finite(number),
    &'a str: Text(text) => text,
    Key: Text(text) => Key::parse(text),
    Vec3: Vector(vector) => finite_vector(vector),
    Quat: Rotation(rotation) => unit_rotation(rotation),
    ListRef<'a>: List(items) => items.iter().collect(),
}

/// A type that a binding can return. `None`, like a complaint, gives the script its type's default.
pub(super) trait IntoReply {
    fn into_reply(self) -> Attempt<Reply>;
}

impl<T: IntoValue> IntoReply for T {
    fn into_reply(self) -> Attempt<Reply> {
        Ok(Reply::Value(self.into_value()))
    }
}

impl IntoReply for () {
    fn into_reply(self) -> Attempt<Reply> {
        Ok(Reply::Nothing)
    }
}

impl IntoReply for Reply {
    fn into_reply(self) -> Attempt<Reply> {
        Ok(self)
    }
}

impl<T: IntoReply> IntoReply for Option<T> {
    fn into_reply(self) -> Attempt<Reply> {
        self.map_or(Ok(Reply::Nothing), T::into_reply)
    }
}

impl<T: IntoReply> IntoReply for Attempt<T> {
    fn into_reply(self) -> Attempt<Reply> {
        self?.into_reply()
    }
}
