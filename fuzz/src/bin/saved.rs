//! A stored file of any kind, with its length and checksum mended: restored, and run.
#![no_main]

use std::time::Duration;

use lslvm::{Backend, Engine};
use lslvm_fuzz::exercise::{
    HEADER_BYTES, exercise_world, resume_everywhere, run_everywhere, sealed,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz(bytes));

fn fuzz(bytes: &[u8]) {
    let Some(contents) = bytes.get(HEADER_BYTES..bytes.len().saturating_sub(4)) else { return };
    let (engine, file) = (Engine::new(), sealed(bytes, contents));
    let result = match &file[..4] {
        b"LSLI" => resume_everywhere(&engine, &file),
        b"LSLW" => exercise_world(&engine, &file, Backend::Interpreter),
        b"LSLO" => {
            let (mut region, ..) = lslvm_fuzz::stage();
            region.receive(&file, [1.0; 3]).map(|()| drop(region.advance(Duration::from_secs(3))))
        }
        _ => engine.load(&file).and_then(|script| run_everywhere(&script)),
    };
    lslvm_fuzz::check_no_back_end_failed(result);
}
