//! LSL's seven types, and values of them as plain data.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Rotation, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Integer,
    Float,
    String,
    Key,
    Vector,
    Rotation,
    List,
}

impl Type {
    pub fn is_number(self) -> bool {
        matches!(self, Type::Integer | Type::Float)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Type::String | Type::Key)
    }

    /// Whether values of the type live on the heap.
    pub fn is_reference(self) -> bool {
        self.is_text() || self == Type::List
    }

    /// Whether a value of this type may stand, without a cast, where `wanted` is needed.
    pub fn converts_to(self, wanted: Type) -> bool {
        self == wanted
            || (self, wanted) == (Type::Integer, Type::Float)
            || (self.is_text() && wanted.is_text())
    }

    pub fn casts_to(self, wanted: Type) -> bool {
        self == wanted
            || self == Type::String
            || matches!(wanted, Type::String | Type::List)
            || (self.is_number() && wanted.is_number())
    }

    /// The bytes that a variable or an operand of the type takes on LSO's stack.
    pub fn lso_slot_bytes(self) -> u32 {
        match self {
            Type::Vector => 12,
            Type::Rotation => 16,
            _ => 4,
        }
    }

    /// The value of a variable declared without one.
    pub fn default_value(self) -> Value {
        match self {
            Type::Integer => Value::Integer(0),
            Type::Float => Value::Float(0.0),
            Type::String => Value::String(String::new()),
            Type::Key => Value::Key(String::new()),
            Type::Vector => Value::Vector(Vector::ZERO),
            Type::Rotation => Value::Rotation(Rotation::IDENTITY),
            Type::List => Value::List(Vec::new()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Type::Integer => "integer",
            Type::Float => "float",
            Type::String => "string",
            Type::Key => "key",
            Type::Vector => "vector",
            Type::Rotation => "rotation",
            Type::List => "list",
        })
    }
}

/// A value that belongs to no running script: a constant, an event's argument, a host's reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Integer(i32),
    Float(f32),
    String(String),
    Key(String),
    Vector(Vector),
    Rotation(Rotation),
    /// Never holds another list.
    List(#[serde(deserialize_with = "items")] Vec<Value>),
}

/// Refuses a list in a list before reading into it, so that a file cannot nest them without end.
fn items<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Value>, D::Error> {
    #[derive(Deserialize)]
    #[serde(remote = "Value")]
    enum Flat {
        Integer(i32),
        Float(f32),
        String(String),
        Key(String),
        Vector(Vector),
        Rotation(Rotation),
    }
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Item(#[serde(with = "Flat")] Value);
    Ok(Vec::<Item>::deserialize(deserializer)?.into_iter().map(|item| item.0).collect())
}

impl Value {
    pub fn ty(&self) -> Type {
        match self {
            Value::Integer(_) => Type::Integer,
            Value::Float(_) => Type::Float,
            Value::String(_) => Type::String,
            Value::Key(_) => Type::Key,
            Value::Vector(_) => Type::Vector,
            Value::Rotation(_) => Type::Rotation,
            Value::List(_) => Type::List,
        }
    }

    /// The value after the implicit conversion to `wanted`, if there is one.
    pub fn convert(self, wanted: Type) -> Option<Value> {
        match (self, wanted) {
            (Value::Integer(number), Type::Float) => Some(Value::Float(number as f32)),
            (Value::String(text), Type::Key) => Some(Value::Key(text)),
            (Value::Key(text), Type::String) => Some(Value::String(text)),
            (value, _) => (value.ty() == wanted).then_some(value),
        }
    }

    /// The vector or rotation that has these components.
    pub(crate) fn from_components(components: &[f32]) -> Option<Value> {
        match *components {
            [x, y, z] => Some(Value::Vector(Vector([x, y, z]))),
            [x, y, z, s] => Some(Value::Rotation(Rotation([x, y, z, s]))),
            _ => None,
        }
    }
}
