//! `lslvm build`.

use std::io::Write;

use lslvm_scene::files::{Disk, stored};
use lslvm_scene::wording::{Printable, grouped};
use lslvm_vm::stored::{Kind, write_script};

use super::compiling::compile;
use crate::failure::Failure;
use crate::options::BuildOptions;

pub fn build(options: &BuildOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let BuildOptions { file, output, strip, dialect } = options;
    let path = output.clone().unwrap_or_else(|| file.with_extension("lslc"));
    stored::check_destination(&Disk, &path, &[Kind::Script])?;
    let project = dialect.project();
    let module = compile(&project, &project.read_script(file)?)?;
    let bytes = write_script(&if *strip { module.stripped() } else { module });
    stored::write(&Disk, &path, &bytes)?;
    let (path, size) = (path.display().to_string(), grouped(bytes.len() as u64));
    Ok(writeln!(out, "{}: {size} bytes", Printable(&path))?)
}
