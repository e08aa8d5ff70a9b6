//! The values that scripts compute with, and their conversions to and from text.

pub(crate) mod blocks;
pub mod format;
mod item;
pub(crate) mod parse;
mod string;

pub use item::Item;
pub use string::Str;
pub(crate) use string::{Header, Shape};
