//! `lslvm completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::failure::Failure;
use crate::options::Cli;

pub fn completions(shell: Shell, out: &mut dyn Write) -> Result<(), Failure> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lslvm", &mut script);
    Ok(out.write_all(&script)?)
}
