//! Turns a Rust function into one that scripts can call. The traits are sealed.

use std::fmt::Display;

use lslvm_compiler::Type;

use crate::{Key, Value};

/// A Rust type that stands for one of LSL's.
///
/// | LSL | Rust |
/// |---|---|
/// | `integer` | `i32`, `bool` |
/// | `float` | `f32` |
/// | `string` | `String` |
/// | `key` | [`Key`] |
/// | `vector` | `[f32; 3]` |
/// | `rotation` | `[f32; 4]` |
/// | `list` | `Vec<Value>` |
pub trait LslType: sealed::LslType {}

/// What a [`HostFunction`] can return: nothing, an [`LslType`], or a `Result` of either. An `Err`
/// stops the script with a [`Fault`](crate::Fault).
pub trait Returned: sealed::Returned {}

/// A function or a closure of up to eight [`LslType`]s. `Parameters` is their tuple.
pub trait HostFunction<Parameters>: sealed::HostFunction<Parameters> {}

pub(crate) mod sealed {
    use super::{Type, Value};

    pub trait LslType: Into<Value> {
        const TYPE: Type;

        fn read(value: Value) -> Option<Self>;
    }

    pub trait Returned {
        const TYPE: Option<Type>;

        fn into_result(self) -> Result<Option<Value>, String>;
    }

    pub trait HostFunction<Parameters>: Send + Sync + 'static {
        const PARAMETERS: &'static [Type];
        const RESULT: Option<Type>;

        fn call_with(&self, arguments: Vec<Value>) -> Result<Option<Value>, String>;
    }
}

macro_rules! types {
    ($($type:ty: $name:ident($value:ident) => $result:expr,)*) => {$(
        impl LslType for $type {}

        impl sealed::LslType for $type {
            const TYPE: Type = Type::$name;

            fn read(value: Value) -> Option<Self> {
                if let Value::$name($value) = value { Some($result) } else { None }
            }
        }
    )*};
}

types! {
    i32: Integer(number) => number,
    bool: Integer(number) => number != 0,
    f32: Float(number) => number,
    String: String(text) => text,
    Key: Key(key) => key,
    [f32; 3]: Vector(components) => components,
    [f32; 4]: Rotation(components) => components,
    Vec<Value>: List(items) => items,
}

impl<T: sealed::Returned> Returned for T {}

impl sealed::Returned for () {
    const TYPE: Option<Type> = None;

    fn into_result(self) -> Result<Option<Value>, String> {
        Ok(None)
    }
}

impl<T: LslType> sealed::Returned for T {
    const TYPE: Option<Type> = Some(<T as sealed::LslType>::TYPE);

    fn into_result(self) -> Result<Option<Value>, String> {
        Ok(Some(self.into()))
    }
}

impl<T: Returned, E: Display> sealed::Returned for Result<T, E> {
    const TYPE: Option<Type> = T::TYPE;

    fn into_result(self) -> Result<Option<Value>, String> {
        self.map_err(|error| error.to_string())?.into_result()
    }
}

impl<F: sealed::HostFunction<Parameters>, Parameters> HostFunction<Parameters> for F {}

/// For so many parameters, and for every smaller number.
macro_rules! functions {
    (@one $($parameter:ident)*) => {
        impl<F, R: Returned, $($parameter: LslType),*> sealed::HostFunction<($($parameter,)*)> for F
        where
            F: Fn($($parameter),*) -> R + Send + Sync + 'static,
        {
            const PARAMETERS: &'static [Type] = &[$(<$parameter as sealed::LslType>::TYPE),*];
            const RESULT: Option<Type> = R::TYPE;

            fn call_with(&self, arguments: Vec<Value>) -> Result<Option<Value>, String> {
                let mut _rest = arguments.into_iter();
                self($(_rest.next().and_then($parameter::read).expect("linking has matched the types")),*).into_result()
            }
        }
    };
    () => { functions!(@one); };
    ($first:ident $($rest:ident)*) => {
        functions!(@one $first $($rest)*);
        functions!($($rest)*);
    };
}

functions!(P1 P2 P3 P4 P5 P6 P7 P8);
