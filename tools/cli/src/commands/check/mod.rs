//! `lslvm check`.

mod scene;

use std::io::{self, Write};
use std::path::Path;

use lslvm_compiler::ir::Verified;
use lslvm_compiler::{Footprint, Lint, Options, Severity};
use lslvm_engine::internal::bytecode_bytes;
use lslvm_scene::files::{Disk, files_under, is_scene, is_script};
use lslvm_scene::wording::{Printable, grouped};
use lslvm_scene::{Compilation, Diagnostics, Error, MemoryChoice, Place, Problem, Project};
use lslvm_vm::Profile;
use serde_json::{Value, json};

use crate::failure::{self, Failure};
use crate::options::CheckOptions;
use crate::output::{self, json, problems, text};

const PROFILES: [Profile; 2] = [Profile::Lso, Profile::Mono];
const BAR_WIDTH: usize = 10;

/// A script's path, and its size if it compiles.
type Row = (String, Option<Footprint>);

pub fn check(options: &CheckOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let project = options.dialect.project();
    let mut rows = Vec::new();
    let outcome = failure::for_each(&options.files, |path| {
        let mut files = files_under(&Disk, std::slice::from_ref(path), "`.lsl`", |path| {
            is_script(&Disk, path)
        })?;
        if path.is_dir() {
            let included = project.included_by(&files);
            // Files that only include each other would otherwise go unchecked.
            if !files.iter().all(|file| included.contains(file)) {
                files.retain(|file| !included.contains(file));
            }
        }
        failure::for_each(&files, |path| match is_scene(path) {
            true => scene::check_scene(&project, path, options, out),
            false => check_script(&project, path, options, &mut rows, out),
        })
    });
    match &rows[..] {
        _ if options.json => {}
        [] => {}
        [row] => write_sentence(row, options.limits.choice(), out)?,
        _ => write_table(&rows, options.limits.choice(), out)?,
    }
    outcome
}

fn check_script(
    project: &Project,
    path: &Path,
    options: &CheckOptions,
    rows: &mut Vec<Row>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let file = project.read_script(path)?;
    let memory = options.limits.choice();
    // Firestorm writes `//mono` unasked, so only `//lsl2` counts as naming a budget.
    let profile = memory.profile.or(file.saved_profile().filter(|&saved| saved == Profile::Lso));
    let compiler_options = Options {
        warns_of_lso: profile == Some(Profile::Lso),
        advises: true,
        ..project.dialect.compiler_options()
    };
    let Compilation { output: module, diagnostics } = project.compile(&file, compiler_options);
    let footprint = module.as_ref().map(|module| module.footprint);
    rows.push((file.path().into(), footprint));
    if options.json {
        let mut line = json!({ "file": file.path(), "ok": module.is_some(), "diagnostics": diagnostics_json(&diagnostics) });
        if let Some(module) = module {
            add_sizes(&mut line, module, memory);
        }
        json::line(out, &line)?;
        out.flush()?;
    } else {
        output::note_all(&problems::diagnostics(&diagnostics));
    }

    let footprint = footprint.ok_or(Failure::SCRIPT)?;
    if options.deny_warnings && diagnostics.list.iter().any(|it| it.severity == Severity::Warning) {
        return Err(denied_warnings(file.path()));
    }
    let Some(profile) = profile else { return Ok(()) };
    let admitted = profile.admit(footprint, memory.limit_under(profile));
    Ok(admitted.map_err(|cause| Error::TooLarge { file: file.path().into(), cause })?)
}

fn fits(profile: Profile, footprint: Footprint, memory: MemoryChoice) -> bool {
    profile.admit(footprint, memory.limit_under(profile)).is_ok()
}

/// What to say of a script that does not surely fit. An estimate settles nothing while the limit is within its range.
fn doubt(profile: Profile, footprint: Footprint, memory: MemoryChoice) -> Option<&'static str> {
    let (size, limit) = (profile.starting_size(footprint), u64::from(memory.limit_under(profile)));
    let is_close =
        profile.range(size, size).is_some_and(|[least, most]| (least..most).contains(&limit));
    match (fits(profile, footprint, memory), is_close) {
        (true, false) => None,
        (true, true) => Some("may not fit"),
        (false, true) => Some("does not fit, but may in-world"),
        (false, false) => Some("does not fit"),
    }
}

