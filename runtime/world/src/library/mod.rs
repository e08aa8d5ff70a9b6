//! LSL's functions that need a world, as bindings on the systems.
//!
//! A binding decodes its arguments, checks the script's permissions, calls a system or reads the
//! model, and words any complaint as the simulator does. It keeps no state. It may set a field
//! on which nothing else depends, but never books a task or edits an index.
//!
//! Each subject has a module that ends in a `bindings!` table, with one line for each function.
//! [`table`] gathers those tables, and [`host`] looks a script's call up in them.

mod binding;
mod call;
mod complaint;
pub mod host;
mod options;
mod prelude;
mod results;
pub mod table;

mod agents;
mod animations;
mod attachments;
mod camera;
mod characters;
mod chat;
mod clock;
mod contacts;
mod controls;
mod damage;
mod deprecated;
mod details;
mod detection;
mod dialogs;
mod effects;
mod email;
mod environment;
mod estate;
mod experiences;
mod faces;
mod forces;
mod giving;
mod http_client;
mod http_server;
mod inert;
mod items;
mod key_values;
mod keyframes;
mod land;
mod linking;
mod links;
mod linkset_data;
mod materials;
mod media;
mod money;
mod motion;
mod notecard_search;
mod notecards;
mod object_animations;
mod ownership;
pub mod parameters;
mod parcel_media;
mod permissions;
mod placement;
mod rays;
mod rezzing;
mod scripts;
mod sensors;
mod sitting;
mod sky;
mod sounds;
mod status;
mod targets;
mod vehicles;
