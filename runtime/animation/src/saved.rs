//! A library and a crowd as plain data. It holds every clip, and so needs no other file.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::loading::SavedLibrary;
use crate::playback::SavedCrowd;
use crate::{AnimFile, BuiltIn, Clip, Crowd, Error, Library, Place};

#[derive(Serialize, Deserialize)]
pub struct Saved {
    clips: Vec<SavedClip>,
    library: SavedLibrary,
    crowd: SavedCrowd,
}

#[derive(Serialize, Deserialize)]
enum SavedClip {
    BuiltIn(String),
    Anim(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// Numbers clips, so that those who share one still do afterwards.
#[derive(Default)]
pub(crate) struct Clips {
    all: Vec<Arc<Clip>>,
    numbers: HashMap<*const Clip, usize>,
}

impl Saved {
    pub fn new(library: &Library, crowd: &Crowd, now: f64) -> Self {
        let mut clips = Clips::default();
        let (library, crowd) = (library.save(&mut clips), crowd.save(&mut clips, now));
        let saved = |clip| match BuiltIn::with_clip(clip) {
            Some(built_in) => SavedClip::BuiltIn(built_in.name.into()),
            None => SavedClip::Anim(clip.to_file().to_bytes()),
        };
        Self { clips: clips.all.iter().map(saved).collect(), library, crowd }
    }

    pub fn restore(self, now: f64) -> Result<(Library, Crowd), Error> {
        let restored = |clip: &SavedClip| match clip {
            SavedClip::BuiltIn(name) => BuiltIn::named(name)
                .map(|it| it.clip().clone())
                .ok_or_else(|| Place::Whole.error("a built-in animation is unknown")),
            SavedClip::Anim(bytes) => Ok(Arc::new(Clip::new(&AnimFile::read(bytes)?))),
        };
        let clips = Clips {
            all: self.clips.iter().map(restored).collect::<Result<_, _>>()?,
            ..Clips::default()
        };
        Ok((self.library.restore(&clips)?, self.crowd.restore(&clips, now)?))
    }
}

impl Clips {
    pub fn number(&mut self, clip: &Arc<Clip>) -> usize {
        *self.numbers.entry(Arc::as_ptr(clip)).or_insert_with(|| {
            self.all.push(clip.clone());
            self.all.len() - 1
        })
    }

    pub fn get(&self, number: usize) -> Result<Arc<Clip>, Error> {
        self.all.get(number).cloned().ok_or_else(|| Place::Whole.error("a clip is missing"))
    }
}

pub(crate) fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Place::Whole.error(otherwise)) }
}
