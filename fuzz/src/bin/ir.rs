//! The IR's text, which is also what a compiled script holds: verified, and run on both back ends.
#![no_main]

use lslvm::Engine;
use lslvm_fuzz::{accepted, check_back_ends_agree, check_round_trip};

libfuzzer_sys::fuzz_target!(|text: &str| fuzz(text));

fn fuzz(text: &str) {
    if let Some(script) = accepted(Engine::new().compile_ir("a.lslir", text)) {
        check_round_trip(&script);
        check_back_ends_agree(&script);
    }
}
