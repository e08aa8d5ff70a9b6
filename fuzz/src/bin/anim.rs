//! A `.anim` file: read, and played.
#![no_main]

use lslvm_animation::{Format, Recipe};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lslvm_fuzz::check_clip(
    Format::Anim,
    bytes,
    &Recipe::default()
));
