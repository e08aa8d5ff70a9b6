//! A compiled script, and the memory that it may have.

use std::fmt;
use std::sync::Arc;

use lslvm_vm::{MAX_LIMIT, Profile, stored};
use lslvm_world::ScriptCode;

use crate::internal::{CompiledScript, Unrunnable};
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
    compiled: CompiledScript,
    warnings: Vec<Diagnostic>,
}

impl Script {
    /// An instance that is about to raise `state_entry`.
    ///
    /// It is an error if the script does not fit, the back end is missing, or the engine did not
    /// define a function that the script calls.
    pub fn instantiate(&self, backend: Backend, budget: Budget) -> Result<Instance, Error> {
        let executable = self.0.compiled.link(backend, budget.profile);
        let executable = executable.map_err(|cause| self.error(Unrunnable::Unlinked(cause)))?;
        Instance::new(executable, budget.limit)
            .map_err(|cause| self.error(Unrunnable::TooLarge(cause)))
    }

    /// What the compiler warned of.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The bytes that its code and its globals' first values are charged at `budget`'s prices.
    pub fn size(&self, budget: Budget) -> u64 {
        budget.profile.starting_size(self.0.compiled.module().footprint)
    }

    /// The same script without its source's name, its lines or the names of its locals.
    #[must_use]
    pub fn stripped(&self) -> Self {
        Self::new(self.0.compiled.stripped(), Vec::new())
    }

    /// A `.lslc` file, for [`Engine::load`](crate::Engine::load) or `lslvm run`.
    pub fn to_bytes(&self) -> Vec<u8> {
        stored::write_script(self.0.compiled.module())
    }

    /// Its IR, as [`Engine::compile_ir`](crate::Engine::compile_ir) reads it.
    pub fn to_ir(&self) -> String {
        self.0.compiled.module().to_string()
    }

    pub(crate) fn new(compiled: CompiledScript, warnings: Vec<Diagnostic>) -> Self {
        Self(Arc::new(Shared { compiled, warnings }))
    }

    pub(crate) fn for_region(
        &self,
        backend: Backend,
        Budget { profile, limit }: Budget,
    ) -> Result<Arc<ScriptCode>, Error> {
        let code = self.0.compiled.for_region(backend, profile, limit, self.name());
        code.map_err(|cause| self.error(cause))
    }

    fn name(&self) -> &str {
        let name = self.0.compiled.module().file_name(0);
        if name.is_empty() { "script" } else { name }
    }

    fn error(&self, cause: Unrunnable) -> Error {
        match cause {
            Unrunnable::Unlinked(cause) => Error::unloadable(&format!("`{}`", self.name()), cause),
            Unrunnable::TooLarge(cause) => Error::too_large(self.name(), cause),
        }
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Script").field(&self.name()).finish()
    }
}
