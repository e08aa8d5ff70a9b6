//! Reads the MessagePack that `rmp_serde` writes, and only in the one form that each type has.
//!
//! `rmp_serde`'s own reader takes every form for every type, which compiles to two megabytes. This
//! one also skips nothing, so it nests no deeper than the types do.

use std::fmt::Display;

use rmp::{Marker, decode};
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

const NIL: u8 = 0xC0;

pub(super) struct Reader<'de>(pub &'de [u8]);

#[derive(Debug, thiserror::Error)]
#[error("{0:.200}")]
pub(super) struct Error(Box<str>);

type Read<T> = Result<T, Error>;

impl de::Error for Error {
    #[cold]
    fn custom<T: Display>(cause: T) -> Self {
        Self(cause.to_string().into())
    }
}

#[cold]
fn missing(what: &str) -> Error {
    Error(format!("something else stands in the place of {what}").into())
}

impl<'de> Reader<'de> {
    #[inline(never)]
    fn read<T, E>(&mut self, what: &str, decode: fn(&mut &'de [u8]) -> Result<T, E>) -> Read<T> {
        decode(&mut self.0).map_err(|_| missing(what))
    }

    fn bytes(&mut self, length: u32) -> Read<&'de [u8]> {
        self.0.split_off(..length as usize).ok_or_else(|| missing("the last bytes"))
    }

    #[inline(never)]
    fn text(&mut self) -> Read<&'de str> {
        let length = self.read("a text", decode::read_str_len)?;
        str::from_utf8(self.bytes(length)?).map_err(|_| missing("UTF-8"))
    }

    fn binary(&mut self) -> Read<&'de [u8]> {
        self.read("bytes", decode::read_bin_len).and_then(|length| self.bytes(length))
    }

    fn take_nil(&mut self) -> bool {
        self.0.strip_prefix(&[NIL]).map(|rest| self.0 = rest).is_some()
    }
}

/// Defines methods of `Deserializer`. Those on one line share a body, which reads one form of
/// value.
macro_rules! forms {
    ($reader:ident, $visitor:ident; $($($method:ident($($extra:ty),*))|+ => $visit:expr;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $extra,)* $visitor: V) -> Read<V::Value> {
            let $reader = self;
            $visit
        }
    )+)*};
}

type Name = &'static str;

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    forms! { reader, visitor;
        deserialize_bool() => visitor.visit_bool(reader.read("a truth value", decode::read_bool)?);
        deserialize_i8() | deserialize_i16() | deserialize_i32() | deserialize_i64() =>
            visitor.visit_i64(reader.read("an integer", decode::read_int)?);
        deserialize_u8() | deserialize_u16() | deserialize_u32() | deserialize_u64() =>
            visitor.visit_u64(reader.read("a count", decode::read_int)?);
        deserialize_u128() =>
            visitor.visit_u128(u128::from_be_bytes(reader.binary()?.try_into().map_err(|_| missing("a key"))?));
        deserialize_f32() => visitor.visit_f32(reader.read("a float", decode::read_f32)?);
        deserialize_f64() => visitor.visit_f64(reader.read("a double", decode::read_f64)?);
        deserialize_char() | deserialize_str() | deserialize_string() | deserialize_identifier() =>
            visitor.visit_borrowed_str(reader.text()?);
        deserialize_bytes() | deserialize_byte_buf() => visitor.visit_borrowed_bytes(reader.binary()?);
        deserialize_option() => if reader.take_nil() { visitor.visit_none() } else { visitor.visit_some(reader) };
        deserialize_newtype_struct(Name) => visitor.visit_newtype_struct(reader);
        deserialize_seq() | deserialize_tuple(usize) | deserialize_tuple_struct(Name, usize) => {
            let mut entries = Entries { left: reader.read("a list", decode::read_array_len)?, reader };
            visitor.visit_seq(&mut entries).and_then(|all| (entries.left == 0).then_some(all).ok_or_else(|| missing("a list's end")))
        };
        deserialize_map() | deserialize_struct(Name, &'static [Name]) =>
            visitor.visit_map(Entries { left: reader.read("a map", decode::read_map_len)?, reader });
        deserialize_enum(Name, &'static [Name]) => visitor.visit_enum(reader);
        // Only a value that may be a reference has two forms.
        deserialize_any() => match reader.0.first().copied().map(Marker::from_u8) {
            Some(Marker::FixArray(_) | Marker::Array16 | Marker::Array32) => reader.deserialize_seq(visitor),
            Some(Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32) => reader.deserialize_str(visitor),
            Some(Marker::Bin8 | Marker::Bin16 | Marker::Bin32) => reader.deserialize_bytes(visitor),
            _ => reader.deserialize_u64(visitor),
        };
        deserialize_ignored_any() | deserialize_unit() | deserialize_unit_struct(Name) => {
            drop((reader, visitor));
            Err(missing("a known field"))
        };
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The rest of a list or a map. It gives no hint of its size, since `serde` would allocate for a
/// length that a damaged file has made up.
struct Entries<'a, 'de> {
    left: u32,
    reader: &'a mut Reader<'de>,
}

impl<'de> de::SeqAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<T::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

/// A variant is its name, or a map from that to what it holds.
impl<'de> de::EnumAccess<'de> for &mut Reader<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Read<(T::Value, Self)> {
        const MAP_OF_ONE: u8 = 0x81;
        self.0 = self.0.strip_prefix(&[MAP_OF_ONE]).unwrap_or(self.0);
        Ok((seed.deserialize(BorrowedStrDeserializer::new(self.text()?))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'de> {
    type Error = Error;

    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Read<T::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [Name], visitor: V) -> Read<V::Value> {
        self.deserialize_map(visitor)
    }
}
