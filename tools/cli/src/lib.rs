//! The `lslvm` command. Internal to lslvm: nothing here is a stable interface.
//!
//! `options` is the command line, and `commands` has a module for each command. All that reaches a
//! terminal goes through `output`, and `page` makes the HTML reports.
#![forbid(unsafe_code)]

mod commands;
mod failure;
mod options;
mod output;
mod page;
mod picture;
mod recording;
mod watch;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

pub use failure::Failure;
use options::{Cli, Command};
pub use output::Printer;

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    lslvm_scene::files::defer_interrupts_while_writing();
    let out = &mut BufWriter::new(io::stdout());
    let outcome = match &cli.command {
        Command::Init(options) => commands::init(options, out),
        Command::Run(options) => commands::run(options, out),
        Command::Test(options) => watch::while_watching(options.watch, out, |files, out| {
            commands::test(options, files, out)
        }),
        Command::Check(options) => watch::while_watching(options.watch, out, |files, out| {
            commands::check(options, files, out)
        }),
        Command::Memory(options) => commands::memory(options, out),
        Command::Profile(options) => commands::profile(options, out),
        Command::Bench(options) => commands::bench(options, out),
        Command::Anim(command) => commands::anim(command, out),
        Command::Build(options) => commands::build(options, out),
        Command::Dump(options) => commands::dump(options, out),
        Command::Lsp(options) => commands::lsp(options),
        Command::Dap(_) => {
            commands::dap();
            Ok(())
        }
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
