//! All that a region consists of, as plain data.
//!
//! [`region::RegionState`] is the whole. Objects, prims, scripts and avatars lie in arenas and name
//! each other by id. A method here keeps one piece of state consistent, or answers a question about
//! it. A change that reaches several pieces, or raises an event, belongs to a system.
//!
//! # Adding a field
//!
//! Each stored type says three things beside its declaration:
//!
//! | What | Where | See |
//! |---|---|---|
//! | How it is saved | Its `serde` attributes. A new field needs `#[serde(default)]`, and a renamed one keeps its stored name | `saved` |
//! | How it is checked on loading | `validate` or `is_valid`, which destructures it | [`validation`] |
//! | How it moves to another region | `cross`, which builds the copy, or a `portable!` line | [`border`] |
//!
//! The last two name every field and never use `..`, so a new field does not compile until it has
//! been considered in both. `tests/layers.rs` refuses a `..` there.

pub mod agenda;
pub mod animation;
pub mod assets;
pub mod attachment_points;
pub mod blueprint;
pub mod border;
pub mod census;
pub mod chat;
pub mod contact;
pub mod damage;
pub mod dialog;
pub mod event;
pub mod fuel;
pub mod happening;
pub mod ids;
pub mod inventory;
pub mod key;
pub mod key_values;
pub mod keyframes;
pub mod land;
pub mod linkset_data;
pub mod mail;
pub mod motion;
pub mod notation;
pub mod outside_call;
pub mod parameters;
pub mod pattern;
pub mod permissions;
pub mod physics;
pub mod physique;
pub mod population;
pub mod queue;
pub mod refusal;
pub mod regex;
pub mod region;
pub mod sensor;
pub mod setup;
pub mod sharing;
pub mod space;
pub mod sparse;
pub mod targets;
pub mod throttle;
pub mod ticket;
pub mod time;
pub mod timer;
pub mod validation;
pub mod values;
pub mod watching;
pub mod web;
