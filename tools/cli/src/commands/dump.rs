//! `lslvm dump`.

use std::io::{self, IsTerminal, Write};

use lslvm_engine::internal::Listing;
use lslvm_scene::wording::Printable;
use lslvm_scene::{Error, Problem, Project, SourceFile};
use lslvm_vm::Profile;

use super::compiling::{compile, reported};
use crate::failure::Failure;
use crate::options::{DumpOptions, DumpStage};

pub fn dump(options: &DumpOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let project = options.dialect.project();
    let file = project.read_script(&options.file)?;
    let listed = |listing: Listing, usual: Profile| {
        let profile = options.memory.map_or(usual, Profile::from);
        let text = listing.of(compile(&project, &file)?, profile);
        text.map_err(|cause| Failure::from(Error::NoJit(cause)))
    };
    let text = match options.stage {
        DumpStage::Source => plain_source(&project, &file)?,
        DumpStage::Ir => compile(&project, &file)?.to_string(),
        DumpStage::Bytecode => listed(Listing::Bytecode, Profile::Lso)?,
        DumpStage::Clif => listed(Listing::Clif, Profile::Mono)?,
        DumpStage::Asm => listed(Listing::Assembly, Profile::Mono)?,
    };
    Ok(out.write_all(text.as_bytes())?)
}

/// What is piped or saved must be exact, and only a terminal needs guarding.
fn plain_source(project: &Project, file: &SourceFile) -> Result<String, Failure> {
    if !file.is_lsl() {
        return Err(Failure::unusable(Problem::new(format_args!(
            "`{}` holds no LSL",
            file.path()
        ))));
    }
    let text = reported(project.preprocess(file))?;
    Ok(if io::stdout().is_terminal() { Printable(&text).to_string() } else { text })
}
