//! Where `lslvm anim convert` writes.

use std::fs;
use std::path::{Path, PathBuf, is_separator};

use lslvm_animation::Format;
use lslvm_scene::files::{Disk, stem};
use lslvm_scene::{Contents, Error, Output, Problem};

use crate::commands::anim::project;
use crate::failure::Failure;

/// One for each file. All are checked before any is written.
pub fn outputs(files: &[PathBuf], named: &Path) -> Result<Vec<Output>, Failure> {
    let refuse = |cause| Failure::unusable(Problem::new(format!("`{}` {cause}", named.display())));
    let is_folder = named.is_dir() || named.to_string_lossy().ends_with(is_separator);
    let paths = match (is_folder, Format::of(named), files) {
        (false, Some(Format::Bvh), _) => {
            return Err(refuse("is named as a BVH file, and `convert` writes .anim"));
        }
        (false, _, [_]) => vec![Some(named.to_owned())],
        (false, Some(Format::Anim), _) => {
            return Err(refuse("is one file; for several, `-o` takes a folder"));
        }
        _ => {
            fs::create_dir_all(named).map_err(|cause| Error::unwritable(named, cause))?;
            let path = |file: &PathBuf| Some(named.join(format!("{}.anim", stem(&Disk, file))));
            files.iter().map(path).collect()
        }
    };
    let project = project();
    Output::require_distinct(&project, &Vec::from_iter(&paths))?;
    let place = |path: &PathBuf| Ok(Output::new(&project, path, Contents::Media, files)?);
    paths.iter().flatten().map(place).collect()
}
