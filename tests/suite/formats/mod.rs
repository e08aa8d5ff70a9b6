//! What a release has stored must open in every later one. `tests/formats/README.md` says how
//! each fixture was made, and what to do when one of these tests fails.

mod instances;
mod layouts;
mod tracer;
mod worlds;

use std::fs;
use std::path::PathBuf;

use crate::exercise::HEADER_BYTES;
use crate::support::path;

fn version_1() -> PathBuf {
    path("tests/formats/1")
}

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(version_1().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// A stored file without its header and its checksum.
pub fn contents(file: &[u8]) -> &[u8] {
    &file[HEADER_BYTES..file.len() - 4]
}
