//! `lslvm run`.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use lslvm_vm::Program;
use lslvm_world::Happening;

use super::{Verdict, stage};
use crate::engine::Compile;
use crate::failure::Failure;
use crate::options::{DEFAULT_DURATION, RunOptions};
use crate::output::json::{self, Memory, RunLine};
use crate::output::{self, text};
use crate::script_file::ScriptFile;

pub fn run(
    RunOptions { path, world: options }: &RunOptions,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let file = ScriptFile::read(path)?;
    let profile = options.budget.profile(options.backend);
    let program = Program::new(file.compile_and_report()?, profile);
    let (mut region, script) =
        stage(&file, options.backend.load(program, Compile::OnFirstUse)?, options)?;

    let watched = io::stdout().is_terminal();
    let mut verdict = Verdict::default();
    let mut show = |happenings: &[Happening]| {
        for happening in happenings {
            verdict.observe(happening);
            if options.json {
                json::line(out, &RunLine::happening(&file, happening))?;
            } else {
                text::happening(out, &file, happening)?;
            }
        }
        if watched && !happenings.is_empty() { out.flush() } else { Ok(()) }
    };
    let deadline = options.duration.unwrap_or(DEFAULT_DURATION).into();
    let ended = region.run_until(deadline, |happenings| match show(happenings) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(error),
    });
    let ending = match ended {
        ControlFlow::Continue(ending) => ending,
        ControlFlow::Break(error) => return Err(error.into()),
    };

    let usage = region.instance(script).memory();
    if options.json {
        json::line(out, &RunLine::memory(&file, region.now(), Memory::new(profile, usage)))?;
    }
    out.flush()?;
    output::note(text::ending(ending, region.now()));
    if !options.json {
        output::note(text::memory(profile, usage));
    }
    verdict.conclude(options)
}
