//! Makes each back end. Only this module knows whether the JIT was built in.

use std::sync::Arc;

use lslvm_compiler::ir::{Import, Verified};
use lslvm_vm::{Interpreter, Linker, Native, Profile, Program};

use crate::Backend;

/// A program that has been given its back end and its host's functions.
pub type Executable = Arc<dyn lslvm_vm::Backend>;

/// A form of a program's code that people can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Bytecode,
    /// Cranelift's IR, optimised.
    Clif,
    Assembly,
}

/// A linker for each back end. They all know the same functions of the host's.
#[derive(Clone)]
pub(crate) struct Linkers {
    interpreter: Linker,
    jit: Linker,
    auto: Linker,
}

impl Listing {
    /// An error says why the JIT cannot be used.
    pub fn of(self, module: Verified, profile: Profile) -> Result<String, String> {
        let program = Arc::new(Program::new(module, profile));
        match self {
            Self::Bytecode => Ok(Interpreter::new(program).disassemble()),
            Self::Clif | Self::Assembly => jit::listing(program, self),
        }
    }
}

/// The size of a module's bytecode. It needs no linking, so it may call functions that are missing.
pub fn bytecode_bytes(module: Verified, profile: Profile) -> usize {
    Interpreter::new(Program::new(module, profile).into()).code_bytes()
}

impl Linkers {
    /// Their JIT compiles every handler as it links, and not on first use.
    pub fn compiling_ahead() -> Self {
        Self { jit: Linker::new(jit::compiled_now), ..Self::default() }
    }

    pub fn of(&self, backend: Backend) -> &Linker {
        match backend {
            Backend::Interpreter => &self.interpreter,
            Backend::Jit => &self.jit,
            Backend::Auto => &self.auto,
        }
    }

    pub fn define(&mut self, signature: &Import, native: &Native) {
        let Self { interpreter, jit, auto } = self;
        for linker in [interpreter, jit, auto] {
            linker.define(signature.clone(), native.clone());
        }
    }
}

impl Default for Linkers {
    fn default() -> Self {
        Self {
            interpreter: Linker::new(interpreted),
            jit: Linker::new(jit::compiled_on_first_use),
            auto: Linker::new(jit::compiled_when_hot),
        }
    }
}

fn interpreted(program: Arc<Program>) -> Result<Executable, String> {
    Ok(Arc::new(Interpreter::new(program)))
}

#[cfg(feature = "jit")]
mod jit {
    use lslvm_jit::{Auto, Jit, Stage};

    use super::{Arc, Executable, Listing, Program};

    pub fn compiled_on_first_use(program: Arc<Program>) -> Result<Executable, String> {
        Ok(Arc::new(Jit::new(program).map_err(|error| error.to_string())?))
    }

    pub fn compiled_now(program: Arc<Program>) -> Result<Executable, String> {
        let jit = Jit::new(program).map_err(|error| error.to_string())?;
        jit.compile_handlers().map_err(|error| error.to_string())?;
        Ok(Arc::new(jit))
    }

    pub fn compiled_when_hot(program: Arc<Program>) -> Result<Executable, String> {
        Ok(Arc::new(Auto::new(program)))
    }

    pub fn listing(program: Arc<Program>, listing: Listing) -> Result<String, String> {
        let stage = if listing == Listing::Assembly { Stage::Assembly } else { Stage::Clif };
        Jit::listing(program, stage).map_err(|error| error.to_string())
    }
}

#[cfg(not(feature = "jit"))]
mod jit {
    pub use compiled_on_first_use as compiled_now;

    use super::{Arc, Executable, Listing, Program};

    const MISSING: &str = "this lslvm was built without the `jit` feature";

    pub fn compiled_on_first_use(_: Arc<Program>) -> Result<Executable, String> {
        Err(MISSING.into())
    }

    pub fn compiled_when_hot(program: Arc<Program>) -> Result<Executable, String> {
        super::interpreted(program)
    }

    pub fn listing(_: Arc<Program>, _: Listing) -> Result<String, String> {
        Err(MISSING.into())
    }
}
