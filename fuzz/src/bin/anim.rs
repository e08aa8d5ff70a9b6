//! A `.anim` file: read, reduced or not, and played.
#![no_main]

use lslvm_animation::{Format, Recipe, Reducer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz(bytes));

fn fuzz(bytes: &[u8]) {
    let reducers = [None, Some(Reducer::Viewer), Some(Reducer::Bounded { millimetres: 5.0 })];
    let reducer = reducers[bytes.len() % 3];
    lslvm_fuzz::check_clip(Format::Anim, bytes, &Recipe { reducer, ..Recipe::default() });
}
