//! A picture's file: `run --record` and `anim render`.

use std::path::{Path, PathBuf};

use lslvm_pictures::{
    FASTEST_GIF, Film, Framing, MAX_FIGURES, MAX_PRIM_BYTES, MAX_PRIM_SIGHTINGS, PictureFormat,
};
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

    pub fn write(&self, film: &Film, framing: &Framing) -> Result<(), Error> {
        if film.frame_count() == 0 && film.first_second > 0.0 {
            let problem = Problem::new(format_args!(
                "there is nothing to draw from {}s on: all was over by then",
                film.first_second
            ));
            let help = "give an earlier `--from`, or a longer `--for`";
            return Err(Error::Mistake(problem.help(Some(help.into()))));
        }
        if film.next_time().is_none() {
            let [poses, prims] = [MAX_FIGURES, MAX_PRIM_SIGHTINGS].map(|most| grouped(most as u64));
            let (end, megabytes) = (film.first_second + film.duration(), MAX_PRIM_BYTES >> 20);
            let problem = Problem::warning(format_args!(
                "the picture ends at {end:.2}s: its frames hold {poses} poses at most, \
                 {prims} prims, and {megabytes} MB of changes to prims"
            ));
            let help = "a lower `--fps` makes it longer, and `--from` begins it later";
            output::report(problem.help(Some(help.into())));
        }
        self.file.write_made(self.format.encode(film, framing))
    }
}
