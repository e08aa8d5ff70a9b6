//! Finds the parts of a schema that no document holds.
//!
//! A type tells its deserializer the names of all its fields or variants, so reading a document
//! reveals every part that the document leaves out, down to the first one on each path. An option
//! that is always `None` and a collection that is always empty count as left out, since they hide
//! a type. Once nothing is left out, the whole schema has been seen.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::BTreeMap;

use rmpv::Value;
use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Visitor};

/// Each part of the schema that has been met, and whether a document holds it.
#[derive(Default)]
pub struct Coverage(RefCell<BTreeMap<Part, bool>>);

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    /// Such as `Raised.arguments`. `?` is what an option holds, and `[]` what a collection does.
    pub path: String,
    /// The type that the path starts from, in full, since two types may have one short name.
    pub rust_type: &'static str,
}

/// Deserializes one value of a document, and notes what it holds.
#[derive(Clone)]
pub struct Tracer<'de> {
    value: &'de Value,
    part: Part,
    coverage: &'de Coverage,
}

type Names = &'static [&'static str];

impl Coverage {
    pub fn tracer<'de>(&'de self, document: &'de Value) -> Tracer<'de> {
        Tracer { value: document, part: Part::default(), coverage: self }
    }

    pub fn missing(self) -> Vec<Part> {
        self.0
            .into_inner()
            .into_iter()
            .filter(|(_, is_held)| !is_held)
            .map(|(part, _)| part)
            .collect()
    }
}

impl<'de> Tracer<'de> {
    fn within<T>(self, name: &str) -> Self {
        Self { part: Part { path: name.into(), rust_type: type_name::<T>() }, ..self }
    }

    fn part(&self, step: &str) -> Part {
        Part { path: format!("{}{step}", self.part.path), ..self.part }
    }

    fn child(&self, step: &str, value: &'de Value) -> Self {
        Self { value, part: self.part(step), coverage: self.coverage }
    }

    fn note(&self, step: &str, is_held: bool) {
        *self.coverage.0.borrow_mut().entry(self.part(step)).or_default() |= is_held;
    }

    /// Notes which of a type's `names` are `found`. One that the type does not know is an error.
    fn note_names(&self, names: Names, found: &[&str]) -> Result<(), Error> {
        for name in names {
            self.note(&format!(".{name}"), found.contains(name));
        }
        match found.iter().find(|name| !names.contains(name)) {
            Some(name) => Err(self.error(&format!("has no `{name}`"))),
            None => Ok(()),
        }
    }

    fn fields<V: Visitor<'de>>(self, names: Names, visitor: V) -> Result<V::Value, Error> {
        let entries = self.value.as_map().ok_or_else(|| self.error("is not stored as a map"))?;
        let found: Vec<_> = entries.iter().map(|(key, _)| key.as_str().unwrap_or("")).collect();
        self.note_names(names, &found)?;
        let values = entries.iter().map(|(_, value)| value);
        let fields = found.into_iter().zip(values);
        let fields = fields.map(|(name, value)| (name, self.child(&format!(".{name}"), value)));
        MapDeserializer::new(fields).deserialize_any(visitor)
    }

    fn error(&self, problem: &str) -> Error {
        Error::custom(format_args!("`{}` {problem}", self.part.path))
    }
}

impl<'de> Deserializer<'de> for Tracer<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Boolean(truth) => visitor.visit_bool(*truth),
            Value::Integer(number) => match number.as_u64() {
                Some(count) => visitor.visit_u64(count),
                None => visitor.visit_i64(number.as_i64().unwrap()),
            },
            Value::F32(number) => visitor.visit_f32(*number),
            Value::F64(number) => visitor.visit_f64(*number),
            Value::String(text) => visitor.visit_borrowed_str(text.as_str().unwrap()),
            Value::Binary(bytes) => visitor.visit_borrowed_bytes(bytes),
            Value::Array(items) => {
                self.note("[]", !items.is_empty());
                let items = items.iter().map(|item| self.child("[]", item));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Map(entries) => {
                self.note("[]", !entries.is_empty());
                let entries = entries
                    .iter()
                    .map(|(key, value)| (self.child(".keys", key), self.child("[]", value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            Value::Nil | Value::Ext(..) => Err(self.error("is stored as nothing")),
        }
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let bytes = self.value.as_slice().and_then(|bytes| bytes.try_into().ok());
        visitor.visit_u128(u128::from_be_bytes(bytes.ok_or_else(|| self.error("is not 16 bytes"))?))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.note("?", !self.value.is_nil());
        match self.value {
            Value::Nil => visitor.visit_none(),
            value => visitor.visit_some(self.child("?", value)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        let items = self.value.as_array().ok_or_else(|| self.error("is not stored as an array"))?;
        let items = items.iter().enumerate().map(|(at, item)| self.child(&format!(".{at}"), item));
        SeqDeserializer::new(items).deserialize_any(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.within::<V::Value>(name).fields(fields, visitor)
    }

    /// A variant is its name, or a map from that to what it holds.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let tracer = self.within::<V::Value>(name);
        let (name, held) = match tracer.value.as_map().map(Vec::as_slice) {
            Some([(name, held)]) => (name, held),
            _ => (tracer.value, &Value::Nil),
        };
        let name = name.as_str().ok_or_else(|| tracer.error("is not stored as a variant"))?;
        tracer.note_names(variants, &[name])?;
        visitor.visit_enum(Variant { name, held: tracer.child(&format!(".{name}"), held) })
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct seq map identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de> for Tracer<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Variant<'de> {
    name: &'de str,
    held: Tracer<'de>,
}

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Error;
    type Variant = Tracer<'de>;

    fn variant_seed<T: DeserializeSeed<'de>>(
        self,
        seed: T,
    ) -> Result<(T::Value, Tracer<'de>), Error> {
        seed.deserialize(self.name.into_deserializer()).map(|variant| (variant, self.held))
    }
}

impl<'de> de::VariantAccess<'de> for Tracer<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        if self.value.is_nil() { Ok(()) } else { Err(self.error("is stored with contents")) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.fields(fields, visitor)
    }
}
