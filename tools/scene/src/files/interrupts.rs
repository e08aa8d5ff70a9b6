//! Holds Ctrl-C back while a temporary file exists, so that none is left behind.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

static SIGNALS: OnceLock<Mutex<Signals>> = OnceLock::new();

struct Signals {
    /// While this is true, a signal ends the process at once.
    are_fatal: Arc<AtomicBool>,
    /// The signal that has been held back, or 0.
    held: Arc<AtomicUsize>,
}

/// For a command to call at its start. A library must leave its host's signals alone.
pub fn defer_interrupts_while_writing() {
    SIGNALS.get_or_init(|| {
        let signals = Signals { are_fatal: Arc::new(true.into()), held: Arc::default() };
        for &signal in TERM_SIGNALS {
            // Without a handler the signal still ends the process, which is all that it must do.
            _ = flag::register_conditional_default(signal, signals.are_fatal.clone())
                .and_then(|_| flag::register_usize(signal, signals.held.clone(), signal as usize));
        }
        Mutex::new(signals)
    });
}

/// A signal that comes during `work` ends the process after it.
pub(super) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let Some(signals) = SIGNALS.get() else { return work() };
    let signals = signals.lock().unwrap_or_else(PoisonError::into_inner);
    signals.are_fatal.store(false, SeqCst);
    let result = work();
    signals.are_fatal.store(true, SeqCst);
    if let held @ 1.. = signals.held.load(SeqCst) {
        _ = low_level::emulate_default_handler(held as i32);
    }
    result
}
