//! A fixed number of threads behind one queue.

use std::num::NonZero;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

type Job = Box<dyn FnOnce() + Send>;

const MOST_THREADS: usize = 4;

/// Its threads end when its last clone has gone, and their work is done.
#[derive(Clone)]
pub struct Pool(Sender<Job>);

impl Pool {
    pub fn new(threads: usize) -> Self {
        let (sender, jobs) = mpsc::channel::<Job>();
        for jobs in std::iter::repeat_n(Arc::new(Mutex::new(jobs)), threads) {
            let next = move || jobs.lock().ok()?.recv().ok();
            thread::spawn(move || std::iter::from_fn(next).for_each(|job| job()));
        }
        Self(sender)
    }

    /// The process's own, started on first use. It leaves a core for the world.
    pub(super) fn shared() -> &'static Self {
        static SHARED: LazyLock<Pool> = LazyLock::new(|| {
            Pool::new(
                (thread::available_parallelism().map_or(1, NonZero::get) - 1)
                    .clamp(1, MOST_THREADS),
            )
        });
        &SHARED
    }

    pub(super) fn queue(&self, job: impl FnOnce() + Send + 'static) {
        self.0.send(Box::new(job)).expect("the threads run for as long as there is a sender");
    }
}
