//! What nearly every subject of the library uses. Systems are imported by name, so that it is plain
//! which ones a subject relies on.

pub(super) use glam::{Quat, Vec3};
pub(super) use lslvm_compiler::Value;
pub(super) use lslvm_compiler::builtins::Event;
pub(super) use lslvm_compiler::builtins::constants::*;
pub(super) use lslvm_vm::{ItemRef, Reply};

pub(super) use super::binding::{List, ListRef, bindings};
pub(super) use super::call::Call;
pub(super) use super::complaint::{Attempt, Complaint};
pub(super) use crate::model::event::RaisedEvent;
pub(super) use crate::model::fuel::Work;
pub(super) use crate::model::happening::HappeningKind;
pub(super) use crate::model::ids::{AvatarId, ObjectId, PrimId, ScriptId, Thing};
pub(super) use crate::model::key::Key;
pub(super) use crate::model::region::RegionState;
pub(super) use crate::model::space::Placement;
pub(super) use crate::model::time::WorldTime;
pub(super) use crate::model::values::{FromValue, IntoValue, borrowed, cut, item, values};
