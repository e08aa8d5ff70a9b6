//! `lslvm check`.

use std::io::{self, Write};
use std::path::Path;

use lslvm_compiler::{Compilation, Diagnostic, Footprint, Options, Severity, Source};
use lslvm_vm::{Interpreter, Profile, Program};
use serde_json::{Value, json};

use crate::failure::{self, Failure};
use crate::includes::included_by;
use crate::options::{BudgetOptions, CheckOptions, ProfileName};
use crate::output::text::{self, Printable};
use crate::output::{self, Problem, grouped, json};
use crate::paths::{files_under, is_script};
use crate::source_file::SourceFile;

const PROFILES: [Profile; 2] = [Profile::Lso, Profile::Mono];
const BAR_WIDTH: usize = 10;

/// A script's path, and its size if it compiles.
type Row = (String, Option<Footprint>);

pub fn check(options: &CheckOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let mut rows = Vec::new();
    let outcome = failure::for_each(&options.files, |path| {
        let mut files = files_under(std::slice::from_ref(path), "`.lsl`", is_script)?;
        if path.is_dir() {
            let included = included_by(files.iter(), &options.dialect);
            // Files that only include each other would otherwise go unchecked.
            if !files.iter().all(|file| included.contains(file)) {
                files.retain(|file| !included.contains(file));
            }
        }
        failure::for_each(&files, |path| check_file(path, options, &mut rows, out))
    });
    match &rows[..] {
        _ if options.json => {}
        [] => {}
        [row] => write_sentence(row, &options.budget, out)?,
        _ => write_table(&rows, &options.budget, out)?,
    }
    outcome
}

fn check_file(
    path: &Path,
    options: &CheckOptions,
    rows: &mut Vec<Row>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (file, warns_of_lso) =
        (SourceFile::read_script(path)?, options.budget.memory == Some(ProfileName::Lso));
    let compilation = file.compile(
        &options.dialect,
        Options { warns_of_lso, advises: true, ..options.dialect.compiler() },
    );
    let described = (!options.json).then(|| file.describe(&compilation));
    let Compilation { module, diagnostics, included } = compilation;
    let warnings = diagnostics.iter().filter(|it| it.severity == Severity::Warning).count();
    let footprint = module.as_ref().map(|module| module.footprint);
    rows.push((file.path.clone(), footprint));
    if options.json {
        let diagnostics = Value::from_iter(
            diagnostics
                .iter()
                .map(|each| diagnostic_json(file.source.or_included(&included, each.file), each)),
        );
        let mut line =
            json!({ "file": file.path, "ok": module.is_some(), "diagnostics": diagnostics });
        if let Some(module) = module {
            add_sizes(&mut line, Program::new(module, Profile::Lso), &options.budget);
        }
        json::line(out, &line)?;
        out.flush()?;
    }
    described.iter().for_each(|text| output::note_all(text));

    let footprint = footprint.ok_or(Failure::SCRIPT)?;
    if options.deny_warnings && warnings > 0 {
        return Err(Failure::failed(Problem::new(format_args!(
            "`{}` has warnings, and `--deny-warnings` is given",
            file.path
        ))));
    }
    options.budget.memory.map(Profile::from).map_or(Ok(()), |profile| {
        let admitted = profile.admit(footprint, options.budget.limit(profile));
        admitted.map_err(|cause| Failure::TooLarge { file: file.path, cause })
    })
}

fn fits(profile: Profile, footprint: Footprint, budget: &BudgetOptions) -> bool {
    profile.admit(footprint, budget.limit(profile)).is_ok()
}

/// Nothing if it fits. An estimate settles nothing while the limit is within its range.
fn doubt(profile: Profile, footprint: Footprint, budget: &BudgetOptions) -> Option<&'static str> {
    let (size, limit) = (profile.starting_size(footprint), u64::from(budget.limit(profile)));
    let is_close =
        profile.range(size, size).is_some_and(|[least, most]| (least..most).contains(&limit));
    match (fits(profile, footprint, budget), is_close) {
        (true, false) => None,
        (true, true) => Some("may not fit"),
        (false, true) => Some("does not fit, but may in-world"),
        (false, false) => Some("does not fit"),
    }
}

fn write_sentence(
    (path, footprint): &Row,
    budget: &BudgetOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(footprint) = *footprint else {
        return writeln!(out, "{}: does not compile", Printable(path));
    };
    let [lso, mono] = PROFILES.map(|profile| {
        let size = profile.starting_size(footprint);
        let share = text::share(profile, size, size, budget.limit(profile));
        doubt(profile, footprint, budget)
            .map_or(share.clone(), |doubt| format!("{share} ({doubt})"))
    });
    writeln!(out, "{}: ok; {lso}; {mono}", Printable(path))
}

fn write_table(rows: &[Row], budget: &BudgetOptions, out: &mut dyn Write) -> io::Result<()> {
    let mut folders = rows[0].0.rmatch_indices(['/', '\\']).map(|(at, _)| &rows[0].0[..=at]);
    let folder =
        folders.find(|it| rows.iter().all(|(path, _)| path.starts_with(it))).unwrap_or_default();
    let width =
        rows.iter().map(|(path, _)| path[folder.len()..].chars().count()).max().unwrap_or(0);
    let [lso, mono] =
        PROFILES.map(|profile| format!("{profile}, of {}", grouped(budget.limit(profile))));
    writeln!(out, "{:width$}  {lso:<24}  {mono} (an estimate, and its range)", "")?;
    for (path, footprint) in rows {
        let cell = |profile: Profile, footprint| {
            let (size, limit) =
                (profile.starting_size(footprint), u64::from(budget.limit(profile)));
            let percent = |bytes: u64| (100 * bytes).div_ceil(limit.max(1));
            let range = profile.range(size, size).map_or(String::new(), |it| {
                format!(" {:>3} to {}%", percent(it[0]), percent(it[1]))
            });
            format!(
                "{:>7} {} {:>4}%{range}",
                grouped(size).to_string(),
                text::bar(size, limit, BAR_WIDTH),
                percent(size)
            )
        };
        let cells = footprint.map_or("does not compile".into(), |footprint| {
            let doubts = PROFILES.map(|it| {
                doubt(it, footprint, budget)
                    .map_or(String::new(), |doubt| format!("  {it} {doubt}"))
            });
            PROFILES.map(|profile| cell(profile, footprint)).join("  ") + &doubts.concat()
        });
        writeln!(out, "{:width$}  {cells}", Printable(&path[folder.len()..]).to_string())?;
    }
    Ok(())
}

fn add_sizes(line: &mut Value, program: Program, budget: &BudgetOptions) {
    let footprint @ Footprint { lso_code, lso_heap, mono_estimate: estimate } =
        program.module().footprint;
    let [lso_fits, mono_fits] = PROFILES.map(|profile| fits(profile, footprint, budget));
    line["bytecode_bytes"] = Interpreter::new(program.into()).code_bytes().into();
    line["lso"] = json!({ "code": lso_code, "heap": lso_heap, "fits": lso_fits });
    line["mono"] = json!({ "estimate": estimate, "fits": mono_fits, "range": Profile::Mono.range(estimate, estimate) });
}

fn diagnostic_json(file: &Source, diagnostic: &Diagnostic) -> Value {
    let position = file.position(diagnostic.span);
    json!({
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "line": position.line,
        "column": position.column,
        "message": diagnostic.message,
        "help": diagnostic.help,
        "file": file.name(),
        "name": diagnostic.lint.map(<&str>::from),
    })
}
