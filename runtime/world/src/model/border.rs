//! How state moves from one region into another.
//!
//! Ids and times mean something only in their own region. So a stored type that holds one has a
//! `cross` method that builds its copy field by field, asking the [`Border`] for each new id. Such
//! a type is not `Clone`, unless it is copied within a region, as an item is. Every other field is
//! copied by [`Portable::unchanged`], which no id has.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{Quat, Vec3};
use lslvm_animation::{ActorId, ClipId};
use lslvm_compiler::Value;
use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_vm::Phase;

use super::ids::{AvatarId, BlueprintId, CodeId, ObjectId, PrimId, ScriptId};
use super::key::Key;
use super::ticket::Ticket;
use super::time::ClockShift;

/// Translates the ids and times of the region that is left into those of the region that is
/// entered.
///
/// A method that returns an `Option` gives `None` for what stays behind. One that takes `&mut self`
/// brings along what the id names, if the new region lacks it.
pub(crate) trait Border {
    fn clock(&self) -> ClockShift;
    fn object(&self, old: ObjectId) -> Option<ObjectId>;
    fn prim(&self, old: PrimId) -> Option<PrimId>;
    fn script(&self, old: ScriptId) -> Option<ScriptId>;
    fn actor(&self, old: ActorId) -> Option<ActorId>;
    fn ticket(&self, old: Ticket) -> Option<Ticket>;
    /// An avatar that is crossing too.
    fn traveller(&self, old: AvatarId) -> Option<AvatarId>;
    /// The new region's record of an avatar, such as an owner, whether or not it is crossing.
    fn resident(&mut self, old: AvatarId) -> AvatarId;
    fn code(&mut self, old: CodeId) -> CodeId;
    fn clip(&mut self, old: ClipId) -> ClipId;
    fn blueprint(&mut self, old: BlueprintId) -> BlueprintId;
    /// An original's key is the same in every region.
    fn original(&mut self, key: Key) -> Key;
    /// The asset key that a notecard has in the new region.
    fn notecard(&mut self, old: Key) -> Key;
}

/// A value that means the same in every region, because it holds no id and no deadline.
pub(crate) trait Portable: Clone {
    fn unchanged(&self) -> Self {
        self.clone()
    }
}

/// Makes a struct [`Portable`]. It compiles only while it lists every field, and each is portable.
/// The fields after `dates` are times that record the past, which no crossing shifts.
///
/// A struct that has no `is_valid` beside this line is loaded with whatever its fields hold.
macro_rules! portable {
    ($type:ident { $($field:ident),* } $(dates { $($date:ident),* })?) => {
        impl $crate::model::border::Portable for $type {
            fn unchanged(&self) -> Self {
                Self {
                    $($field: $crate::model::border::Portable::unchanged(&self.$field),)*
                    $($($date: self.$date,)*)?
                }
            }
        }
    };
}
pub(crate) use portable;

macro_rules! portable_values {
    ($($type:ty),*) => { $(impl Portable for $type {})* };
}

portable_values!(bool, i32, i64, u32, u64, usize, f32, Vec3, Quat, String, Box<str>, Arc<str>);
portable_values!(Key, Value, Event, Builtin, Phase);

impl<T: Portable> Portable for Option<T> {}
impl<T: Portable> Portable for Box<T> {}
impl<T: Portable> Portable for Vec<T> {}
impl<T: Portable, const N: usize> Portable for [T; N] {}
impl<T: Portable> Portable for VecDeque<T> {}
impl<A: Portable, B: Portable> Portable for (A, B) {}
impl<K: Portable, V: Portable> Portable for BTreeMap<K, V> {}
