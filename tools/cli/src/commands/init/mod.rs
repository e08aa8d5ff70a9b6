//! `lslvm init`: writes a project's `lslvm.toml`, and a first scene that passes.

mod first_scene;
mod include_folders;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use lslvm_scene::files::{Disk, files_under, is_script};
use lslvm_scene::wording::Printable;
use lslvm_scene::{Dialect, Error, Files, PROJECT_TOML, Problem, Project};

use crate::failure::Failure;
use crate::options::InitOptions;
use crate::output;

const FIRST_SCENE: &str = "first.scene";

pub fn init(InitOptions { folder }: &InitOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let scripts =
        files_under(&Disk, std::slice::from_ref(folder), "`.lsl`", |path| is_script(&Disk, path))?;
    if !folder.is_dir() {
        return Err(Failure::unusable(Problem::new(format_args!(
            "`{}` is no folder",
            folder.display()
        ))));
    }
    let [settings_path, scene_path] = [PROJECT_TOML, FIRST_SCENE].map(|name| folder.join(name));
    for path in [&settings_path, &scene_path] {
        if path.symlink_metadata().is_ok() {
            let problem = Problem::new(format_args!("`{}` is there already", path.display()));
            return Err(Failure::unusable(problem.note("nothing has been written")));
        }
    }
    let write = |path, text: &str| {
        Disk.write(path, text.as_bytes()).map_err(|cause| Error::unwritable(path, cause))
    };

    let includes = include_folders::needed_by(&scripts, folder);
    // The scene is tried in the project, since that says what its objects may read.
    write(&settings_path, &settings(&includes))?;
    let include_folders = includes.iter().map(|include| folder.join(include)).collect();
    let project = Project::new(Arc::new(Disk), Dialect { include_folders, ..Dialect::default() });
    let first_scene::Draft { text, left_out } = first_scene::draft(&project, folder, &scripts);
    write(&scene_path, &text)?;

    left_out.into_iter().for_each(output::report);
    for path in [settings_path, scene_path] {
        writeln!(out, "wrote {}", Printable(&path.display().to_string()))?;
    }
    Ok(writeln!(out, "`lslvm test` in that folder plays it")?)
}

/// A path from the root, as it is written on every system.
fn relative(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    Some(Vec::from_iter(parts).join("/")).filter(|it| !it.is_empty()).unwrap_or(".".into())
}

fn settings(includes: &[String]) -> String {
    let includes =
        Vec::from_iter(includes.iter().map(|folder| serde_json::json!(folder).to_string()));
    format!(
        "# This file marks the project's root. Each key is an option of `lslvm`, and the command line wins.

include = [{}] # the folders in which `#include` looks
# define = [\"DEBUG\"]
# memory = \"mono\"
# min-free = 2048 # `lslvm check` fails a script that starts with less
# hide = [\"link_message\"] # what `lslvm run` leaves out
",
        includes.join(", ")
    )
}
