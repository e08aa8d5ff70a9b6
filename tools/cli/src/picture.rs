//! A picture's file: `run --record` and `anim render`.

use std::path::{Path, PathBuf};

use lslvm_pictures::{FASTEST_GIF, Film, MAX_FIGURES, PictureFormat};
use lslvm_scene::files::extension;
use lslvm_scene::wording::grouped;
use lslvm_scene::{Contents, Error, Output, Problem, Project};

use crate::output;

pub struct Picture {
    file: Output,
    format: PictureFormat,
}

impl Picture {
    /// The extension chooses the format.
    pub fn new(
        project: &Project,
        path: &Path,
        inputs: &[PathBuf],
        rate: u16,
    ) -> Result<Self, Error> {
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
        Ok(Self { file: Output::new(project, path, Contents::Media, inputs)?, format })
    }

    pub fn write(&self, film: &Film) -> Result<(), Error> {
        if film.next_time().is_none() {
            let (most, end) = (grouped(MAX_FIGURES as u64), film.duration());
            let problem = Problem::warning(format_args!(
                "the picture ends at {end:.2}s: it holds {most} poses at most"
            ));
            output::report(problem.help(Some("a lower `--fps` makes it longer".into())));
        }
        self.file.write_made(self.format.encode(film))
    }
}
