//! `lslvm lsp`: tells the language server each file's options, as `check` would find them.

use lslvm_editor::language_server;

use crate::failure::Failure;
use crate::options::{LspOptions, Projects};

pub fn lsp(options: &LspOptions) -> Result<(), Failure> {
    let was_shut_down = language_server::serve(&|path, files| {
        let defaults = Projects::new(files.clone(), &options.dialect).around(path)?;
        let project = options.dialect.or(&defaults.world.dialect).project(files);
        Ok((project, options.limits.or(&defaults.world.limits).choice()))
    });
    // The protocol asks for this status of a server that is ended without warning.
    if was_shut_down { Ok(()) } else { Err(Failure::reported(1)) }
}
