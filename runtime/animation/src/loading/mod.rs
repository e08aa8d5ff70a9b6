//! The clips that are in memory, and loading more in the background.
//!
//! A call only queues. Workers open, parse, reduce and compress, and send back a finished clip.
//! It becomes usable when the owner calls [`Library::publish`], which never waits.

mod pool;
mod saved;
mod source;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

pub use pool::Pool;
pub(crate) use saved::SavedLibrary;
pub use source::{Format, Recipe, Source, decode};

use serde::{Deserialize, Serialize};

use crate::{Clip, Error, Place};

/// Progress stays below 1 until a clip is usable.
const ALMOST: f32 = 0.999;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClipId(usize);

#[derive(Default)]
pub struct Library {
    /// `None` stands for the pool that the whole process shares.
    pool: Option<Pool>,
    entries: Vec<Entry>,
    by_source: HashMap<String, Vec<ClipId>>,
    /// The packages that are loaded or loading, each with its clips.
    packages: BTreeMap<String, Vec<ClipId>>,
    /// In the order in which they were asked for, which is the order of publishing.
    requests: VecDeque<Request>,
}

struct Entry {
    name: String,
    source: Source,
    recipe: Recipe,
    /// How many loaded packages have it.
    users: usize,
    status: Status,
}

#[derive(Clone)]
pub enum Status {
    Unloaded,
    Loading,
    Ready(Arc<Clip>),
    Failed(Error),
}

/// The end of one request.
#[derive(Debug, PartialEq)]
pub enum Notice {
    Loaded(ClipId),
    Failed(ClipId, Error),
    Cancelled(ClipId),
}

type Outcome = Result<Arc<Clip>, Error>;

struct Request {
    clip: ClipId,
    shared: Arc<Shared>,
    outcomes: Receiver<Outcome>,
    /// What [`Library::wait`] has received.
    arrived: Option<Outcome>,
}

#[derive(Default)]
struct Shared {
    /// The bits of a share from 0 to 1. Those of positive floats are in the floats' own order.
    progress: AtomicU32,
    cancelled: AtomicBool,
}

impl Library {
    pub fn with_pool(pool: Pool) -> Self {
        Self { pool: Some(pool), ..Self::default() }
    }

    /// Names a clip without loading it. One source with one recipe is one clip.
    pub fn register(&mut self, name: &str, source: Source, recipe: Recipe) -> ClipId {
        let alike = self.by_source.entry(source.name.clone()).or_default();
        alike.iter().copied().find(|id| self.entries[id.0].recipe == recipe).unwrap_or_else(|| {
            self.entries.push(Entry {
                name: name.into(),
                source,
                recipe,
                users: 0,
                status: Status::Unloaded,
            });
            *alike.push_mut(ClipId(self.entries.len() - 1))
        })
    }

    /// Queues those of a package's clips that no other has loaded. Does nothing if it is loaded.
    pub fn load(&mut self, package: &str, clips: &[ClipId]) {
        if self.packages.contains_key(package) {
            return;
        }
        for &id in clips {
            self.entries[id.0].users += 1;
            if self.entries[id.0].users == 1 {
                self.request(id);
            }
        }
        self.packages.insert(package.into(), clips.into());
    }

    /// Lets go of the clips that no other package has. One that is playing lives until it ends.
    pub fn unload(&mut self, package: &str) {
        for id in self.packages.remove(package).unwrap_or_default() {
            let entry = &mut self.entries[id.0];
            entry.users -= 1;
            if entry.users > 0 {
                continue;
            }
            if let Status::Ready(clip) = std::mem::replace(&mut entry.status, Status::Unloaded) {
                self.pool().queue(move || drop(clip));
            }
            let requests = self.requests.iter().filter(|request| request.clip == id);
            requests.for_each(|request| request.shared.cancelled.store(true, Ordering::Relaxed));
        }
    }

