//! The choice of back end. Only this module knows whether the JIT was built in.

use std::sync::Arc;

use clap::ValueEnum;
use lslvm_vm::{Backend, Interpreter, Profile, Program};
use serde::Deserialize;

use crate::failure::Failure;
pub use jit::listing as jit_listing;

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// The bytecode interpreter; its own profile is lso
    Interp,
    /// Machine code from Cranelift; its own profile is mono
    Jit,
}

impl Default for Engine {
    fn default() -> Self {
        if cfg!(feature = "jit") { Engine::Jit } else { Engine::Interp }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Engines {
    /// The bytecode interpreter; its own profile is lso
    #[cfg_attr(not(feature = "jit"), default)]
    Interp,
    /// Machine code from Cranelift; its own profile is mono
    #[cfg_attr(feature = "jit", default)]
    Jit,
    /// Each in turn
    Both,
}

impl Engines {
    pub fn engines(self) -> &'static [Engine] {
        match self {
            Engines::Interp => &[Engine::Interp],
            Engines::Jit => &[Engine::Jit],
            Engines::Both => &[Engine::Interp, Engine::Jit],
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
        match self {
            Engine::Interp => "interp",
            Engine::Jit => "jit",
        }
    }

    pub fn own_profile(self) -> Profile {
        match self {
            Engine::Interp => Profile::Lso,
            Engine::Jit => Profile::Mono,
        }
    }

    pub fn load(self, program: Program, when: Compile) -> Result<Arc<dyn Backend>, Failure> {
        match self {
            Engine::Interp => Ok(Arc::new(Interpreter::new(program.into()))),
            Engine::Jit => jit::load(program, when),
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

    pub fn load(program: Program, when: Compile) -> Result<Arc<dyn Backend>, Failure> {
        let jit = Jit::new(program.into())?;
        if when == Compile::Now {
            jit.compile_handlers()?;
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

    pub fn load(_: Program, _: Compile) -> Result<Arc<dyn Backend>, Failure> {
        Err(Failure::NoJit(MISSING.into()))
    }

    pub fn listing(_: Program, _: bool) -> Result<String, Failure> {
        Err(Failure::NoJit(MISSING.into()))
    }
}
