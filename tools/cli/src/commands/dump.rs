//! `lslvm dump`.

use std::io::{self, IsTerminal, Write};

use lslvm_vm::{Interpreter, Profile, Program};

use crate::engine::{self, Engine};
use crate::failure::Failure;
use crate::options::{Dialect, DumpOptions, Stage};
use crate::output::text::Printable;
use crate::output::{self, Problem};
use crate::source_file::SourceFile;

pub fn dump(options: &DumpOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let file = SourceFile::read_script(&options.file)?;
    let module = || file.compile_and_report(&options.dialect).map(|(module, _)| module);
    let profile = |engine: Engine| options.memory.map_or(engine.own_profile(), Profile::from);
    let listing = match options.stage {
        Stage::Source => plain_source(&file, &options.dialect)?,
        Stage::Ir => module()?.to_string(),
        Stage::Bytecode => {
            Interpreter::new(Program::new(module()?, profile(Engine::Interp)).into()).disassemble()
        }
        Stage::Clif => engine::jit_listing(Program::new(module()?, profile(Engine::Jit)), false)?,
        Stage::Asm => engine::jit_listing(Program::new(module()?, profile(Engine::Jit)), true)?,
    };
    Ok(out.write_all(listing.as_bytes())?)
}

/// What is piped or saved must be exact, and only a terminal needs guarding.
fn plain_source(file: &SourceFile, dialect: &Dialect) -> Result<String, Failure> {
    if !file.is_lsl() {
        return Err(Failure::unusable(Problem::new(format_args!("`{}` holds no LSL", file.path))));
    }
    let (text, compilation) = file.preprocess(dialect);
    output::note_all(&file.describe(&compilation));
    let text = text.ok_or(Failure::SCRIPT)?;
    Ok(if io::stdout().is_terminal() { Printable(&text).to_string() } else { text })
}
