//! What the public types and lslvm's own tools both build on. Nothing here is a stable interface.

mod backends;
mod crossing;
mod pipeline;
pub mod public_types;

pub use backends::{Executable, Listing, bytecode_bytes};
pub use crossing::{CrossingError, receive, send};
pub use pipeline::{CompiledScript, Pipeline, Unrunnable};
