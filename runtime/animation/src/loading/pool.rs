//! The threads that load clips.

use std::num::NonZero;
use std::sync::{Arc, LazyLock};
use std::thread;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

const MOST_THREADS: usize = 4;

/// Its threads end when its last clone has gone, and their work is done.
///
/// It is not rayon's global pool, because a load may block on a file and the host may use that pool.
#[derive(Clone)]
pub struct Pool(Arc<ThreadPool>);

impl Pool {
    pub fn new(threads: usize) -> Self {
        // Without a handler, rayon aborts the process. A load that panics is reported as failed.
        let pool = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
        Self(Arc::new(pool.expect("the system starts a few threads")))
    }

    /// The pool that the whole process shares, started on first use. It leaves a core for the world.
    pub(super) fn shared() -> &'static Self {
        static SHARED: LazyLock<Pool> = LazyLock::new(|| {
            let cores = thread::available_parallelism().map_or(1, NonZero::get);
            Pool::new((cores - 1).clamp(1, MOST_THREADS))
        });
        &SHARED
    }

    pub(super) fn queue(&self, job: impl FnOnce() + Send + 'static) {
        self.0.spawn_fifo(job);
    }
}
