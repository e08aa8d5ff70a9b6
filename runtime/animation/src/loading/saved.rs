//! Saving a library, and taking clips over from another.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ClipId, Entry, Format, Library, Outcome, Recipe, Source, Status, decode};
use crate::saved::{Clips, require};
use crate::{Clip, Error, Place};

/// The package that keeps adopted clips loaded. No object has its name.
const ADOPTED: &str = "";

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedLibrary {
    entries: Vec<SavedEntry>,
    packages: BTreeMap<String, Vec<ClipId>>,
}

#[derive(Serialize, Deserialize)]
struct SavedEntry {
    name: String,
    source: String,
    /// Its number, or why it cannot be loaded.
    clip: Result<usize, String>,
}

impl Library {
    pub fn contains(&self, clip: ClipId) -> bool {
        clip.0 < self.entries.len()
    }

    /// Loads one of another library's clips for good, unless one like it is here already.
    pub fn adopt(&mut self, from: &Library, clip: ClipId) -> ClipId {
        let original = &from.entries[clip.0];
        let outcome = original.outcome();
        let is_alike = |entry: &Entry| match (&entry.status, &outcome) {
            (Status::Ready(own), Ok(clip)) => own == clip,
            (Status::Failed(_), Err(_)) => entry.source.name == original.source.name,
            _ => false,
        };
        let id = ClipId(self.entries.iter().position(is_alike).unwrap_or_else(|| {
            self.entries.push(Entry::settled(&original.name, &original.source.name, outcome));
            self.entries.len() - 1
        }));
        let adopted = self.packages.entry(ADOPTED.into()).or_default();
        if !adopted.contains(&id) {
            adopted.push(id);
            self.entries[id.0].users += 1;
        }
        id
    }

    /// The library's own copy of a clip, if it has one.
    pub fn own_copy<'a>(&'a self, clip: &'a Arc<Clip>) -> &'a Arc<Clip> {
        let copy = self.entries.iter().find_map(|entry| match &entry.status {
            Status::Ready(own) if own == clip => Some(own),
            _ => None,
        });
        copy.unwrap_or(clip)
    }

    pub(crate) fn save(&self, clips: &mut Clips) -> SavedLibrary {
        let saved = |entry: &Entry| SavedEntry {
            name: entry.name.clone(),
            source: entry.source.name.clone(),
            clip: entry
                .outcome()
                .map(|clip| clips.number(&clip))
                .map_err(|error| error.to_string()),
        };
        SavedLibrary {
            entries: self.entries.iter().map(saved).collect(),
            packages: self.packages.clone(),
        }
    }
}

impl SavedLibrary {
    pub fn restore(self, clips: &Clips) -> Result<Library, Error> {
        let mut library = Library::default();
        for SavedEntry { name, source, clip } in self.entries {
            let outcome = match clip {
                Ok(number) => Ok(clips.get(number)?),
                Err(cause) => Err(Place::Whole.error(cause)),
            };
            library.entries.push(Entry::settled(&name, &source, outcome));
        }
        for &clip in self.packages.values().flatten() {
            require(library.contains(clip), "a package's clip is missing")?;
            library.entries[clip.0].users += 1;
        }
        library
            .entries
            .iter_mut()
            .filter(|it| it.users == 0)
            .for_each(|it| it.status = Status::Unloaded);
        Ok(Library { packages: self.packages, ..library })
    }
}

impl Entry {
    /// An entry for a clip that has already loaded or failed. Loading it again repeats that outcome.
    fn settled(name: &str, source: &str, outcome: Outcome) -> Self {
        let status = outcome.clone().map_or_else(Status::Failed, Status::Ready);
        let source = Source::new(source, Format::Anim, move || {
            let bytes = outcome
                .as_ref()
                .map_err(|error| io::Error::other(error.clone()))?
                .to_file()
                .to_bytes();
            let length = bytes.len() as u64;
            Ok((Box::new(io::Cursor::new(bytes)) as Box<dyn Read>, length))
        });
        Self { name: name.into(), source, recipe: Recipe::default(), users: 0, status }
    }

    /// What is not in memory is loaded on this thread.
    fn outcome(&self) -> Outcome {
        match &self.status {
            Status::Ready(clip) => Ok(clip.clone()),
            Status::Failed(error) => Err(error.clone()),
            Status::Unloaded | Status::Loading => {
                Ok(Arc::new(Clip::new(&decode(&self.source, &self.recipe, &|_| {})?)))
            }
        }
    }
}