fn write_sentence(
    (path, footprint): &Row,
    memory: MemoryChoice,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(footprint) = *footprint else {
        return writeln!(out, "{}: does not compile", Printable(path));
    };
    let [lso, mono] = PROFILES.map(|profile| {
        let size = profile.starting_size(footprint);
        let share = text::share(profile, size, size, memory.limit_under(profile));
        doubt(profile, footprint, memory)
            .map_or(share.clone(), |doubt| format!("{share} ({doubt})"))
    });
    writeln!(out, "{}: ok; {lso}; {mono}", Printable(path))
}

fn write_table(rows: &[Row], memory: MemoryChoice, out: &mut dyn Write) -> io::Result<()> {
    let mut folders = rows[0].0.rmatch_indices(['/', '\\']).map(|(at, _)| &rows[0].0[..=at]);
    let folder =
        folders.find(|it| rows.iter().all(|(path, _)| path.starts_with(it))).unwrap_or_default();
    let width =
        rows.iter().map(|(path, _)| path[folder.len()..].chars().count()).max().unwrap_or(0);
    let [lso, mono] =
        PROFILES.map(|profile| format!("{profile}, of {}", grouped(memory.limit_under(profile))));
    writeln!(out, "{:width$}  {lso:<24}  {mono} (an estimate, and its range)", "")?;
    for (path, footprint) in rows {
        let cell = |profile: Profile, footprint| {
            let (size, limit) =
                (profile.starting_size(footprint), u64::from(memory.limit_under(profile)));
            let percent = |bytes: u64| (100 * bytes).div_ceil(limit.max(1));
            let range = profile.range(size, size).map_or(String::new(), |it| {
                format!(" {:>3} to {}%", percent(it[0]), percent(it[1]))
            });
            format!(
                "{:>7} {} {:>4}%{range}",
                grouped(size),
                text::bar(size, limit, BAR_WIDTH),
                percent(size)
            )
        };
        let cells = footprint.map_or("does not compile".into(), |footprint| {
            let doubts = PROFILES.map(|it| {
                doubt(it, footprint, memory)
                    .map_or(String::new(), |doubt| format!("  {it} {doubt}"))
            });
            PROFILES.map(|profile| cell(profile, footprint)).join("  ") + &doubts.concat()
        });
        writeln!(out, "{:width$}  {cells}", Printable(&path[folder.len()..]).to_string())?;
    }
    Ok(())
}

fn add_sizes(line: &mut Value, module: Verified, memory: MemoryChoice) {
    let footprint @ Footprint { lso_code, lso_heap, mono_estimate: estimate, .. } = module.footprint;
    let [lso_fits, mono_fits] = PROFILES.map(|profile| fits(profile, footprint, memory));
    line["bytecode_bytes"] = bytecode_bytes(module, Profile::Lso).into();
    line["lso"] = json!({ "code": lso_code, "heap": lso_heap, "fits": lso_fits });
    line["mono"] = json!({ "estimate": estimate, "fits": mono_fits, "range": Profile::Mono.range(estimate, estimate) });
}

fn denied_warnings(file: &str) -> Failure {
    Failure::failed(Problem::new(format_args!(
        "`{file}` has warnings, and `--deny-warnings` is given"
    )))
}

fn diagnostics_json(diagnostics: &Diagnostics) -> Vec<Value> {
    diagnostics
        .list
        .iter()
        .map(|found| problem_json(&diagnostics.problem(found), found.lint))
        .collect()
}

fn problem_json(problem: &Problem, lint: Option<Lint>) -> Value {
    let position = problem.place.as_ref().map(Place::position);
    json!({
        "severity": if problem.severity == Severity::Error { "error" } else { "warning" },
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
        "message": problem.message,
        "help": problem.help,
        "file": problem.place.as_ref().map(|place| place.file.name()),
        "name": lint.map(<&str>::from),
    })
}
