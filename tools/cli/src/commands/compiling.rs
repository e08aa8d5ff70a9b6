//! What the commands that work on one script share.

use lslvm_compiler::ir::Verified;
use lslvm_scene::{Compilation, Project, SourceFile};

use crate::failure::Failure;
use crate::output::{self, problems};

/// Compiles a script, with any diagnostics shown on standard error.
pub fn compile(project: &Project, file: &SourceFile) -> Result<Verified, Failure> {
    reported(project.compile(file, project.dialect.compiler_options()))
}

/// Shows the diagnostics on standard error, and fails if one is an error.
pub fn reported<T>(Compilation { output, diagnostics }: Compilation<T>) -> Result<T, Failure> {
    output::note_all(&problems::diagnostics(&diagnostics));
    output.ok_or(Failure::SCRIPT)
}
