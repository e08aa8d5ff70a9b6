//! `lslvm check`.

use std::io::Write;
use std::path::Path;

use lslvm_compiler::{Compilation, Diagnostic, Footprint, Severity};
use lslvm_vm::{Interpreter, Profile, Program};
use serde_json::{Value, json};

use crate::failure::{self, Failure};
use crate::options::{BudgetOptions, CheckOptions};
use crate::output::{self, json, text};
use crate::source_file::SourceFile;

pub fn check(options: &CheckOptions, out: &mut dyn Write) -> Result<(), Failure> {
    failure::for_each(&options.files, |path| check_file(path, options, out))
}

fn check_file(path: &Path, options: &CheckOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let file = SourceFile::read(path)?;
    let Compilation { module, diagnostics } = file.compile(options.dialect.compiler());
    let footprint = module.as_ref().map(|module| module.footprint);
    if options.json {
        let diagnostics =
            Value::from_iter(diagnostics.iter().map(|each| diagnostic_json(&file, each)));
        let mut line =
            json!({ "file": file.path, "ok": module.is_some(), "diagnostics": diagnostics });
        if let Some(module) = module {
            add_sizes(&mut line, Program::new(module, Profile::Lso), &options.budget);
        }
        json::line(out, &line)?;
    } else {
        output::note_all(&output::diagnostics(&file, &diagnostics));
        let summary = footprint
            .map_or("does not compile".to_owned(), |size| sizes_text(size, &options.budget));
        writeln!(out, "{}: {summary}", file.path)?;
    }
    out.flush()?;

    let footprint = footprint.ok_or(Failure::SCRIPT)?;
    options.budget.memory.map(Profile::from).map_or(Ok(()), |profile| {
        let admitted = profile.admit(footprint, options.budget.limit(profile));
        admitted.map_err(|cause| Failure::TooLarge { file: file.path, cause })
    })
}

fn fits(profile: Profile, footprint: Footprint, budget: &BudgetOptions) -> bool {
    profile.admit(footprint, budget.limit(profile)).is_ok()
}

fn sizes_text(footprint: Footprint, budget: &BudgetOptions) -> String {
    let [lso, mono] = [Profile::Lso, Profile::Mono].map(|profile| {
        let share = text::share(profile, profile.starting_size(footprint), budget.limit(profile));
        if fits(profile, footprint, budget) { share } else { share + " (does not fit)" }
    });
    format!("ok; {lso}; {mono}")
}

fn add_sizes(line: &mut Value, program: Program, budget: &BudgetOptions) {
    let footprint = program.module().footprint;
    let [lso_fits, mono_fits] =
        [Profile::Lso, Profile::Mono].map(|profile| fits(profile, footprint, budget));
    line["bytecode_bytes"] = Interpreter::new(program.into()).code_bytes().into();
    line["lso"] =
        json!({ "code": footprint.lso_code, "heap": footprint.lso_heap, "fits": lso_fits });
    line["mono"] = json!({ "estimate": footprint.mono_estimate, "fits": mono_fits });
}

fn diagnostic_json(file: &SourceFile, diagnostic: &Diagnostic) -> Value {
    let position = file.source.position(diagnostic.span);
    json!({
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "line": position.line,
        "column": position.column,
        "message": diagnostic.message,
        "help": diagnostic.help,
    })
}
