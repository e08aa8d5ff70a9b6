//! What a release has stored must open in every later one. `tests/formats/README.md` says how
//! each fixture was made, and what to do when one of these tests fails.

mod impossible;
mod instances;
mod layouts;
mod sharing;
mod tracer;
mod worlds;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use lslvm::{Backend, Engine};
use lslvm_vm::{Interpreter, Linker};
use rmpv::Value;

use crate::exercise::{HEADER_BYTES, sealed};
use crate::support::path;

/// The versions of the format, oldest first.
const VERSIONS: [u32; 2] = [1, 2];

fn folder_of(version: u32) -> PathBuf {
    path(&format!("tests/formats/{version}"))
}

/// No two versions have a fixture of the same name.
pub fn fixture(name: &str) -> Vec<u8> {
    let found =
        VERSIONS.into_iter().find_map(|version| fs::read(folder_of(version).join(name)).ok());
    found.unwrap_or_else(|| panic!("there is no fixture `{name}`"))
}

/// A stored file without its header and its checksum.
pub fn contents(file: &[u8]) -> &[u8] {
    &file[HEADER_BYTES..file.len() - 4]
}

/// The contents of a saved world or object.
fn tree(file: &[u8]) -> Value {
    rmpv::decode::read_value(&mut contents(file)).unwrap()
}

/// The part of a tree that a path of field names and indexes leads to, such as `regions/0/codes`.
fn at<'a>(tree: &'a mut Value, path: &str) -> &'a mut Value {
    path.split('/').fold(tree, |value, step| {
        let found = match value {
            Value::Array(items) => step.parse().ok().and_then(|index: usize| items.get_mut(index)),
            Value::Map(fields) => {
                let field = fields.iter_mut().find(|(name, _)| name.as_str() == Some(step));
                field.map(|(_, value)| value)
            }
            _ => None,
        };
        found.unwrap_or_else(|| panic!("`{path}` has no `{step}`"))
    })
}

/// A saved world or object with other contents, and the right checksum for them.
fn edited(file: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let (mut tree, mut contents) = (tree(file), Vec::new());
    edit(&mut tree);
    rmpv::encode::write_value(&mut contents, &tree).unwrap();
    sealed(file, &contents)
}

/// Why a saved world cannot be restored.
#[track_caller]
fn refusal(file: &[u8]) -> String {
    let regions = Engine::new().restore_regions(file, Backend::Interpreter);
    regions.map(drop).expect_err("it is restored").to_string()
}

pub fn interpreting_linker() -> Linker {
    Linker::new(|program| Ok(Arc::new(Interpreter::new(program))))
}
