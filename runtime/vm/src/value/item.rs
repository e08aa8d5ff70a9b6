use lslvm_compiler::{Rotation, Type, Value, Vector};
use rustc_hash::FxHashMap;

use super::{Str, items_with_capacity};
use crate::ItemRef;

/// One element of a list. Equality is by type and value, with IEEE floats.
///
/// Machine code reads it: first the `TYPE_*` constant, and then the value at its own alignment.
#[derive(Clone, Debug, PartialEq)]
#[repr(u32)]
pub enum Item {
    Integer(i32) = 1,
    Float(f32) = 2,
    String(Str) = 3,
    Key(Str) = 4,
    Vector(Vector) = 5,
    Rotation(Rotation) = 6,
}

impl Item {
    /// The text of a string or a key.
    #[inline(always)]
    pub fn text(&self) -> Option<&Str> {
        match self {
            Item::String(text) | Item::Key(text) => Some(text),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn ty(&self) -> Type {
        match self {
            Item::Integer(_) => Type::Integer,
            Item::Float(_) => Type::Float,
            Item::String(_) => Type::String,
            Item::Key(_) => Type::Key,
            Item::Vector(_) => Type::Vector,
            Item::Rotation(_) => Type::Rotation,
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
        let mut items = items_with_capacity(values.len());
        items.extend(values.iter().filter_map(Self::from_value));
        items
    }

    /// As [`Item::all`], but equal texts are one text.
    pub(crate) fn sharing_texts(values: &[Value]) -> Vec<Self> {
        let (mut items, mut texts) = (Self::all(values), FxHashMap::default());
        for (item, value) in items.iter_mut().zip(values) {
            if let (Item::String(text) | Item::Key(text), Value::String(same) | Value::Key(same)) =
                (item, value)
            {
                *text = texts.entry(same).or_insert_with(|| text.clone()).clone();
            }
        }
        items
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
