//! A picture's file: `run --record` and `anim render`.

use std::fs;
use std::path::{Path, PathBuf};

use lslvm_pictures::{FASTEST_GIF, Film, MAX_FIGURES, PictureFormat};
use lslvm_scene::files::{Disk, extension, require_folder_of};
use lslvm_scene::wording::grouped;
use lslvm_scene::{Error, Problem};

use crate::output;

pub struct Picture {
    path: PathBuf,
    format: PictureFormat,
}

impl Picture {
    /// The extension chooses the format.
    pub fn new(path: &Path, rate: u16) -> Result<Self, Error> {
        let refuse = |text: String| Err(Error::Mistake(Problem::new(text)));
        let format = match extension(path).as_str() {
            "gif" if rate > FASTEST_GIF => {
                return refuse(format!("a GIF shows {FASTEST_GIF} frames a second at most"));
            }
            "gif" => PictureFormat::Gif,
            "png" => PictureFormat::ContactSheet,
            "glb" => PictureFormat::Glb,
            _ => return refuse(format!("`{}` is none of .gif, .png and .glb", path.display())),
        };
        require_folder_of(&Disk, path)?;
        Ok(Self { path: path.into(), format })
    }

    pub fn write(&self, film: &Film) -> Result<(), Error> {
        if film.next_time().is_none() {
            let (most, end) = (grouped(MAX_FIGURES as u64), film.duration());
            let problem = Problem::warning(format_args!(
                "the picture ends at {end:.2}s: it holds {most} poses at most"
            ));
            output::report(problem.help(Some("a lower `--fps` makes it longer".into())));
        }
        let written = self.format.encode(film).and_then(|bytes| fs::write(&self.path, bytes));
        written.map_err(|cause| Error::unwritable(&self.path, cause))
    }
}
