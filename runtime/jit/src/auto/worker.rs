//! The one thread that compiles hot functions for the whole process. It exists only while it has
//! work, and nothing ever waits for it: not a script, nor dropping one, nor the process's exit.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::{panic, thread};

use lslvm_compiler::ir::FunctionId;

use super::Compiler;

struct Queue {
    /// A program that is dropped while it waits here is not compiled.
    requests: VecDeque<(Weak<Compiler>, FunctionId)>,
    is_being_served: bool,
}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { requests: VecDeque::new(), is_being_served: false });

/// With one core, a second thread would only share it with the interpreter.
static HAS_SPARE_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

/// Has the function compiled: in the background if that can be done, and otherwise at once.
#[cold]
pub(super) fn request(compiler: &Arc<Compiler>, function: FunctionId) {
    let was_being_served = {
        let mut queue = queue();
        queue.requests.push_back((Arc::downgrade(compiler), function));
        std::mem::replace(&mut queue.is_being_served, true)
    };
    let spawn = || thread::Builder::new().name("lslvm-compiler".into()).spawn(serve).is_ok();
    if !(was_being_served || *HAS_SPARE_CORE && spawn()) {
        serve();
    }
}

fn serve() {
    while let Some((compiler, function)) = next_request() {
        if let Some(compiler) = compiler.upgrade() {
            // A panic poisons only that program's generator, and others must still be served.
            _ = panic::catch_unwind(panic::AssertUnwindSafe(|| compiler.compile(function)));
        }
    }
}

fn next_request() -> Option<(Weak<Compiler>, FunctionId)> {
    let mut queue = queue();
    let request = queue.requests.pop_front();
    queue.is_being_served = request.is_some();
    request
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}
