//! One module for each command, and what those that run scripts share.

mod bench;
mod check;
mod dump;
mod run;

use std::sync::Arc;

use lslvm_vm::Backend;
use lslvm_world::{Happening, HappeningKind, Region, ScriptId};

use crate::failure::Failure;
use crate::options::WorldOptions;
use crate::output;
use crate::script_file::ScriptFile;
pub use bench::bench;
pub use check::check;
pub use dump::dump;
pub use run::run;

/// A region with the script in it, not yet started.
fn stage(
    file: &ScriptFile,
    backend: Arc<dyn Backend>,
    options: &WorldOptions,
) -> Result<(Region, ScriptId), Failure> {
    let mut region = Region::new(options.seed);
    let limit = options.budget.limit(backend.program().profile());
    match region.add_script(backend, limit) {
        Ok(script) => Ok((region, script)),
        Err(cause) => Err(Failure::TooLarge { file: file.path.clone(), cause }),
    }
}

/// What a run has done that can fail it.
#[derive(Default)]
pub struct Verdict {
    faulted: bool,
    unsimulated: Vec<&'static str>,
}

impl Verdict {
    fn observe(&mut self, happening: &Happening) {
        match happening.kind {
            HappeningKind::Fault(_) => self.faulted = true,
            HappeningKind::Unsimulated(function) => self.unsimulated.push(function.name),
            _ => {}
        }
    }

    fn conclude(&self, options: &WorldOptions) -> Result<(), Failure> {
        if options.strict && !self.unsimulated.is_empty() {
            let called = self.unsimulated.join(", ");
            output::error(format_args!("--strict refuses unsimulated functions: {called}"), None);
            return Err(Failure::SCRIPT);
        }
        if self.faulted { Err(Failure::SCRIPT) } else { Ok(()) }
    }
}
