//! The `lslvm` command.
#![forbid(unsafe_code)]

mod clip_loading;
mod commands;
mod engine;
mod failure;
mod includes;
mod objects;
mod options;
mod output;
mod page;
mod paths;
mod pictures;
mod scene;
mod source_file;
mod stored_file;
mod upload_options;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use failure::Failure;
use options::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let out = &mut BufWriter::new(io::stdout());
    let outcome = match &cli.command {
        Command::Run(options) => commands::run(options, out),
        Command::Test(options) => commands::test(options, out),
        Command::Check(options) => commands::check(options, out),
        Command::Memory(options) => commands::memory(options, out),
        Command::Bench(options) => commands::bench(options, out),
        Command::Anim(command) => commands::anim(command, out),
        Command::Build(options) => commands::build(options, out),
        Command::Dump(options) => commands::dump(options, out),
        &Command::Completions { shell } => commands::completions(shell, out),
    };
    match outcome.and(out.flush().map_err(Failure::from)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::from(failure.status())
        }
    }
}
