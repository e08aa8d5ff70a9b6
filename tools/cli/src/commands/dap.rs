//! `lslvm dap`: opens what the debug adapter is told to launch, as `run` would.

use std::sync::Arc;

use anstream::adapter::strip_str;
use anstyle::Style;
use clap::Parser;
use lslvm_editor::adapter::{self, Hooks, Launch};
use lslvm_editor::debugger::Target;
use lslvm_scene::{BackendName, Error, Files, Scene};
use lslvm_world::Happening;

use crate::failure::Failure;
use crate::options::{DEFAULT_DURATION, Projects, WorldOptions};
use crate::output::text;

#[derive(Parser)]
#[command(name = "args", no_binary_name = true, disable_help_flag = true)]
struct LaunchOptions {
    #[arg(long, value_enum)]
    backend: Option<BackendName>,
    #[command(flatten)]
    world: WorldOptions,
}

pub fn dap() {
    adapter::serve(Hooks { open, show });
}

fn open(launch: &Launch, files: Arc<dyn Files>) -> Result<Target, String> {
    let options = LaunchOptions::try_parse_from(&launch.args).map_err(|error| error.to_string())?;
    let mut projects = Projects::new(files, &options.world.dialect);
    let defaults = projects.around(&launch.program).map_err(describe)?;
    let chosen = options.world.or(&defaults.world);
    let project = chosen.dialect.project(&projects.files);
    let mut scene = Scene::at(&project, &launch.program).map_err(describe)?;
    if let Some(name) = &launch.test {
        scene.keep_tests(|test| test.name == *name);
        if scene.tests().next().is_none() {
            return Err(format!("`{}` has no test called {name:?}", launch.program.display()));
        }
        scene.unwrap_only_test();
    }
    let settings = chosen.settings(defaults.backend_unless(options.backend));
    Ok(Target {
        project,
        scene,
        settings,
        duration: chosen.duration.unwrap_or(DEFAULT_DURATION),
        describe,
    })
}

fn describe(error: Error) -> String {
    strip_str(&Failure::from(error).describe()).to_string()
}

fn show(happening: &Happening) -> String {
    format!("{} {}", text::time(happening.time, Style::new()), text::happening(happening))
}
