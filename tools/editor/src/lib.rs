//! What an editor talks to. Internal to lslvm: nothing here is a stable interface, but the protocols.
//!
//! [`debugger`] stops scripts and takes a run backwards, for any front end. [`adapter`] is the front
//! end that speaks the Debug Adapter Protocol. [`language_server`] serves scripts and scenes as they
//! are typed.
#![forbid(unsafe_code)]

pub mod adapter;
pub mod debugger;
pub mod framing;
pub mod language_server;
mod overlay;
