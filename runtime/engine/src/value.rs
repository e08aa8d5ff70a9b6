//! Values, as they pass between a script and its host.

use std::fmt;

use lslvm_compiler::{Rotation, Value as Inner, Vector};

/// A value of one of LSL's types. It is shown as a cast to `string` would show it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An `integer`.
    Integer(i32),
    /// A `float`.
    Float(f32),
    /// A `string`.
    String(String),
    /// A `key`.
    Key(Key),
    /// A `vector`: x, y and z.
    Vector([f32; 3]),
    /// A `rotation`: x, y, z and s.
    Rotation([f32; 4]),
    /// A `list`. A script is refused one that holds another.
    List(Vec<Value>),
}

/// LSL's `key`: any text, though usually a UUID.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub String);

impl Value {
    pub(crate) fn of(value: Inner) -> Self {
        match value {
            Inner::Integer(number) => Self::Integer(number),
            Inner::Float(number) => Self::Float(number),
            Inner::String(text) => Self::String(text),
            Inner::Key(text) => Self::Key(Key(text)),
            Inner::Vector(vector) => Self::Vector(vector.0),
            Inner::Rotation(rotation) => Self::Rotation(rotation.0),
            Inner::List(items) => Self::List(items.into_iter().map(Self::of).collect()),
        }
    }

    /// An error says why no script can have it.
    pub(crate) fn into_inner(self) -> Result<Inner, &'static str> {
        Ok(match self {
            Self::Integer(number) => Inner::Integer(number),
            Self::Float(number) => Inner::Float(number),
            Self::String(ref text) | Self::Key(Key(ref text))
                if text.len() > lslvm_vm::MAX_LIMIT as usize =>
            {
                return Err("the text is longer than any script's memory");
            }
            Self::String(text) => Inner::String(text),
            Self::Key(Key(text)) => Inner::Key(text),
            Self::Vector(components) => Inner::Vector(Vector(components)),
            Self::Rotation(components) => Inner::Rotation(Rotation(components)),
            Self::List(items) if items.iter().any(|item| matches!(item, Self::List(_))) => {
                return Err("a list cannot hold a list");
            }
            Self::List(items) => {
                Inner::List(items.into_iter().map(Self::into_inner).collect::<Result<_, _>>()?)
            }
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::String(text) | Self::Key(Key(text)) => formatter.pad(text),
            other => formatter.pad(
                &other
                    .clone()
                    .into_inner()
                    .map_or_else(|cause| format!("({cause})"), |it| lslvm_vm::cast_to_string(&it)),
            ),
        }
    }
}

macro_rules! from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from! {
    i32 => Integer,
    bool => Integer,
    f32 => Float,
    String => String,
    &str => String,
    Key => Key,
    [f32; 3] => Vector,
    [f32; 4] => Rotation,
    Vec<Value> => List,
}
