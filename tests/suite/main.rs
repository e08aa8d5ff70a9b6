//! End-to-end tests. `tests/README.md` describes their data.

mod anim;
mod cases;
mod command;
mod desk;
mod diagnostics;
mod expressions;
mod functions;
#[cfg(feature = "jit")]
mod generated;
mod limits;
mod memory;
mod memory_reports;
mod objects;
mod pools;
mod probes;
mod real_memory;
mod scenes;
mod stress;
mod support;
mod suspension;
mod test_command;
mod world;
