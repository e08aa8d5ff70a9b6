//! A module's image: its text form, deflated. So stored code has one reader, and one verifier.

use lslvm_compiler::Source;
use lslvm_compiler::ir::{self, Verified};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::{Kind, Unloadable, Versioned};

/// How many times its own size an image's text may be, so that a small file cannot take much
/// memory.
const MAX_EXPANSION: usize = 64;

/// Places in a text have 32 bits.
const MAX_TEXT_BYTES: usize = u32::MAX as usize;

/// A `.lslc` file.
pub fn write_script(module: &Verified) -> Vec<u8> {
    Kind::Script.seal(&pack(module))
}

/// Reads a `.lslc` file of any version.
pub fn read_script(file: &[u8]) -> Result<Verified, Unloadable> {
    let (Versioned::V1(image) | Versioned::V2(image)) = Kind::Script.open(file)?;
    unpack(image)
}

pub fn pack(module: &Verified) -> Vec<u8> {
    const LEVEL: u8 = 6;
    let text = module.to_string();
    let image = compress_to_vec(text.as_bytes(), LEVEL);
    if text.len() <= MAX_EXPANSION * image.len() {
        image
    } else {
        compress_to_vec(text.as_bytes(), 0)
    }
}

pub fn unpack(image: &[u8]) -> Result<Verified, Unloadable> {
    let most = MAX_EXPANSION.saturating_mul(image.len()).min(MAX_TEXT_BYTES);
    let text = decompress_to_vec_with_limit(image, most)
        .ok()
        .and_then(|bytes| String::from_utf8(bytes).ok());
    let source =
        Source::new(text.ok_or_else(|| Unloadable::damaged("its code cannot be unpacked"))?);
    ir::parse(&source).map_err(|error| {
        let line = source.position(error.span).line;
        Unloadable::damaged(format_args!("line {line} of its code: {}", error.message))
    })
}
