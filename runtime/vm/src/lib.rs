//! Runs compiled scripts. Internal to lslvm: nothing here is a stable interface.
//!
//! A [`Program`] is a module laid out for one memory [`Profile`]. An [`Instance`] is one running
//! copy of it: plain data that any [`Backend`] can advance, a slice of fuel at a time. The
//! [`Interpreter`] is the back end in this crate. What needs a world goes to a [`Host`].

mod allowance;
pub mod backend;
mod call_stack;
mod fault;
mod halted;
mod host;
mod instance;
mod interpreter;
mod layout;
mod library;
mod linker;
mod memory;
pub mod offsets;
mod outside;
mod phase;
mod program;
mod random;
pub mod routine;
pub mod shortcut;
mod slot;
mod spares;
pub mod stored;
mod thunks;
mod value;

pub use backend::Backend;
pub use fault::{CallSite, CallStackTrace, CollisionReport, Fault, FaultKind};
pub use halted::Halted;
pub use host::{Argument, Host, ItemRef, Items, Reply};
pub use instance::{Instance, Outcome};
pub use interpreter::Interpreter;
pub use linker::{Linker, Native};
pub use memory::{
    Breakdown, Collision, DoesNotFit, Holder, Ledger, MAX_LIMIT, MemoryUsage, Operation, Profile,
    Survey,
};
pub use outside::Unsettable;
pub use phase::Phase;
pub use program::Program;
pub use spares::SpareSlices;
pub use thunks::{is_replaceable, needs_host};
pub use value::format::{cast_to_string, csv};
use value::{Item, Str};
