//! A scene: played by the command's own code, among the objects that `run` has copied to `scratch/stage`.
#![no_main]
#![allow(dead_code, unused_imports, reason = "only `run` is called")]

#[path = "../../../src/bin/lslvm/clip_loading.rs"]
mod clip_loading;
#[path = "../../../src/bin/lslvm/commands/mod.rs"]
mod commands;
#[path = "../../../src/bin/lslvm/engine.rs"]
mod engine;
#[path = "../../../src/bin/lslvm/failure.rs"]
mod failure;
#[path = "../../../src/bin/lslvm/includes.rs"]
mod includes;
#[path = "../../../src/bin/lslvm/objects/mod.rs"]
mod objects;
#[path = "../../../src/bin/lslvm/options.rs"]
mod options;
#[path = "../../../src/bin/lslvm/output/mod.rs"]
mod output;
#[path = "../../../src/bin/lslvm/page/mod.rs"]
mod page;
#[path = "../../../src/bin/lslvm/paths.rs"]
mod paths;
#[path = "../../../src/bin/lslvm/pictures/mod.rs"]
mod pictures;
#[path = "../../../src/bin/lslvm/scene/mod.rs"]
mod scene;
#[path = "../../../src/bin/lslvm/source_file.rs"]
mod source_file;
#[path = "../../../src/bin/lslvm/stored_file.rs"]
mod stored_file;
#[path = "../../../src/bin/lslvm/upload_options.rs"]
mod upload_options;

use std::{fs, io};

use clap::Parser;
use options::{Cli, Command};

const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scratch/stage/fuzzed.scene");

libfuzzer_sys::fuzz_target!(|text: &str| fuzz(text));

fn fuzz(text: &str) {
    let reaches_out =
        |line: &str| line.contains("object") && line.replace("./", ".").contains(['/', '\\']);
    // It must write no file, and read none off the stage.
    if text.to_lowercase().contains("save")
        || text.contains("..")
        || text.contains('\0')
        || text.lines().any(reaches_out)
    {
        return;
    }
    fs::write(SCENE, text).unwrap();
    let cli = Cli::parse_from(["lslvm", "run", SCENE, "--for", "2s", "--backend", "interp"]);
    let Command::Run(options) = cli.command else { unreachable!() };
    _ = commands::run(&options, &mut io::sink());
}
