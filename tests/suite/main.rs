//! End-to-end tests. `tests/README.md` describes their data.

mod anim;
mod api;
mod cases;
mod command;
mod damaged;
mod desk;
mod diagnostics;
mod expressions;
mod functions;
mod generated;
mod ir_text;
mod limits;
mod memory;
mod memory_reports;
mod objects;
mod pools;
mod probes;
mod real_memory;
mod saved_files;
mod scenes;
mod stress;
mod support;
mod suspension;
mod test_command;
mod world;
