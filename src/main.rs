//! The `lslvm` command.
#![forbid(unsafe_code)]

mod commands;
mod engine;
mod failure;
mod options;
mod output;
mod script_file;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use failure::Failure;
use options::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let out = &mut BufWriter::new(io::stdout().lock());
    let outcome = match &cli.command {
        Command::Run(options) => commands::run(options, out),
        Command::Check(options) => commands::check(options, out),
        Command::Bench(options) => commands::bench(options, out),
        Command::Dump(options) => commands::dump(options, out),
    };
    match outcome.and(out.flush().map_err(Failure::from)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::from(failure.status())
        }
    }
}
