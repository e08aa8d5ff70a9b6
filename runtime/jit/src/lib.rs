//! IR to machine code, with Cranelift. Internal to lslvm: nothing here is a stable interface.
//!
//! A handler is compiled on first use, with every function that it can reach. Numbers, vectors
//! and rotations live in machine registers; text and lists stay in the frame, where the same
//! routines as the interpreter's work on them.
//!
//! A function is `f(fuel, stack, arguments..) -> (fuel, value)`, with the instance's context in
//! a pinned register, and its frame on the native stack in the layout that both back ends share.
//! A negative fuel coming out means that the script is stopping: each function hands its frame to
//! the runtime, and returns. A negative fuel going in asks a function to take its frame back and
//! jump to where it stopped.
#![allow(unsafe_code)]

mod abi;
mod compiler;
mod entry;
mod residency;
mod translate;
mod unwind;

use std::sync::{Arc, Mutex, OnceLock};

use lslvm_compiler::ir::FunctionId;
use lslvm_vm::backend::{Context, Exit};
use lslvm_vm::{Backend, Program};

use compiler::Compiler;
pub use compiler::{JitError, Stage};
use entry::Entry;

/// The machine code of one program, shared by its instances, and freed when this is dropped.
pub struct Jit {
    program: Arc<Program>,
    entries: Vec<OnceLock<Entry>>,
    compiler: Mutex<Compiler>,
}

impl Jit {
    pub fn new(program: Arc<Program>) -> Result<Self, JitError> {
        let entries = program.module().functions.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { compiler: Mutex::new(Compiler::new(program.clone())?), program, entries })
    }

    /// Compiles every handler now, so that running compiles nothing.
    pub fn compile_handlers(&self) -> Result<(), JitError> {
        let handlers = self.program.module().states.iter().flat_map(|state| &state.handlers);
        self.compile(handlers.map(|&(_, handler)| handler))
    }

    /// Every function as text, at one stage of Cranelift's pipeline.
    pub fn listing(program: Arc<Program>, stage: Stage) -> Result<String, JitError> {
        Compiler::new(program)?.listing(stage)
    }

    fn entry(&self, function: FunctionId) -> Result<Entry, JitError> {
        if let Some(&entry) = self.entries[function.index()].get() {
            return Ok(entry);
        }
        self.compile([function])?;
        Ok(*self.entries[function.index()].get().expect("it has just been compiled"))
    }

    #[cold]
    fn compile(&self, roots: impl IntoIterator<Item = FunctionId>) -> Result<(), JitError> {
        let mut compiler = self.compiler.lock().map_err(|_| JitError::Broken)?;
        for (function, entry) in compiler.compile_reachable(roots)? {
            self.entries[function.index()].get_or_init(|| entry);
        }
        Ok(())
    }
}

// SAFETY: `translate` follows the IR, which is verified.
unsafe impl Backend for Jit {
    fn program(&self) -> &Arc<Program> {
        &self.program
    }

    unsafe fn resume(&self, context: &mut Context) -> Result<Exit, String> {
        let top = context.top_frame();
        let entry = self.entry(top.function).map_err(|error| error.to_string())?;
        let starting = top.site == self.program.entry_site(top.function);
        // SAFETY: the entry is the top frame's function's, and `self` keeps its code alive.
        Ok(unsafe { unwind::run(entry, context, top.slots, starting) })
    }
}
