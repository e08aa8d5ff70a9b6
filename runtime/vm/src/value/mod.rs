//! The values that scripts compute with, and their conversions to and from text.

pub(crate) mod blocks;
mod edit;
pub mod format;
mod header;
mod item;
pub(crate) mod parse;
pub(crate) mod scan;
mod string;

pub(crate) use edit::Edit;
pub(crate) use header::{Header, List, Origin, Shape, Text};
pub use item::Item;
pub use string::Str;
pub(crate) use string::StrBuilder;