    /// Makes up to `most` finished clips usable. Each request gives exactly one notice.
    pub fn publish(&mut self, most: usize) -> Vec<Notice> {
        std::iter::from_fn(|| self.publish_next()).take(most).collect()
    }

    /// Waits, no longer than this, until there is something to publish.
    pub fn wait(&mut self, longest: Duration) {
        if let Some(request) = self.requests.front_mut().filter(|request| request.arrived.is_none())
        {
            request.arrived = request.outcomes.recv_timeout(longest).ok();
        }
    }

    /// How many requests have yet to be published.
    pub fn pending(&self) -> usize {
        self.requests.len()
    }

    /// The share of a package that is done. It never falls, and is 1 once all of it is published.
    pub fn progress(&self, package: &str) -> f32 {
        let clips = self.packages.get(package).map_or(&[][..], Vec::as_slice);
        let live = self.requests.iter().filter(|it| !it.shared.cancelled.load(Ordering::Relaxed));
        let shares: BTreeMap<_, _> =
            live.map(|it| (it.clip, it.shared.progress.load(Ordering::Relaxed))).collect();
        let done: f32 =
            clips.iter().map(|id| shares.get(id).map_or(1.0, |&bits| f32::from_bits(bits))).sum();
        let most = if clips.iter().any(|id| shares.contains_key(id)) { ALMOST } else { 1.0 };
        if clips.is_empty() { 1.0 } else { (done / clips.len() as f32).min(most) }
    }

    pub fn status(&self, clip: ClipId) -> &Status {
        &self.entries[clip.0].status
    }

    pub fn source(&self, clip: ClipId) -> &Source {
        &self.entries[clip.0].source
    }

    /// The name and the bytes of each clip in memory: largest first, and then by name.
    pub fn listing(&self) -> Vec<(&str, usize)> {
        let resident = self.entries.iter().filter_map(|entry| match &entry.status {
            Status::Ready(clip) => Some((entry.name.as_str(), clip.bytes())),
            _ => None,
        });
        let mut listing: Vec<_> = resident.collect();
        listing.sort_by_key(|&(name, bytes)| (std::cmp::Reverse(bytes), name));
        listing
    }

    fn pool(&self) -> &Pool {
        self.pool.as_ref().unwrap_or_else(|| Pool::shared())
    }

    fn request(&mut self, clip: ClipId) {
        let Entry { source, recipe, status, .. } = &mut self.entries[clip.0];
        *status = Status::Loading;
        let (source, recipe, shared) = (source.clone(), *recipe, Arc::<Shared>::default());
        let (sender, outcomes) = mpsc::channel();
        self.requests.push_back(Request { clip, shared: shared.clone(), outcomes, arrived: None });
        self.pool().queue(move || {
            if !shared.cancelled.load(Ordering::Relaxed) {
                let report = |share: f32| {
                    _ = shared.progress.fetch_max(share.min(ALMOST).to_bits(), Ordering::Relaxed)
                };
                // Nobody may be waiting any more.
                _ = sender
                    .send(decode(&source, &recipe, &report).map(|file| Arc::new(Clip::new(&file))));
            }
        });
    }

    fn publish_next(&mut self) -> Option<Notice> {
        let request = self.requests.front_mut()?;
        let clip = request.clip;
        if request.shared.cancelled.load(Ordering::Relaxed) {
            return self.requests.pop_front().map(|_| Notice::Cancelled(clip));
        }
        let outcome = match request.arrived.take().map_or_else(|| request.outcomes.try_recv(), Ok) {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => {
                Err(Place::Whole.error("the thread that was loading it has failed"))
            }
        };
        self.requests.pop_front();
        let (status, notice) = match outcome {
            Ok(loaded) => (Status::Ready(loaded), Notice::Loaded(clip)),
            Err(error) => (Status::Failed(error.clone()), Notice::Failed(clip, error)),
        };
        self.entries[clip.0].status = status;
        Some(notice)
    }
}
