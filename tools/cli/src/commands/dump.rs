//! `lslvm dump`.

use std::io::{self, IsTerminal, Write};

use lslvm_compiler::string_literals;
use lslvm_engine::Backend;
use lslvm_engine::internal::Listing;
use lslvm_scene::wording::{Printable, is_unsafe};
use lslvm_scene::{Error, MemoryChoice, Problem, Project, SourceFile};

use super::compiling::{compile, reported};
use crate::failure::Failure;
use crate::options::{DumpOptions, DumpStage, Projects};
use crate::output;

pub fn dump(options: &DumpOptions, out: &mut dyn Write) -> Result<(), Failure> {
    if options.original && !matches!(options.stage, DumpStage::Source) {
        return Err(Failure::unusable(Problem::new("`--original` is only for `dump source`")));
    }
    let mut projects = Projects::on_disk(&options.dialect);
    let defaults = &projects.around(&options.file)?.world;
    let project = options.dialect.or(&defaults.dialect).project(&projects.files);
    let file = project.read_script(&options.file)?;
    let listed = |listing: Listing, backend: Backend| {
        let profile = options.memory.or(defaults.limits.memory);
        let memory = MemoryChoice { profile: profile.map(Into::into), limit: None };
        let profile = memory.profile_on(backend, file.saved_profile());
        let text = listing.of(compile(&project, &file)?, profile);
        text.map_err(|cause| Failure::from(Error::NoJit(cause)))
    };
    let text = match options.stage {
        DumpStage::Source => return write_source(&project, &file, options.original, out),
        DumpStage::Ir => compile(&project, &file)?.to_string(),
        DumpStage::Bytecode => listed(Listing::Bytecode, Backend::Interpreter)?,
        DumpStage::Clif => listed(Listing::Clif, Backend::Jit)?,
        DumpStage::Asm => listed(Listing::Assembly, Backend::Jit)?,
    };
    Ok(write!(out, "{}", Printable(&text))?)
}

fn write_source(
    project: &Project,
    file: &SourceFile,
    wants_original: bool,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    if !file.is_lsl() {
        return Err(Failure::unusable(Problem::new(format_args!(
            "`{}` holds no LSL",
            file.path()
        ))));
    }
    let text = if wants_original { original(file) } else { reported(project.preprocess(file))? };
    // LSL cannot escape a control character, so what is piped or saved keeps those of its strings.
    let text = match (io::stdout().is_terminal(), wants_original) {
        (true, _) => Printable(&text).to_string(),
        (false, true) => text,
        (false, false) => without_skipped_controls(&text),
    };
    Ok(out.write_all(text.as_bytes())?)
}

fn original(file: &SourceFile) -> String {
    let original = file.original();
    if original.is_none() {
        output::report(Problem::warning(format_args!(
            "`{}` holds no source that Firestorm has saved, so it is printed as it is",
            file.path()
        )));
    }
    original.as_ref().unwrap_or(file).source.text().to_owned()
}

/// A pipe often ends at a terminal. Outside strings LSL skips these characters, and their replacement.
fn without_skipped_controls(lsl: &str) -> String {
    let (mut safe, mut written) = (String::with_capacity(lsl.len()), 0);
    for string in string_literals(lsl) {
        safe += &lsl[written..string.start].replace(is_unsafe, "\u{FFFD}");
        written = string.end;
        safe += &lsl[string];
    }
    safe + &lsl[written..].replace(is_unsafe, "\u{FFFD}")
}
