//! `lslvm check`.

mod listing;
mod scene;
mod size;
mod table;
mod targets;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use lslvm_compiler::{Options, Severity};
use lslvm_scene::files::is_scene;
use lslvm_scene::wording::grouped;
use lslvm_scene::{Compilation, Error, Files, ItemSettings, Problem, Project};
use lslvm_vm::Profile;
use serde_json::json;
use size::Size;
use targets::{Checker, Finder, Target};

use crate::failure::{self, Failure};
use crate::options::CheckOptions;
use crate::output::{self, json, problems};

/// A script's path, and its size if it compiles.
type Row = (String, Option<Size>);

pub fn check(
    options: &CheckOptions,
    files: Arc<dyn Files>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (mut finder, mut rows) = (Finder::new(options, files), Vec::new());
    let mut memory = options.limits.choice();
    let outcome = failure::for_each(&options.files, |path| {
        failure::for_each(&finder.targets(path)?, |Target { path, item, checker }| {
            let Checker { project, options } = &**checker;
            memory = options.limits.choice();
            match is_scene(path) {
                true => scene::check_scene(project, path, options, out),
                false => check_script(project, path, item, options, &mut rows, out),
            }
        })
    });
    match &rows[..] {
        _ if options.json || options.format.is_some() => {}
        [] => {}
        [row] => table::write_one(row, out)?,
        _ => table::write_all(&rows, memory, out)?,
    }
    outcome
}

fn check_script(
    project: &Project,
    path: &Path,
    item: &ItemSettings,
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
    if let Some(doubt) = module.as_ref().and_then(|module| item.doubt_about(module)) {
        output::report(Problem::warning(format_args!("`{}`: {doubt}", file.path())));
    }
    let module = module.map(|module| item.applied_to(module));
    let size = module.as_ref().map(|module| Size::of(module, |it| item.limit_under(it, memory)));
    if options.json {
        let mut line = json!({ "file": file.path(), "ok": module.is_some(), "diagnostics": listing::as_json(&diagnostics.problems()) });
        if let Some((module, size)) = module.zip(size.as_ref()) {
            size.add_to(&mut line, module);
        }
        json::line(out, &line)?;
        out.flush()?;
    } else if let Some(format) = options.format {
        listing::write(format, file.path(), &diagnostics.problems(), out)?;
    } else {
        output::note_all(&problems::diagnostics(&diagnostics));
    }

    let (_, size) = rows.push_mut((file.path().into(), size));
    let size = size.as_ref().ok_or(Failure::SCRIPT)?;
    if options.deny_warnings && diagnostics.list.iter().any(|it| it.severity == Severity::Warning) {
        return Err(denied_warnings(file.path()));
    }
    if let Some(profile) = profile {
        let admitted = profile.admit(size.footprint, size.limit(profile));
        if let Err(cause) = admitted {
            let error = Error::TooLarge { file: file.path().into(), cause };
            return Err(match options.format {
                Some(_) => refuse(file.path(), Problem::new(error), options, out),
                None => error.into(),
            });
        }
    }
    let own_profile = profile.or(item.own_profile()).unwrap_or(Profile::Mono);
    require_free(file.path(), size, own_profile, options, out)
}

/// Fails a script for its size, which is listed too if diagnostics are.
fn refuse(file: &str, problem: Problem, options: &CheckOptions, out: &mut dyn Write) -> Failure {
    let Some(format) = options.format else { return Failure::failed(problem) };
    listing::write(format, file, &[problem], out).map_or_else(Failure::from, |()| Failure::SCRIPT)
}

fn require_free(
    file: &str,
    size: &Size,
    profile: Profile,
    options: &CheckOptions,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let Some(least) = options.min_free else { return Ok(()) };
    let free = size.free(profile);
    let bytes = grouped(free.unsigned_abs());
    let found = match free {
        _ if free >= least.into() => return Ok(()),
        ..0 => format!("is {bytes} bytes too large to start"),
        _ => format!("starts with {bytes} bytes free"),
    };
    let message =
        format!("`{file}` {found} under `{profile}`, and `--min-free` asks for {}", grouped(least));
    let help = "`lslvm memory`, on its object's folder, shows where it goes".to_owned();
    Err(refuse(file, Problem::new(message).help(Some(help)), options, out))
}

fn denied_warnings(file: &str) -> Failure {
    Failure::failed(Problem::new(format_args!(
        "`{file}` has warnings, and `--deny-warnings` is given"
    )))
}
