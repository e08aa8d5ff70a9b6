//! What inventory items refer to: compiled scripts, blueprints and the text of notecards.
//!
//! An asset crosses a border when an item that refers to it does.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use lslvm_vm::{Backend, DoesNotFit};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::blueprint::Blueprint;
use super::ids::{BlueprintId, CodeId};
use super::key::Key;
use super::sharing;
use super::validation::{KnownIds, Verdict};

#[derive(Default)]
pub(crate) struct Assets {
    pub blueprints: Vec<Arc<Blueprint>>,
    /// By their items' keys.
    pub notecards: BTreeMap<Key, Notecard>,
    /// Saved as compiled images, beside the region.
    pub codes: Codes,
}

impl Assets {
    pub fn blueprint(&self, id: BlueprintId) -> &Arc<Blueprint> {
        &self.blueprints[id.0]
    }

    /// Adds an empty blueprint, so that items can name it before it is defined.
    pub fn reserve_blueprint(&mut self) -> BlueprintId {
        self.blueprints.push(Arc::default());
        BlueprintId(self.blueprints.len() - 1)
    }

    pub fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        // Code is verified as it is linked, and any text is a notecard.
        let Self { blueprints, notecards: _, codes: _ } = self;
        blueprints.iter().try_for_each(|blueprint| blueprint.validate(known))
    }
}

/// A script that is compiled and fits its limit. All copies of the script share it.
pub struct ScriptCode {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) memory_limit: u32,
    pub(crate) file: Arc<str>,
}

impl ScriptCode {
    pub fn new(
        backend: Arc<dyn Backend>,
        memory_limit: u32,
        file: &str,
    ) -> Result<Arc<Self>, DoesNotFit> {
        let program = backend.program();
        program.profile().admit(program.module().footprint, memory_limit)?;
        Ok(Arc::new(Self { backend, memory_limit, file: file.into() }))
    }
}

/// The compiled scripts that a region knows, by [`CodeId`].
#[derive(Default)]
pub(crate) struct Codes {
    all: Vec<Arc<ScriptCode>>,
    /// By the back end's address, the memory limit and the file.
    ids: FxHashMap<(usize, u32, Arc<str>), CodeId>,
}

impl Codes {
    pub fn all(&self) -> &[Arc<ScriptCode>] {
        &self.all
    }

    pub fn get(&self, id: CodeId) -> Option<&Arc<ScriptCode>> {
        self.all.get(id.0 as usize)
    }

    /// Adds code unless it is known already. The region keeps a copy of its own, so that no
    /// reference count is shared with a region on another thread.
    pub fn add(&mut self, code: &ScriptCode) -> CodeId {
        let identity = (Arc::as_ptr(&code.backend).addr(), code.memory_limit, code.file.clone());
        *self.ids.entry(identity).or_insert_with(|| {
            self.all.push(Arc::new(ScriptCode {
                backend: code.backend.clone(),
                memory_limit: code.memory_limit,
                file: (*code.file).into(),
            }));
            CodeId(self.all.len() as u32 - 1)
        })
    }

    /// Adds code under the next id, even if it is known already. Two saved codes can link to the
    /// same program, and saved scripts name each by its position.
    pub fn push(&mut self, code: &ScriptCode) {
        let count = self.all.len();
        let id = self.add(code);
        if self.all.len() == count {
            self.all.push(self[id].clone());
        }
    }
}

impl Index<CodeId> for Codes {
    type Output = Arc<ScriptCode>;

    fn index(&self, id: CodeId) -> &Arc<ScriptCode> {
        &self.all[id.0 as usize]
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Notecard {
    #[serde(with = "sharing")]
    pub lines: Arc<[String]>,
    /// Whether the region has fetched it, which only a read through `dataserver` makes it do.
    pub cached: bool,
}

impl Notecard {
    pub fn new(lines: Arc<[String]>) -> Self {
        Self { lines, cached: false }
    }
}
