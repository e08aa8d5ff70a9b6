//! What lslvm's own tools build on. Nothing here is a stable interface.

pub use crate::backend::{Executable, Listing, bytecode_bytes};
pub use crate::crossing::{CrossingError, receive, send};
pub use crate::pipeline::{CompiledScript, Pipeline, Unrunnable};
