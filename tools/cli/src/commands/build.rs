//! `lslvm build`.

use std::io::Write;

use lslvm_scene::wording::{Printable, grouped};
use lslvm_scene::{Contents, Output};
use lslvm_vm::stored::{Kind, write_script};

use super::compiling::compile;
use crate::failure::Failure;
use crate::options::{BuildOptions, Projects};

pub fn build(options: &BuildOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let BuildOptions { file, output, strip, dialect } = options;
    let path = output.clone().unwrap_or_else(|| file.with_extension("lslc"));
    let mut projects = Projects::on_disk(dialect);
    let project = dialect.or(&projects.around(file)?.world.dialect).project(&projects.files);
    let output = Output::new(
        &project,
        &path,
        Contents::Stored(&[Kind::Script]),
        std::slice::from_ref(file),
    )?;
    let module = compile(&project, &project.read_script(file)?)?;
    let bytes = write_script(&if *strip { module.stripped() } else { module });
    output.write(&bytes)?;
    let (path, size) = (path.display().to_string(), grouped(bytes.len() as u64));
    Ok(writeln!(out, "{}: {size} bytes", Printable(&path))?)
}
