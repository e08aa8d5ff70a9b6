//! One value of a `PRIM_*` rule: its type, its default and its bounds.

use glam::{Quat, Vec3};
use lslvm_compiler::{Type, Value};
use lslvm_vm::ItemRef;

use crate::model::values::{FromValue, IntoValue, cut};

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: &'static str,
    initial: Initial,
    bounds: Bounds,
}

#[derive(Clone, Copy)]
enum Initial {
    Integer(i32),
    Float(f32),
    Vector(Vec3),
    Rotation,
    Text(&'static str),
}

#[derive(Clone, Copy)]
enum Bounds {
    None,
    /// A number outside the bounds is brought inside.
    Clamped(f32, f32),
    /// A number outside the bounds is an error.
    Within(f32, f32),
    /// A value of any type is kept.
    Untyped,
    /// A key does not pass for text.
    NoKeys,
}

/// Why a field refuses a value.
pub(crate) enum Misfit {
    Type { expected: String },
    Bounds { text: String },
}

const fn field(name: &'static str, initial: Initial) -> Field {
    Field { name, initial, bounds: Bounds::None }
}

pub(crate) const fn integer(name: &'static str, initial: i32) -> Field {
    field(name, Initial::Integer(initial))
}

pub(super) const fn float(name: &'static str, initial: f32) -> Field {
    field(name, Initial::Float(initial))
}

pub(super) const fn vector(name: &'static str, initial: Vec3) -> Field {
    field(name, Initial::Vector(initial))
}

pub(super) const fn rotation(name: &'static str) -> Field {
    field(name, Initial::Rotation)
}

pub(super) const fn text(name: &'static str, initial: &'static str) -> Field {
    field(name, Initial::Text(initial))
}

impl Field {
    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub const fn clamped(self, least: f32, most: f32) -> Self {
        Self { bounds: Bounds::Clamped(least, most), ..self }
    }

    pub const fn within(self, least: f32, most: f32) -> Self {
        Self { bounds: Bounds::Within(least, most), ..self }
    }

    pub const fn untyped(self) -> Self {
        Self { bounds: Bounds::Untyped, ..self }
    }

    pub const fn without_keys(self) -> Self {
        Self { bounds: Bounds::NoKeys, ..self }
    }

    pub fn initial(&self) -> Value {
        match self.initial {
            Initial::Integer(number) => number.into_value(),
            Initial::Float(number) => number.into_value(),
            Initial::Vector(vector) => vector.into_value(),
            Initial::Rotation => Quat::IDENTITY.into_value(),
            Initial::Text(text) => text.into_value(),
        }
    }

    /// The value that a prim keeps when a script gives this one.
    pub fn accept(&self, given: &ItemRef<'_>) -> Result<Value, Misfit> {
        /// Bounds the memory that a prim can be made to hold.
        const TEXT_BYTES: usize = 1024;
        fn read<'a, T: FromValue<'a>>(given: &'a ItemRef<'_>) -> Result<T, Misfit> {
            T::from_value(given).ok_or_else(|| Misfit::Type { expected: T::TYPE.to_string() })
        }
        Ok(match (self.bounds, self.initial) {
            (Bounds::NoKeys, _) if given.ty() == Type::Key => {
                return Err(Misfit::Type { expected: Type::String.to_string() });
            }
            (Bounds::Untyped, _) if !given.ty().is_text() => given.to_value(),
            (Bounds::Untyped, _) | (_, Initial::Text(_)) => {
                cut(read(given)?, TEXT_BYTES).into_value()
            }
            (Bounds::None, Initial::Integer(_)) => read::<i32>(given)?.into_value(),
            (_, Initial::Integer(_)) => {
                (self.bound(read::<i32>(given)? as f32)? as i32).into_value()
            }
            (_, Initial::Float(_)) => self.bound(read(given)?)?.into_value(),
            (_, Initial::Vector(_)) => {
                let [x, y, z] = read::<Vec3>(given)?.to_array().map(|part| self.bound(part));
                Vec3::new(x?, y?, z?).into_value()
            }
            (_, Initial::Rotation) => read::<Quat>(given)?.into_value(),
        })
    }

    fn bound(&self, number: f32) -> Result<f32, Misfit> {
        match self.bounds {
            Bounds::Clamped(least, most) => Ok(number.clamp(least, most)),
            Bounds::Within(least, most) if !(least..=most).contains(&number) => {
                Err(Misfit::Bounds { text: format!("{number} is not in ({least}, {most})") })
            }
            _ => Ok(number),
        }
    }
}
