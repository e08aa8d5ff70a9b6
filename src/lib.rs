//! Runs Second Life's scripting language, LSL, in your own program.
//!
//! An [`Engine`] compiles a [`Script`]. That runs either alone, as an [`Instance`] whose world is
//! your [`Host`], or in a simulated [`Region`] with objects, avatars and animation. Both can be
//! saved at any moment, and both are [`Send`]. A [`ScenePlayer`] loads objects from their folders,
//! and plays scenes among them.
//!
//! ```
//! use lslvm::{Backend, Budget, Engine, Reply, Status, Value};
//!
//! let mut engine = Engine::new();
//! engine.define_function("twice", |number: i32| 2 * number)?;
//! let script = engine.compile("hello.lsl", "default { touch(integer n) { llSay(twice(n), \"Hi\"); } }")?;
//!
//! let mut instance = script.instantiate(Backend::default(), Budget::MONO)?;
//! instance.post("touch", &[21.into()])?;
//! let mut calls = Vec::new();
//! let mut host = |function: &str, arguments: &[Value]| {
//!     calls.push((function.to_owned(), arguments.to_vec()));
//!     Reply::Nothing
//! };
//! assert_eq!(instance.run(&mut host, 10_000), Status::Idle);
//! assert_eq!(calls, [("llSay".to_owned(), vec![42.into(), "Hi".into()])]);
//! # Ok::<(), lslvm::Error>(())
//! ```
//!
//! A program that is written against this crate keeps working in later releases, and what it has
//! saved keeps opening. `lslvm-engine` has all but the scene player, makes the same promise, and
//! compiles nothing of the command. The other `lslvm-*` crates are internal, and promise nothing.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[doc(inline)]
pub use lslvm_engine::{
    AvatarId, Backend, Budget, Diagnostic, Engine, Error, ErrorKind, Fault, Happening, Host,
    HostFunction, Instance, Joint, Key, LslType, Memory, ObjectId, Region, Reply, Returned, Script,
    StackFrame, Status, Value,
};
#[doc(inline)]
pub use lslvm_scene::ScenePlayer;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;
