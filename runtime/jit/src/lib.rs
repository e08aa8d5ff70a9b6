//! IR to machine code, with Cranelift. Internal to lslvm: nothing here is a stable interface.
//!
//! A handler is compiled on first use, with every function that it can reach. Numbers, vectors
//! and rotations live in machine registers; text and lists stay in the frame. Hot code does the
//! commonest work on them inline, and leaves the rest to the same routines as the interpreter.
//!
//! A function is `f(fuel, stack, arguments..) -> (fuel, value)`, with the instance's context in
//! a pinned register, and its frame on the native stack in the layout that both back ends share.
//! `abi::SUSPENDED` coming out in place of fuel means that the script is stopping: each function
//! hands its frame to the runtime, and returns. Going in, it asks a function to take its frame back
//! and jump to where it stopped.

mod abi;
mod auto;
mod backend;
mod detour;
mod effort;
mod entry;
mod generator;
mod inlining;
mod loops;
mod quiet;
mod residency;
mod translate;
mod unwind;

pub use auto::Auto;
pub use backend::Jit;
pub use generator::{JitError, Stage};
