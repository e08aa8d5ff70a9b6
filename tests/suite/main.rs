//! End-to-end tests. `tests/README.md` describes their data.

mod cases;
mod command;
mod diagnostics;
mod expressions;
#[cfg(feature = "jit")]
mod generated;
mod limits;
mod memory;
mod probes;
mod support;
mod suspension;
mod world;
