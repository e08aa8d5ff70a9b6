//! Runs Second Life's scripting language, LSL, in your own program, without the `lslvm` command.
//!
//! An [`Engine`] compiles a [`Script`]. That runs either alone, as an [`Instance`] whose world is
//! your [`Host`], or in a simulated [`Region`]. The `lslvm` crate re-exports all of these, and has
//! the examples.
//!
//! A program that is written against the documented items keeps working in later releases, and what
//! it has saved keeps opening.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod engine;
mod error;
mod function;
mod happening;
mod host;
mod instance;
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub mod internal;
mod region;
mod script;
mod value;

pub use engine::{Backend, Engine};
pub use error::{Diagnostic, Error, ErrorKind, Fault, StackFrame};
pub use function::{HostFunction, LslType, Returned};
pub use happening::Happening;
pub use host::{Host, Reply};
pub use instance::{Instance, Memory, Status};
pub use region::{AvatarId, Joint, ObjectId, Region};
pub use script::{Budget, Script};
pub use value::{Key, Value};
