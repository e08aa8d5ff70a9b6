use lslvm_compiler::{Rotation, Value, Vector};

use super::Str;
use crate::ItemRef;

/// One element of a list. Equality is by type and value, with IEEE floats.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Integer(i32),
    Float(f32),
    String(Str),
    Key(Str),
    Vector(Vector),
    Rotation(Rotation),
}

impl Item {
    /// The text of a string or a key.
    pub fn text(&self) -> Option<&Str> {
        match self {
            Item::String(text) | Item::Key(text) => Some(text),
            _ => None,
        }
    }

    pub fn borrowed(&self) -> ItemRef<'_> {
        match self {
            &Item::Integer(number) => ItemRef::Integer(number),
            &Item::Float(number) => ItemRef::Float(number),
            Item::String(text) => ItemRef::String(text),
            Item::Key(text) => ItemRef::Key(text),
            &Item::Vector(vector) => ItemRef::Vector(vector),
            &Item::Rotation(rotation) => ItemRef::Rotation(rotation),
        }
    }

    pub fn to_value(&self) -> Value {
        self.borrowed().to_value()
    }

    /// The items for `values`, leaving out any list among them.
    pub(crate) fn all(values: &[Value]) -> Vec<Self> {
        values.iter().filter_map(Self::from_value).collect()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(match value {
            &Value::Integer(number) => Item::Integer(number),
            &Value::Float(number) => Item::Float(number),
            Value::String(text) => Item::String(text.as_str().into()),
            Value::Key(text) => Item::Key(text.as_str().into()),
            &Value::Vector(vector) => Item::Vector(vector),
            &Value::Rotation(rotation) => Item::Rotation(rotation),
            Value::List(_) => return None,
        })
    }
}
