//! The back end: compiles a handler on first use, and runs it.
#![allow(unsafe_code)]

use std::sync::{Arc, Mutex, OnceLock};

use lslvm_compiler::ir::FunctionId;
use lslvm_vm::backend::{Context, RunEnd};
use lslvm_vm::{Backend, Program};

use crate::effort::Roots;
use crate::entry::Entry;
use crate::generator::{CodeGenerator, JitError, Stage};
use crate::unwind;

/// The machine code of one program, shared by its instances, and freed when this is dropped.
pub struct Jit {
    program: Arc<Program>,
    entries: Vec<OnceLock<Entry>>,
    generator: Mutex<CodeGenerator>,
}

impl Jit {
    pub fn new(program: Arc<Program>) -> Result<Self, JitError> {
        let entries = program.module().functions.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { generator: Mutex::new(CodeGenerator::new(program.clone())?), program, entries })
    }

    /// Compiles every handler now, so that running compiles nothing.
    pub fn compile_handlers(&self) -> Result<(), JitError> {
        let handlers = self.program.module().states.iter().flat_map(|state| &state.handlers);
        self.compile(handlers.map(|&(_, handler)| handler), Roots::Unmeasured)
    }

    /// Every function as text, at one stage of Cranelift's pipeline.
    pub fn listing(program: Arc<Program>, stage: Stage) -> Result<String, JitError> {
        CodeGenerator::new(program)?.listing(stage)
    }

    pub(crate) fn is_compiled(&self, function: FunctionId) -> bool {
        self.entries[function.index()].get().is_some()
    }

    fn entry(&self, function: FunctionId) -> Result<Entry, JitError> {
        if let Some(&entry) = self.entries[function.index()].get() {
            return Ok(entry);
        }
        self.compile([function], Roots::Unmeasured)?;
        Ok(*self.entries[function.index()].get().expect("it has just been compiled"))
    }

    #[cold]
    pub(crate) fn compile(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
        heat: Roots,
    ) -> Result<(), JitError> {
        let mut generator = self.generator.lock().map_err(|_| JitError::Broken)?;
        for (function, entry) in generator.compile_reachable(roots, heat)? {
            self.entries[function.index()].get_or_init(|| entry);
        }
        Ok(())
    }
}

// SAFETY: the program never changes, and `translate` follows its IR, which is verified.
unsafe impl Backend for Jit {
    fn program(&self) -> &Arc<Program> {
        &self.program
    }

    unsafe fn resume(&self, context: &mut Context) -> Result<RunEnd, String> {
        let top = context.top_frame();
        let entry = self.entry(top.function).map_err(|error| error.to_string())?;
        let starting = top.site == self.program.entry_site(top.function);
        // SAFETY: the entry is the top frame's function's, and `self` keeps its code alive.
        Ok(unsafe { unwind::run(entry, context, top.slots, starting) })
    }
}
