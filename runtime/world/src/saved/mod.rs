//! Regions as bytes. `docs/formats.md` is the manual of the files.
//!
//! Reading takes three steps: the module of the file's version decodes it into the model,
//! [`validation`] checks all that the systems take on trust, and the caller has the systems rebuild
//! what follows from the rest, such as indexes.
//!
//! # Changing the format
//!
//! The format is the *stored* names of fields and variants. [`v2`] lists the fields of a region,
//! and the types of those fields declare their own names in the model.
//!
//! - **To rename or regroup**, keep the stored name: use `#[serde(rename)]`, or map the field in
//!   [`v2`]. No file changes.
//! - **To add a field**, give it `#[serde(default)]`, so that old files open.
//! - **To store an `Arc`** that many hold, give it `#[serde(with = "sharing")]`, or each holder
//!   writes a copy. On a field that is stored already, that needs a new version.
//! - **To migrate**, when a default is not enough, add a version to [`Versioned`], and a module
//!   `v3` for [`write()`] to use. Move the old form of each type that changes into [`v2`], and
//!   convert it there. Every version decodes straight into the model, and is validated alike.

mod codes;
mod reader;
mod v2;
mod validation;

use lslvm_vm::Linker;
use lslvm_vm::stored::{Kind, Unloadable, Versioned, require};

use crate::model::region::RegionState;
use crate::model::setup::Names;

pub(crate) use v2::trace_schema;

/// Writes regions, each with the names of its objects, in the newest version.
pub(crate) fn write<'a>(
    kind: Kind,
    regions: impl IntoIterator<Item = (&'a RegionState, &'a Names)>,
) -> Vec<u8> {
    kind.seal(&v2::encode(regions))
}

/// Reads a file of any version. There is at least one region, and each is valid but not yet
/// indexed.
pub(crate) fn read(
    kind: Kind,
    file: &[u8],
    linker: &Linker,
) -> Result<Vec<(RegionState, Names)>, Unloadable> {
    let mut regions = match kind.open(file)? {
        Versioned::V1(contents) | Versioned::V2(contents) => v2::decode(contents, linker)?,
    };
    require(!regions.is_empty(), "it holds no region")?;
    for (region, _) in &mut regions {
        validation::validate(region)?;
    }
    Ok(regions)
}
