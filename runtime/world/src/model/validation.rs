//! What the stored types need in order to check themselves after loading.
//!
//! A file may hold anything, and the systems trust what they find. So each type refuses whatever
//! would make a system panic, loop or allocate without bound. The rules that span several types are
//! in `saved`.

use lslvm_animation::Library;
use lslvm_vm::stored::Unloadable;
use slotmap::SecondaryMap;

use super::ids::{AvatarId, ScriptId};

pub(crate) type Verdict = Result<(), Unloadable>;

/// The ids that name something in the region that is being loaded.
pub(crate) struct KnownIds<'a> {
    pub avatars: SecondaryMap<AvatarId, ()>,
    pub scripts: SecondaryMap<ScriptId, ()>,
    pub code_count: usize,
    pub blueprint_count: usize,
    pub clips: &'a Library,
}
