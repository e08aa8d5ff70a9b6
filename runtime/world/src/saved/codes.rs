//! Compiled scripts in a file. Many regions, files and limits may use one program, whose image is
//! stored once.
//!
//! Images have numbers of their own, from 0, in the order in which they stand in the file.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use lslvm_vm::stored::Unloadable;
use lslvm_vm::{Backend, Linker, Profile};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use crate::model::assets::{Codes, ScriptCode};
use crate::model::sharing::{BAD_REFERENCE, Stored};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCode<'a> {
    file: &'a str,
    profile: Profile,
    limit: u32,
    #[serde(borrow)]
    image: Stored<&'a Bytes>,
}

/// Writes the code of one file's regions, in their order.
#[derive(Default)]
pub(super) struct CodeWriter<'a> {
    /// They go by their bytes, since equal images become one program on loading.
    numbers: FxHashMap<&'a [u8], usize>,
}

impl<'a> CodeWriter<'a> {
    pub fn write(&mut self, codes: &'a Codes) -> Vec<SavedCode<'a>> {
        let saved = codes.all().iter().map(|code| {
            let (program, next) = (code.backend.program(), self.numbers.len());
            let image = match *self.numbers.entry(program.image()).or_insert(next) {
                number if number == next => Stored::InPlace(Bytes::new(program.image())),
                number => Stored::Reference(number),
            };
            SavedCode {
                file: &code.file,
                profile: program.profile(),
                limit: code.memory_limit,
                image,
            }
        });
        saved.collect()
    }
}

/// Links the code of one file's regions, in their order.
pub(super) struct CodeReader<'a> {
    linker: &'a Linker,
    images: Vec<&'a [u8]>,
    /// By the image's number. A reference takes few bytes, so it must not cost a program's time or
    /// memory.
    linked: HashMap<(usize, Profile), Arc<dyn Backend>>,
}

impl<'a> CodeReader<'a> {
    pub fn new(linker: &'a Linker) -> Self {
        Self { linker, images: Vec::new(), linked: HashMap::new() }
    }

    pub fn read(&mut self, saved: Vec<SavedCode<'a>>) -> Result<Codes, Unloadable> {
        let mut codes = Codes::default();
        for SavedCode { file, profile, limit, image } in saved {
            let code = ScriptCode::new(self.link(image, profile)?, limit, file)
                .map_err(Unloadable::damaged)?;
            codes.push(&code);
        }
        Ok(codes)
    }

    fn link(
        &mut self,
        image: Stored<&'a Bytes>,
        profile: Profile,
    ) -> Result<Arc<dyn Backend>, Unloadable> {
        let number = match image {
            Stored::InPlace(image) => {
                self.images.push(image);
                self.images.len() - 1
            }
            Stored::Reference(number) => number,
        };
        let image = self.images.get(number).ok_or_else(|| Unloadable::damaged(BAD_REFERENCE))?;
        Ok(match self.linked.entry((number, profile)) {
            Entry::Occupied(linked) => linked.get().clone(),
            Entry::Vacant(place) => place.insert(self.linker.load(image, profile)?).clone(),
        })
    }
}
