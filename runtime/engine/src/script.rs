//! A compiled script, and the memory that it may have.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use lslvm_compiler::ir::Verified;
use lslvm_vm::stored;
use lslvm_vm::{MAX_LIMIT, Profile};

use crate::engine::Linkers;
use crate::{Backend, Diagnostic, Error, Instance};

/// A limit on a script's code, stack and heap together, and the prices that they are charged at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub(crate) profile: Profile,
    pub(crate) limit: u32,
}

impl Budget {
    /// 16,384 bytes, priced as Second Life's LSO.
    pub const LSO: Self = Self { profile: Profile::Lso, limit: Profile::Lso.default_limit() };
    /// 65,536 bytes, priced as an estimate of Second Life's Mono.
    pub const MONO: Self = Self { profile: Profile::Mono, limit: Profile::Mono.default_limit() };

    /// The same prices under another limit, of 2 GiB at most.
    #[must_use]
    pub fn with_limit(self, bytes: u32) -> Self {
        Self { limit: bytes.min(MAX_LIMIT), ..self }
    }
}

/// A compiled script. Clones are cheap, and all its instances share its code, on any thread.
#[derive(Clone)]
pub struct Script(Arc<Shared>);

struct Shared {
    module: Verified,
    warnings: Vec<Diagnostic>,
    linkers: Arc<Linkers>,
    linked: Mutex<HashMap<(Backend, Profile), Linked>>,
}

type Linked = Arc<dyn lslvm_vm::Backend>;

impl Script {
    /// An instance that is about to raise `state_entry`.
    ///
    /// It is an error if the script does not fit, the back end is missing, or the engine did not
    /// define a function that the script calls.
    pub fn instantiate(&self, backend: Backend, budget: Budget) -> Result<Instance, Error> {
        Instance::new(self.link(backend, budget)?, budget.limit)
            .map_err(|cause| Error::too_large(self.name(), cause))
    }

    /// What the compiler warned of.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The bytes that its code and its globals' first values are charged at `budget`'s prices.
    pub fn size(&self, budget: Budget) -> u64 {
        budget.profile.starting_size(self.0.module.footprint)
    }

    /// The same script without its source's name, its lines or the names of its locals.
    #[must_use]
    pub fn stripped(&self) -> Self {
        Self::new(self.0.module.clone().stripped(), Vec::new(), self.0.linkers.clone())
    }

    /// A `.lslc` file, for [`Engine::load`](crate::Engine::load) or `lslvm run`.
    pub fn to_bytes(&self) -> Vec<u8> {
        stored::write_script(&self.0.module)
    }

    /// Its IR, as [`Engine::compile_ir`](crate::Engine::compile_ir) reads it.
    pub fn to_ir(&self) -> String {
        self.0.module.to_string()
    }

    pub(crate) fn new(module: Verified, warnings: Vec<Diagnostic>, linkers: Arc<Linkers>) -> Self {
        Self(Arc::new(Shared { module, warnings, linkers, linked: Mutex::default() }))
    }

    pub(crate) fn name(&self) -> &str {
        Some(self.0.module.file_name(0)).filter(|name| !name.is_empty()).unwrap_or("script")
    }

    pub(crate) fn link(
        &self,
        backend: Backend,
        Budget { profile, .. }: Budget,
    ) -> Result<Linked, Error> {
        let mut linked = self.0.linked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = linked.get(&(backend, profile)) {
            return Ok(known.clone());
        }
        let new = self.0.linkers.of(backend).link(self.0.module.clone(), profile);
        let new = new.map_err(|cause| Error::unloadable(&format!("`{}`", self.name()), cause))?;
        Ok(linked.entry((backend, profile)).or_insert(new).clone())
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Script").field(&self.name()).finish()
    }
}
