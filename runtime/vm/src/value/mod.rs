//! The values that scripts compute with, and their conversions to and from text.

pub(crate) mod blocks;
mod buffer;
mod edit;
pub mod format;
mod header;
mod item;
pub(crate) mod parse;
mod piece;
pub(crate) mod scan;
pub(crate) mod search;
mod string;

pub(crate) use buffer::{ItemBuffer, items_with_capacity};
pub(crate) use edit::Edit;
pub(crate) use header::{Header, List, Origin, Shape, Text};
pub use item::Item;
pub(crate) use piece::Piece;
pub use string::Str;
pub(crate) use string::{StrBuilder, TextBody};
