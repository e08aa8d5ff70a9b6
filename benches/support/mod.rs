//! What the benchmarks that run in one process share.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lslvm_compiler::{Options, Source, compile_with};
use lslvm_vm::{Profile, Program};
use lslvm_world::{Region, WorldTime};

pub fn program(text: &str) -> Arc<Program> {
    let options = Options { extensions: true, ..Options::default() };
    let (source, vocabulary) = (Source::new(text), Default::default());
    let module = compile_with(&source, options, &vocabulary, Default::default()).module.unwrap();
    Arc::new(Program::new(module, Profile::Mono))
}

/// Gives the real time that so much world time takes.
pub fn pass(region: &mut Region, time: WorldTime) -> Duration {
    let (start, end) = (Instant::now(), region.now().after(time));
    _ = region.run_until(end, |_| ControlFlow::<()>::Continue(()));
    region.skip_to(end);
    start.elapsed()
}
