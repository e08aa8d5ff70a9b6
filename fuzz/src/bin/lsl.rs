//! A script in any encoding: compiled, and run in a region.
#![no_main]

use std::time::Duration;

use lslvm::{Budget, Engine};
use lslvm_fuzz::{accepted, check_round_trip, stage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz(bytes));

fn fuzz(bytes: &[u8]) {
    let text = lslvm_text::decode(bytes).text;
    let Some(script) = accepted(Engine::new().compile("a.lsl", &text)) else { return };
    check_round_trip(&script);
    let (mut region, ann, object) = stage();
    _ = region.add_script(object, "a", &script, Budget::MONO);
    region.advance(Duration::from_millis(50));
    _ = region.touch(ann, object);
    region.advance(Duration::from_millis(100));
}
