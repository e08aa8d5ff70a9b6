//! The choice of back end. Only this module knows whether the JIT was built in.

use std::sync::Arc;

use clap::ValueEnum;
use lslvm_vm::{Backend, Interpreter, Linker, Profile, Program};
use serde::Deserialize;

use crate::failure::Failure;
pub use jit::listing as jit_listing;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// The bytecode interpreter; its own profile is lso
    Interp,
    /// Machine code from Cranelift; its own profile is mono
    #[cfg_attr(feature = "jit", default)]
    Jit,
    /// The default of a build without the JIT: the interpreter, under the JIT's profile.
    #[cfg(not(feature = "jit"))]
    #[default]
    #[value(skip)]
    #[serde(skip)]
    StandIn,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Engines {
    /// The bytecode interpreter; its own profile is lso
    Interp,
    /// Machine code from Cranelift; its own profile is mono
    Jit,
    /// Each in turn
    Both,
}

impl Engines {
    pub fn engines(self) -> Vec<Engine> {
        match self {
            Engines::Interp => vec![Engine::Interp],
            Engines::Jit => vec![Engine::Jit],
            Engines::Both => vec![Engine::Interp, Engine::Jit],
        }
    }
}

/// When the JIT compiles a handler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compile {
    OnFirstUse,
    Now,
}

impl Engine {
    pub fn name(self) -> &'static str {
        if self == Engine::Jit { "jit" } else { "interp" }
    }

    pub fn own_profile(self) -> Profile {
        if self == Engine::Interp { Profile::Lso } else { Profile::Mono }
    }

    pub fn load(self, program: Program, when: Compile) -> Result<Arc<dyn Backend>, Failure> {
        match self {
            Engine::Jit => jit::load(program.into(), when).map_err(Failure::NoJit),
            _ => Ok(Arc::new(Interpreter::new(program.into()))),
        }
    }

    /// For what has been saved.
    pub fn linker(self) -> Linker {
        match self {
            Engine::Jit => Linker::new(|program| jit::load(program, Compile::OnFirstUse)),
            _ => Linker::new(|program| Ok(Arc::new(Interpreter::new(program)))),
        }
    }
}

#[cfg(feature = "jit")]
mod jit {
    use lslvm_jit::{Jit, JitError, Stage};

    use super::*;

    impl From<JitError> for Failure {
        fn from(error: JitError) -> Self {
            Failure::NoJit(error.to_string())
        }
    }

    pub fn load(program: Arc<Program>, when: Compile) -> Result<Arc<dyn Backend>, String> {
        let jit = Jit::new(program).map_err(|error| error.to_string())?;
        if when == Compile::Now {
            jit.compile_handlers().map_err(|error| error.to_string())?;
        }
        Ok(Arc::new(jit))
    }

    pub fn listing(program: Program, assembly: bool) -> Result<String, Failure> {
        Ok(Jit::listing(program.into(), if assembly { Stage::Assembly } else { Stage::Clif })?)
    }
}

#[cfg(not(feature = "jit"))]
mod jit {
    use super::*;

    const MISSING: &str = "this lslvm was built without the `jit` feature";

    pub fn load(_: Arc<Program>, _: Compile) -> Result<Arc<dyn Backend>, String> {
        Err(MISSING.into())
    }

    pub fn listing(_: Program, _: bool) -> Result<String, Failure> {
        Err(Failure::NoJit(MISSING.into()))
    }
}
