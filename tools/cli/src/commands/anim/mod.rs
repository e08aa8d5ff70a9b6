//! `lslvm anim`.

mod convert;
mod info;
mod list;
mod options;
mod pose;

use std::io::Write;
use std::path::Path;
use std::slice;
use std::sync::Arc;

use lslvm_animation::{AnimFile, Bvh, Clip, Format, Pose, Recipe, Source};
use lslvm_pictures::{Figure, Film};
use lslvm_scene::files::{Disk, extension, stem};
use lslvm_scene::{Dialect, Error, Problem, Project, UploadOptions};
pub use options::AnimCommand;
use options::RenderOptions;

use crate::failure::{self, Failure};
use crate::output;
use crate::picture::Picture;

pub fn anim(command: &AnimCommand, out: &mut dyn Write) -> Result<(), Failure> {
    match command {
        AnimCommand::Info(options) => {
            failure::for_each(&options.files, |path| info::info(path, options.json, out))
        }
        AnimCommand::Pose(options) => pose::pose(options, out),
        AnimCommand::Convert(options) => convert::convert(options, out),
        AnimCommand::Render(options) => render(options),
        AnimCommand::List(options) => list::list(options, out),
    }
}

/// A file that the command line names.
struct Input(Source);

impl Input {
    fn open(path: &Path) -> Result<Self, Failure> {
        path.metadata().map_err(|cause| Error::unreadable(path, cause))?;
        // OpenSim keeps `.anim` clips as `.dat`. That says too little for a file to be found by it.
        let format = Format::of(path).or((extension(path) == "dat").then_some(Format::Anim));
        let format = format.ok_or_else(|| {
            Failure::unusable(Problem::new(format_args!(
                "`{}` is neither .bvh nor .anim",
                path.display()
            )))
        })?;
        Ok(Self(Source::file(path.into(), format)))
    }

    fn bytes(&self) -> Result<Vec<u8>, Failure> {
        self.checked(self.0.read(&|_| {}))
    }

    fn bvh(&self, bytes: &[u8]) -> Result<Bvh, Failure> {
        let bvh = self.checked(Bvh::read(bytes, &|_| {}))?;
        if let Some(doubt) = bvh.doubt {
            output::report(Problem::warning(format_args!("`{}`: {doubt}", self.0.name)));
        }
        Ok(bvh)
    }

    fn uploaded(&self, options: &UploadOptions) -> Result<AnimFile, Failure> {
        self.checked(lslvm_animation::decode(&self.0, &recipe(options)?, &|_| {}))
    }

    fn checked<T>(&self, result: Result<T, lslvm_animation::Error>) -> Result<T, Failure> {
        result.map_err(|cause| Error::BadClip { file: self.0.name.clone(), cause }.into())
    }
}

/// Clips need no dialect.
fn project() -> Project {
    Project::new(Arc::new(Disk), Dialect::default())
}

fn recipe(options: &UploadOptions) -> Result<Recipe, Failure> {
    options.recipe().map_err(|mistake| Failure::unusable(Problem::new(mistake)))
}

fn render(options: &RenderOptions) -> Result<(), Failure> {
    let rate = options.picture.fps;
    let picture = Picture::new(&project(), &options.output, slice::from_ref(&options.file), rate)?;
    let (mut film, start) = (Film::new(rate), options.picture.first_second());
    film.first_second = start;
    let clip = Clip::new(&Input::open(&options.file)?.uploaded(&options.upload)?);
    let length = options.duration.map_or(clip.timing.duration.into(), |time| time.as_secs_f64());
    // The last frame is the first that is not before the end, so that the final pose is shown.
    while let Some(seconds) = film.next_time().map(|offset| start + offset)
        && seconds < length + 0.999 / f64::from(rate)
    {
        let mut pose = Pose::default();
        let clock = if options.duration.is_some() { clip.timing.wrap(seconds) } else { seconds };
        clip.sample(clock as f32, &mut pose);
        let playing = vec![stem(&Disk, &options.file)];
        film.push([Figure { pose, playing, ..Figure::default() }]);
    }
    Ok(picture.write(&film, &options.picture.framing())?)
}
