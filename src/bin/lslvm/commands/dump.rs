//! `lslvm dump`.

use std::io::Write;

use lslvm_vm::{Interpreter, Profile, Program};

use crate::engine::{self, Engine};
use crate::failure::Failure;
use crate::options::{DumpOptions, Stage};
use crate::source_file::SourceFile;

pub fn dump(options: &DumpOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let module =
        SourceFile::read_script(&options.file)?.compile_and_report(options.dialect.compiler())?;
    let profile = |engine: Engine| options.memory.map_or(engine.own_profile(), Profile::from);
    let listing = match options.stage {
        Stage::Ir => module.to_string(),
        Stage::Bytecode => {
            Interpreter::new(Program::new(module, profile(Engine::Interp)).into()).disassemble()
        }
        Stage::Clif => engine::jit_listing(Program::new(module, profile(Engine::Jit)), false)?,
        Stage::Asm => engine::jit_listing(Program::new(module, profile(Engine::Jit)), true)?,
    };
    Ok(out.write_all(listing.as_bytes())?)
}
