//! The interpreter against the JIT. The input is a tape of choices, from which a valid script is written.
#![no_main]

#[path = "../../../tests/suite/generated/grammar.rs"]
mod grammar;
#[expect(dead_code, reason = "the fuzzer makes its own tapes")]
#[path = "../../../tests/suite/generated/writer.rs"]
mod writer;

use lslvm::Engine;

libfuzzer_sys::fuzz_target!(|tape: &[u8]| fuzz(tape));

fn fuzz(tape: &[u8]) {
    let text = writer::from_tape(tape.into());
    let script =
        Engine::new().compile("a.lsl", &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    lslvm_fuzz::check_back_ends_agree(&script);
}
