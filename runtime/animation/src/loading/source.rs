//! From bytes, wherever they are, to a clip. Nothing here knows of threads.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{
    AnimFile, Bvh, Choices, Error, Place, Progress, Reading, Reducer, SourceMotion, Upload,
};

const MAX_FILE_BYTES: u64 = 128 << 20;
const CHUNK_BYTES: u64 = 64 << 10;

type Opener = dyn Fn() -> io::Result<(Box<dyn Read>, u64)> + Send + Sync;

/// Bytes that can be read later, on another thread.
#[derive(Clone)]
pub struct Source {
    /// Two sources of one name are taken to be the same.
    pub name: String,
    pub format: Format,
    open: Arc<Opener>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bvh,
    Anim,
}

/// How a file becomes a clip. An `.anim` has been uploaded already, so `reading` is not for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipe {
    pub reading: Reading,
    /// Frames a second to resample to.
    pub rate: Option<f32>,
    /// Without one, a BVH file gets the viewer's, and an `.anim` keeps its keys.
    pub reducer: Option<Reducer>,
    pub choices: Choices,
}

impl Recipe {
    /// Whether it chooses this file's keys anew. A file of no length plays one key for each joint.
    pub fn reduces(&self, file: &AnimFile) -> bool {
        (self.reducer.is_some() || self.rate.is_some()) && file.timing.duration > 0.0
    }

    pub fn reducer_for(&self, motion: &SourceMotion) -> Reducer {
        let usual = if motion.original.is_some() { Reducer::None } else { Reducer::Viewer };
        self.reducer.unwrap_or(usual)
    }
}

impl Format {
    /// A `.anim` starts with its version, and no text does.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        if matches!(bytes, [0 | 1, 0, ..]) { Format::Anim } else { Format::Bvh }
    }

    /// By the extension, in any case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            // QAvimator's own file is BVH, with its key frames listed after the motion.
            "bvh" | "avm" => Some(Format::Bvh),
            "anim" => Some(Format::Anim),
            _ => None,
        }
    }
}

impl Source {
    /// `open` gives a reader, and about how many bytes it has.
    pub fn new(
        name: &str,
        format: Format,
        open: impl Fn() -> io::Result<(Box<dyn Read>, u64)> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), format, open: Arc::new(open) }
    }

    pub fn in_memory(name: &str, format: Format, bytes: Arc<[u8]>) -> Self {
        Self::new(name, format, move || {
            Ok((Box::new(io::Cursor::new(bytes.clone())), bytes.len() as u64))
        })
    }

    pub fn file(path: PathBuf, format: Format) -> Self {
        Self::new(&path.display().to_string(), format, move || {
            let file = File::open(&path)?;
            let length = file.metadata()?.len();
            Ok((Box::new(file), length))
        })
    }

    pub fn read(&self, progress: Progress<'_>) -> Result<Vec<u8>, Error> {
        let failed = |cause: io::Error| Place::Whole.error(cause);
        let ((mut reader, length), mut bytes) = ((self.open)().map_err(failed)?, Vec::new());
        while length.max(bytes.len() as u64) <= MAX_FILE_BYTES {
            if reader.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes).map_err(failed)? == 0 {
                return Ok(bytes);
            }
            progress((bytes.len() as f32 / length as f32).min(1.0));
        }
        Err(Place::Whole.error(format_args!("it is longer than {MAX_FILE_BYTES} bytes")))
    }
}

/// A file's progress is in three equal parts: its bytes read, rows parsed and joints reduced.
pub fn decode(source: &Source, recipe: &Recipe, progress: Progress<'_>) -> Result<AnimFile, Error> {
    let part = |number: f32| move |share: f32| progress((number + share) / 3.0);
    let bytes = source.read(&part(0.0))?;
    let motion = match source.format {
        Format::Bvh => SourceMotion::new(&Bvh::read(&bytes, &part(1.0))?, recipe.reading)?,
        Format::Anim => {
            let mut file = AnimFile::read(&bytes)?;
            if !recipe.reduces(&file) {
                recipe.choices.apply(&mut file);
                progress(1.0);
                return Ok(file);
            }
            SourceMotion::of_anim(file)
        }
    };
    let motion = recipe.rate.map(|rate| motion.resampled(rate)).unwrap_or(motion);
    Ok(Upload::new(&motion, recipe.reducer_for(&motion), recipe.choices, &part(2.0))?.file)
}
