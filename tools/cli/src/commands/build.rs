//! `lslvm build`.

use std::io::Write;

use lslvm_vm::stored::{self, Kind};

use crate::failure::Failure;
use crate::options::BuildOptions;
use crate::output::grouped;
use crate::output::text::Printable;
use crate::source_file::SourceFile;
use crate::stored_file;

pub fn build(options: &BuildOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let BuildOptions { file, output, strip, dialect } = options;
    let path = output.clone().unwrap_or_else(|| file.with_extension("lslc"));
    stored_file::check_destination(&path, &[Kind::Script])?;
    let (module, _) = SourceFile::read_script(file)?.compile_and_report(dialect)?;
    let bytes = stored::write_script(&if *strip { module.stripped() } else { module });
    stored_file::write(&path, &bytes)?;
    Ok(writeln!(
        out,
        "{}: {} bytes",
        Printable(&path.display().to_string()),
        grouped(bytes.len() as u64)
    )?)
}
