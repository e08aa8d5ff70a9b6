//! The `lslvm` command. Internal to lslvm: nothing here is a stable interface.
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
mod picture;
mod scene;
mod source_file;
mod stored_file;
mod upload_options;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use failure::Failure;
use options::{Cli, Command};

pub fn main() -> ExitCode {
    execute(std::env::args_os(), &mut BufWriter::new(io::stdout()))
}

/// Carries out a command line, whose first word is the command's own name.
pub fn execute(words: impl IntoIterator<Item = OsString>, out: &mut dyn Write) -> ExitCode {
    let cli = Cli::parse_from(words);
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
