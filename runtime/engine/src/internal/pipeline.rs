//! The one way from text or stored bytes to code that runs. [`Engine`](crate::Engine), scenes and
//! the command all go through it.
//!
//! Text is compiled to a verified module. That is linked once for each back end and memory profile
//! that asks for it. The linkers remember what is in use, so restoring compiles nothing twice.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use lslvm_compiler::ir::{self, Import, Verified};
use lslvm_compiler::{Compilation, Options, Preprocessor, Saving, Source, Value, Vocabulary};
use lslvm_vm::stored::{self, Unloadable};
use lslvm_vm::{DoesNotFit, Linker, Native, Profile};
use lslvm_world::{Region, SavedTraveller, ScriptCode};

use super::backends::{Executable, Linkers};
use crate::Backend;

/// Clones are cheap, and share the programs that are remembered.
#[derive(Clone, Default)]
pub struct Pipeline {
    vocabulary: Arc<Vocabulary>,
    linkers: Arc<Linkers>,
}

/// A module, and what it has been linked into so far.
pub struct CompiledScript {
    /// The programs that it is linked into share this.
    module: Arc<Verified>,
    pipeline: Pipeline,
    linked: Mutex<HashMap<(Backend, Profile), Executable>>,
}

/// Why a compiled script cannot go into a region.
#[derive(Debug)]
pub enum Unrunnable {
    /// Its back end is missing, or a function that it calls.
    Unlinked(Unloadable),
    TooLarge(DoesNotFit),
}

/// Setting up.
impl Pipeline {
    /// One whose JIT compiles every handler as it links, so that running can be timed alone.
    pub fn compiling_ahead() -> Self {
        Self { linkers: Arc::new(Linkers::compiling_ahead()), ..Self::default() }
    }

    /// A copy that has the same functions and constants, and remembers no program.
    pub fn fresh(&self) -> Self {
        Self { vocabulary: self.vocabulary.clone(), linkers: Arc::new((*self.linkers).clone()) }
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    pub(crate) fn define_function(&mut self, signature: Import, native: Native) {
        Arc::make_mut(&mut self.linkers).define(&signature, &native);
        Arc::make_mut(&mut self.vocabulary).functions.push(signature);
    }

    pub(crate) fn define_constant(&mut self, name: &str, value: Value) {
        Arc::make_mut(&mut self.vocabulary).constants.push((name.into(), value));
    }
}

/// Compiling.
impl Pipeline {
    pub fn compile_lsl(
        &self,
        source: &Source,
        options: Options,
        preprocessor: Preprocessor<'_>,
    ) -> Compilation {
        lslvm_compiler::compile_with(source, options, &self.vocabulary, preprocessor)
    }

    /// The changes that would save a script most under Mono.
    pub fn savings(
        &self,
        source: &Source,
        options: Options,
        preprocessor: Preprocessor<'_>,
    ) -> (Option<Vec<Saving>>, Compilation) {
        lslvm_compiler::savings(source, options, &self.vocabulary, preprocessor)
    }

    pub fn compile_ir(&self, source: &Source) -> Compilation {
        ir::parse(source).into()
    }

    /// Reads and verifies a `.lslc` file.
    pub fn read_module(&self, file: &[u8]) -> Result<Verified, Unloadable> {
        stored::read_script(file)
    }

    /// Makes a module ready for linking to the host's functions as they are defined now.
    pub fn script(&self, module: Verified) -> CompiledScript {
        CompiledScript { module: module.into(), pipeline: self.clone(), linked: Mutex::default() }
    }
}

/// Restoring. The scripts that are read go on `backend`.
impl Pipeline {
    /// Reads a `.lslw` file.
    pub fn restore_world(&self, file: &[u8], backend: Backend) -> Result<Vec<Region>, Unloadable> {
        Region::restore_world(file, self.linker(backend))
    }

    /// Reads a `.lslo` file.
    pub fn read_traveller(
        &self,
        file: &[u8],
        backend: Backend,
    ) -> Result<SavedTraveller, Unloadable> {
        SavedTraveller::read(file, self.linker(backend))
    }

    /// Makes a script that is restored for `backend` go on in `executable` if it has that code,
    /// though `executable` belongs to another back end.
    pub fn offer_to(&self, backend: Backend, executable: &Executable) {
        self.linker(backend).remember(executable);
    }

    pub fn linker(&self, backend: Backend) -> &Linker {
        self.linkers.of(backend)
    }
}

impl CompiledScript {
    pub fn module(&self) -> &Verified {
        &self.module
    }

    /// Optimises it and gives it to a back end, the first time that each pair is asked for.
    pub fn link(&self, backend: Backend, profile: Profile) -> Result<Executable, Unloadable> {
        let mut linked = self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = linked.get(&(backend, profile)) {
            return Ok(known.clone());
        }
        let executable = self.pipeline.linker(backend).link(self.module.clone(), profile)?;
        linked.insert((backend, profile), executable.clone());
        Ok(executable)
    }

    /// The script as a region takes it. Happenings will name `file` as its source.
    pub fn for_region(
        &self,
        backend: Backend,
        profile: Profile,
        limit: u32,
        file: &str,
    ) -> Result<Arc<ScriptCode>, Unrunnable> {
        let executable = self.link(backend, profile).map_err(Unrunnable::Unlinked)?;
        ScriptCode::new(executable, limit, file).map_err(Unrunnable::TooLarge)
    }

    pub(crate) fn stripped(&self) -> Self {
        self.pipeline.script(self.module().clone().stripped())
    }
}
