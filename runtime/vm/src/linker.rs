//! Gives a module its host's functions and a back end, and finds a saved one again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use lslvm_compiler::Value;
use lslvm_compiler::ir::{Import, Verified};

use crate::stored::{self, Unloadable};
use crate::{Backend, Interpreter, Profile, Program, Reply};

/// One of a host's own functions. It must not panic, and its script cannot sleep in it.
pub type Native = Arc<dyn Fn(Vec<Value>) -> Reply + Send + Sync>;

type MakeBackend = fn(Arc<Program>) -> Result<Arc<dyn Backend>, String>;

pub struct Linker {
    make_backend: MakeBackend,
    natives: Vec<(Import, Native)>,
    cache: Mutex<ProgramCache>,
}

/// The programs that are still in use, so that a script which comes back needs no compiling.
#[derive(Default)]
struct ProgramCache {
    /// The programs that have an image, by its checksum.
    saved: HashMap<(u32, Profile), Weak<dyn Backend>>,
    /// The programs that had no image when they were last looked at. Most are never saved, and
    /// so never have one made.
    others: Vec<Weak<dyn Backend>>,
}

impl Linker {
    pub fn new(make_backend: MakeBackend) -> Self {
        Self { make_backend, natives: Vec::new(), cache: Mutex::default() }
    }

    pub fn define(&mut self, signature: Import, native: Native) {
        self.natives.push((signature, native));
    }

    pub fn link(
        &self,
        module: Arc<Verified>,
        profile: Profile,
    ) -> Result<Arc<dyn Backend>, Unloadable> {
        self.finish(Program::new(module, profile))
    }

    /// `image` is a [`Program::image`].
    pub fn load(&self, image: &[u8], profile: Profile) -> Result<Arc<dyn Backend>, Unloadable> {
        if let Some(backend) = self.cache().find(image, profile) {
            return Ok(backend);
        }
        let program = Program::new(stored::unpack(image)?, profile);
        program.image.get_or_init(|| image.into());
        self.finish(program)
    }

    /// Lets [`Linker::load`] find a program that has been given its back end elsewhere.
    pub fn remember(&self, backend: &Arc<dyn Backend>) {
        let others = &mut self.cache().others;
        if others.len() == others.capacity() {
            others.retain(|other| other.strong_count() > 0);
            others.reserve(others.len());
        }
        others.push(Arc::downgrade(backend));
    }

    fn finish(&self, mut program: Program) -> Result<Arc<dyn Backend>, Unloadable> {
        let natives = program.module().imports.iter().map(|import| self.native(import));
        program.natives = natives.collect::<Result<_, _>>()?;
        // Machine code keeps no variable that it has done with.
        let backend = match program.has_probes() {
            true => Arc::new(Interpreter::new(program.into())),
            false => (self.make_backend)(program.into()).map_err(Unloadable::Backend)?,
        };
        self.remember(&backend);
        Ok(backend)
    }

    fn native(&self, wanted: &Import) -> Result<Native, Unloadable> {
        let found = self.natives.iter().find(|(signature, _)| signature == wanted);
        found
            .map(|(_, native)| native.clone())
            .ok_or_else(|| Unloadable::Unlinked(wanted.to_string()))
    }

    fn cache(&self) -> MutexGuard<'_, ProgramCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The copy starts with an empty cache, since it may be given other native functions.
impl Clone for Linker {
    fn clone(&self) -> Self {
        Self { natives: self.natives.clone(), ..Self::new(self.make_backend) }
    }
}

impl ProgramCache {
    fn find(&mut self, image: &[u8], profile: Profile) -> Option<Arc<dyn Backend>> {
        let key = (crc32fast::hash(image), profile);
        let look_up = |cache: &Self| {
            cache.saved.get(&key)?.upgrade().filter(|backend| backend.program().image() == image)
        };
        look_up(self).or_else(|| {
            self.index_saved();
            look_up(self)
        })
    }

    fn index_saved(&mut self) {
        self.saved.retain(|_, backend| backend.strong_count() > 0);
        self.others.retain(|weak| {
            let Some(backend) = weak.upgrade() else { return false };
            let Some(image) = backend.program().image.get() else { return true };
            self.saved.insert((crc32fast::hash(image), backend.program().profile()), weak.clone());
            false
        });
    }
}
