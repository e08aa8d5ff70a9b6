//! LSL text to verified IR.

pub mod geometry;

pub use geometry::{Rotation, Vector};
