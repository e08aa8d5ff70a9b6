//! The rules of the simulation: the changes that reach several pieces of state, or raise events.
//!
//! A system is a module of free functions on [`RegionState`](crate::model::region::RegionState), so
//! its imports list all the systems that it relies on, and they form no circle. The same function
//! serves a script, a visitor and the scheduler. None knows the arguments of an LSL function, or
//! how a region is stored.
//!
//! | From the bottom up | Systems |
//! |---|---|
//! | Foundations | [`events`], [`pools`], [`capacity`], [`detection`], [`animations`], [`bodies`], [`rays`] |
//! | One subject each | [`chat`], [`sensors`], [`targets`], [`contacts`], [`motion`], [`placement`], [`permissions`], [`web`] and the like |
//! | Coming and going | [`scripts`], [`inventory`], [`objects`], [`linking`], [`attachments`], [`avatars`] |
//! | The whole region | [`scheduler`], [`physics`], [`restart`], [`loading`], [`crossing`], [`pasts`], and [`rezzing`], which may copy as a crossing does |

pub mod animations;
pub mod attachments;
pub mod avatars;
pub mod bodies;
pub mod capacity;
pub mod chat;
pub mod contacts;
pub mod controls;
pub mod crossing;
pub mod damage;
pub mod detection;
pub mod dialogs;
pub mod errors;
pub mod events;
pub mod inventory;
pub mod linking;
pub mod loading;
pub mod mail;
pub mod moments;
pub mod money;
pub mod motion;
pub mod movement;
pub mod navigation;
pub mod objects;
pub mod outside;
pub mod pasts;
pub mod paths;
pub mod permissions;
pub mod physics;
pub mod placement;
pub mod pools;
pub mod ragdolls;
pub mod rays;
pub mod restart;
pub mod rezzing;
pub mod scheduler;
pub mod scripts;
pub mod sensors;
pub mod sitting;
pub mod surroundings;
pub mod targets;
pub mod transfers;
pub mod web;
