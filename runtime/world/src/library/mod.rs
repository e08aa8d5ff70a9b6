//! The library functions that need a world.
//!
//! Each module is one subject. It ends in a table of its functions, and may begin with what a
//! visitor can do. The texts of errors are the simulator's own.

mod agents;
mod animations;
mod attachments;
mod binding;
mod call;
mod camera;
mod chat;
mod clock;
mod contacts;
mod controls;
mod details;
mod detection;
mod dialogs;
mod effects;
mod email;
mod errors;
mod experiences;
mod faces;
mod giving;
mod http_client;
mod http_server;
mod items;
mod keyframes;
mod land;
mod linking;
mod links;
mod linkset_data;
mod media;
mod money;
mod motion;
mod notecards;
mod object_animations;
mod parameters;
mod permissions;
mod placement;
mod rezzing;
mod scripts;
mod sensors;
mod sitting;
mod sky;
mod sounds;
mod status;
mod targets;

use std::sync::LazyLock;

use lslvm_compiler::builtins::Builtin;

use binding::Function;
pub(crate) use call::Running;
pub(crate) use chat::Listen;
pub use contacts::{Click, Obstacle};
pub(crate) use contacts::{CollisionFilter, Contact};
pub(crate) use dialogs::Dialog;
pub use dialogs::TEXT_BOX_BUTTON;
pub use email::Mail;
pub use http_client::HttpFixture;
pub(crate) use http_server::Web;
pub(crate) use land::Land;
pub(crate) use linkset_data::LinksetData;
pub(crate) use motion::Motion;
pub(crate) use notecards::Notecard;
pub(crate) use permissions::{Grant, Question};
pub(crate) use sensors::Sensor;
pub(crate) use sounds::PlayingSound;
pub(crate) use targets::Targets;

/// What nearly every subject uses.
mod prelude {
    pub(super) use glam::{Quat, Vec3};
    pub(super) use lslvm_compiler::Value;
    pub(super) use lslvm_compiler::builtins::Event;
    pub(super) use lslvm_compiler::builtins::constants::*;
    pub(super) use lslvm_vm::Reply;
    pub(super) use serde::{Deserialize, Serialize};

    pub(super) use super::binding::{List, bindings};
    pub(super) use super::call::Call;
    pub(super) use super::errors::{Attempt, Complaint};
    pub(super) use crate::agenda::{Task, Ticket};
    pub(super) use crate::event::Raised;
    pub(super) use crate::region::{ObjectId, Thing};
    pub(super) use crate::values::{FromValue, IntoValue, cut, item, values};
    pub(super) use crate::{
        AvatarId, HappeningKind, Key, Placement, PrimId, Refusal, Region, ScriptId, WorldTime,
    };
}

const TABLES: &[&[(&str, Function)]] = &[
    agents::BINDINGS,
    animations::BINDINGS,
    attachments::BINDINGS,
    camera::BINDINGS,
    chat::BINDINGS,
    clock::BINDINGS,
    contacts::BINDINGS,
    controls::BINDINGS,
    details::BINDINGS,
    detection::BINDINGS,
    dialogs::BINDINGS,
    effects::BINDINGS,
    email::BINDINGS,
    experiences::BINDINGS,
    faces::BINDINGS,
    giving::BINDINGS,
    http_client::BINDINGS,
    http_server::BINDINGS,
    items::BINDINGS,
    land::BINDINGS,
    linking::BINDINGS,
    links::BINDINGS,
    linkset_data::BINDINGS,
    media::BINDINGS,
    money::BINDINGS,
    motion::BINDINGS,
    notecards::BINDINGS,
    object_animations::BINDINGS,
    parameters::BINDINGS,
    permissions::BINDINGS,
    placement::BINDINGS,
    rezzing::BINDINGS,
    scripts::BINDINGS,
    sensors::BINDINGS,
    sitting::BINDINGS,
    sky::BINDINGS,
    sounds::BINDINGS,
    status::BINDINGS,
    targets::BINDINGS,
];

/// Indexed by [`Builtin::index`].
static SIMULATED: LazyLock<Vec<Option<Function>>> = LazyLock::new(|| {
    let mut simulated = vec![None; Builtin::all().len()];
    for &(name, function) in TABLES.iter().copied().flatten() {
        let builtin = Builtin::named(name).expect("it is in the table of functions");
        assert!(simulated[builtin.index()].replace(function).is_none(), "{name} is bound twice");
    }
    simulated
});

/// Whether the region gives a function its effect.
pub fn is_simulated(function: Builtin) -> bool {
    SIMULATED[function.index()].is_some()
}
