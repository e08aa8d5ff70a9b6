//! `lslvm check` on a scene: its lines are parsed and its objects are loaded, but nothing is played.

use std::io::Write;
use std::path::Path;

use lslvm_scene::wording::Printable;
use lslvm_scene::{BuildSettings, DryRun, Error, KnownNames, Project, Scene, Scripts, Warning};
use lslvm_vm::MAX_LIMIT;
use serde_json::json;

use super::{Size, denied_warnings, listing, require_free};
use crate::failure::{self, Failure};
use crate::options::CheckOptions;
use crate::output::{self, json, problems};

pub fn check_scene(
    project: &Project,
    path: &Path,
    options: &CheckOptions,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let mut settings =
        BuildSettings { memory: options.limits.choice(), ..BuildSettings::default() };
    // As for a script, size is a failure only under a budget that is named.
    if settings.memory.profile.is_none() && options.min_free.is_none() {
        settings.memory.limit = Some(MAX_LIMIT);
    }
    let (errors, warnings, scripts) = match Scene::read(project, path, KnownNames::default()) {
        Ok(scene) => {
            let DryRun { errors, warnings, scripts, .. } = DryRun::of(&scene, project, settings);
            (errors, warnings, scripts)
        }
        Err(unreadable @ Error::Unreadable { .. }) => return Err(unreadable.into()),
        Err(mistakes) => (vec![mistakes], Vec::new(), Scripts::default()),
    };

    let name = path.display().to_string();
    let found =
        warnings.iter().flat_map(Warning::problems).chain(errors.iter().flat_map(Error::problems));
    let found = Vec::from_iter(found);
    if options.json {
        json::line(
            out,
            &json!({ "file": name, "ok": errors.is_empty(), "diagnostics": listing::as_json(&found) }),
        )?;
    } else if let Some(format) = options.format {
        listing::write(format, &name, &found, out)?;
    } else {
        warnings.iter().for_each(|warning| output::note_all(&problems::warning(warning)));
        writeln!(
            out,
            "{}: {}",
            Printable(&name),
            if errors.is_empty() { "ok" } else { "has errors" }
        )?;
    }
    out.flush()?;
    match Error::if_any(errors).map_err(Failure::from) {
        Err(failure) if options.json || options.format.is_some() => {
            Err(Failure::reported(failure.status()))
        }
        Ok(()) if options.deny_warnings && !warnings.is_empty() => Err(denied_warnings(&name)),
        Ok(()) => failure::for_each(scripts.linked(), |script| {
            let program = script.program();
            let size = Size::of(program.module(), |_| script.limit);
            require_free(&script.file, &size, program.profile(), options, out)
        }),
        failed => failed,
    }
}
