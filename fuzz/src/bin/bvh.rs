//! A BVH file: uploaded by one of the reducers, and played.
#![no_main]

use lslvm_animation::{Format, Recipe, Reducer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz(bytes));

fn fuzz(bytes: &[u8]) {
    let reducers = [
        Reducer::Viewer,
        Reducer::Step { degrees: 2.0 },
        Reducer::Bounded { millimetres: 5.0 },
        Reducer::None,
    ];
    let (reducer, rate) =
        (Some(reducers[bytes.len() % 4]), bytes.len().is_multiple_of(3).then_some(10.0));
    lslvm_fuzz::check_clip(Format::Bvh, bytes, &Recipe { reducer, rate, ..Recipe::default() });
}
