//! The back end that starts in the interpreter, and moves hot code to machine code.
//!
//! Both keep frames in one layout, so each frame that is resumed goes to machine code if its
//! function has any. Otherwise it is interpreted, and the fuel that it and its callees use heats
//! that function: this is just the work that compiling it would have sped up.
#![allow(unsafe_code)]

mod heat;
mod worker;

use std::sync::{Arc, OnceLock};

use lslvm_compiler::ir::FunctionId;
use lslvm_vm::backend::{Context, RunEnd};
use lslvm_vm::{Backend, Interpreter, Program};

use crate::Jit;
use crate::effort::Roots;
use heat::Heat;

/// The most fuel that is interpreted between two looks for machine code.
const FUEL_BETWEEN_LOOKS: u32 = 10_000;

/// One program's bytecode, and the machine code of those of its functions that have been hot.
pub struct Auto {
    interpreter: Interpreter,
    compiler: Arc<Compiler>,
    /// By function.
    heat: Vec<Heat>,
    /// In place of an estimate, the fuel after which every function is compiled, and waited for.
    fixed_threshold: Option<u64>,
}

/// What an [`Auto`] shares with the thread that compiles.
struct Compiler {
    program: Arc<Program>,
    /// Made when the first function is hot. `None` if there is no JIT for this processor.
    jit: OnceLock<Option<Jit>>,
}

impl Auto {
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            heat: program.module().functions.iter().map(|_| Heat::default()).collect(),
            interpreter: Interpreter::new(program.clone()),
            compiler: Arc::new(Compiler { program, jit: OnceLock::new() }),
            fixed_threshold: None,
        }
    }

    /// One that compiles a function at the first stop after it has used `fuel`, and waits for that.
    /// It lets a test choose the moment of the switch.
    pub fn switching_after(program: Arc<Program>, fuel: u64) -> Self {
        Self { fixed_threshold: Some(fuel), ..Self::new(program) }
    }

    /// Whether the function has machine code by now.
    pub fn is_compiled(&self, function: FunctionId) -> bool {
        self.compiler.jit_with(function).is_some()
    }

    /// Whether the function has been found hot, so that its machine code is ready or on its way.
    pub fn is_hot(&self, function: FunctionId) -> bool {
        self.heat[function.index()].is_hot()
    }

    fn warm(&self, function: FunctionId, fuel: u64) {
        let heat = &self.heat[function.index()];
        match self.fixed_threshold {
            Some(threshold) if heat.add(fuel) >= threshold && heat.claim() => {
                self.compiler.compile(function)
            }
            Some(_) => {}
            None => {
                let estimate =
                    || heat::threshold(self.program(), function, |it| self.is_compiled(it));
                if heat.passes_threshold(fuel, estimate) && heat.claim() {
                    worker::request(&self.compiler, function);
                }
            }
        }
    }
}

impl Compiler {
    fn jit_with(&self, function: FunctionId) -> Option<&Jit> {
        self.jit.get()?.as_ref().filter(|jit| jit.is_compiled(function))
    }

    fn is_unsupported(&self) -> bool {
        matches!(self.jit.get(), Some(None))
    }

    /// If it fails, the interpreter goes on with the function.
    fn compile(&self, function: FunctionId) {
        if let Some(jit) = self.jit.get_or_init(|| Jit::new(self.program.clone()).ok()) {
            _ = jit.compile([function], Roots::Hot);
        }
    }
}

// SAFETY: both back ends are of this one program, and either resumes what the other has stopped.
unsafe impl Backend for Auto {
    fn program(&self) -> &Arc<Program> {
        self.interpreter.program()
    }

    unsafe fn resume(&self, context: &mut Context) -> Result<RunEnd, String> {
        let function = context.top_frame().function;
        // SAFETY: the context runs this program, which is both back ends', and it has a frame.
        unsafe {
            if let Some(jit) = self.compiler.jit_with(function) {
                return jit.resume(context);
            }
            if self.compiler.is_unsupported() {
                return self.interpreter.resume(context);
            }
            let (end, fuel) =
                context.ration(FUEL_BETWEEN_LOOKS, |context| self.interpreter.resume(context));
            self.warm(function, fuel);
            end
        }
    }
}
