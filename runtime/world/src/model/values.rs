//! Conversions between a script's values and the region's own types.
//!
//! Numbers are made finite on their way in, so that no position or time is ever NaN.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use lslvm_compiler::{Rotation, Type, Value, Vector};
use lslvm_vm::ItemRef;

use super::key::Key;

/// The bound on numbers from scripts. It is far past any length in a region, and its square is
/// finite.
const LONGEST: f32 = 1e12;

/// Makes a `Vec<Value>` of anything that implements [`IntoValue`].
macro_rules! values {
    ($($value:expr),* $(,)?) => { Vec::from([$($crate::model::values::IntoValue::into_value($value)),*]) };
}

pub(crate) use values;

pub(crate) trait IntoValue {
    fn into_value(self) -> Value;
}

macro_rules! into_value {
    ($($type:ty => $convert:expr,)*) => {$(
        impl IntoValue for $type {
            fn into_value(self) -> Value {
                let convert: fn(Self) -> Value = $convert;
                convert(self)
            }
        }
    )*};
}

into_value! {
    Value => |value| value,
    i32 => Value::Integer,
    bool => |truth| Value::Integer(truth.into()),
    usize => |count| Value::Integer(count.try_into().unwrap_or(i32::MAX)),
    f32 => Value::Float,
    String => Value::String,
    &str => |text| Value::String(text.into()),
    Arc<str> => |text| Value::String(text.to_string()),
    Key => |key| Value::Key(key.to_string()),
    Vec3 => |vector| Value::Vector(Vector(vector.to_array().map(unsigned_zero))),
    Quat => |rotation| Value::Rotation(Rotation(rotation.to_array().map(unsigned_zero))),
    Vec<Value> => Value::List,
}

/// An item of a list: one that a script has lent, or one that the region keeps.
pub(crate) trait AsItem {
    fn as_item(&self) -> Option<ItemRef<'_>>;
}

impl AsItem for Value {
    fn as_item(&self) -> Option<ItemRef<'_>> {
        ItemRef::of(self)
    }
}

impl AsItem for ItemRef<'_> {
    fn as_item(&self) -> Option<ItemRef<'_>> {
        Some(*self)
    }
}

/// The region's own values, in the form in which a script lends a list.
pub(crate) fn borrowed(values: &[Value]) -> Vec<ItemRef<'_>> {
    values.iter().filter_map(ItemRef::of).collect()
}

/// The length of an item's text, which is 0 if it is not text.
pub(crate) fn text_length(item: &impl AsItem) -> usize {
    <&str>::from_value(item).map_or(0, str::len)
}

/// A type that an item of a script's list can be read as.
pub(crate) trait FromValue<'a>: Sized {
    const TYPE: Type;

    fn from_value(value: &'a impl AsItem) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty: $ty:ident { $($pattern:pat => $result:expr),* })*) => {$(
        impl<'a> FromValue<'a> for $type {
            const TYPE: Type = Type::$ty;

            fn from_value(value: &'a impl AsItem) -> Option<Self> {
                match value.as_item()? {
                    $($pattern => Some($result),)*
                    _ => None,
                }
            }
        }
    )*};
}

from_value! {
    i32: Integer { ItemRef::Integer(number) => number }
    bool: Integer { ItemRef::Integer(number) => number != 0 }
    f32: Float { ItemRef::Float(number) => finite(number), ItemRef::Integer(number) => number as f32 }
    &'a str: String { ItemRef::String(text) | ItemRef::Key(text) => text }
    Vec3: Vector { ItemRef::Vector(vector) => finite_vector(vector) }
    Quat: Rotation { ItemRef::Rotation(rotation) => unit_rotation(rotation) }
}

/// The item at `index`, or the type's default if there is none of that type.
pub(crate) fn item<'a, T: FromValue<'a> + Default>(list: &'a [impl AsItem], index: usize) -> T {
    list.get(index).and_then(T::from_value).unwrap_or_default()
}

/// Turns -0 into 0. The region's own arithmetic can leave the sign, which would show in text.
fn unsigned_zero(number: f32) -> f32 {
    number + 0.0
}

pub(crate) fn finite(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(-LONGEST, LONGEST) }
}

pub(crate) fn finite_vector(Vector(components): Vector) -> Vec3 {
    Vec3::from_array(components.map(finite))
}

/// Normalises a rotation. One that is of unit length already keeps its exact bits.
pub(crate) fn unit_rotation(Rotation(components): Rotation) -> Quat {
    let given = Vec4::from_array(components.map(finite));
    let is_unit = (given.length_squared() - 1.0).abs() < 1e-6;
    Quat::from_vec4(if is_unit { given } else { given.normalize_or(Vec4::W) })
}

/// The longest start of `text` that fits in `bytes` and ends between two characters.
pub(crate) fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
