//! Regions as bytes. `docs/formats.md` is the manual of the files.
//!
//! Reading takes three steps: the module of the file's version decodes it into the model,
//! [`validation`] checks all that the systems take on trust, and the caller has the systems rebuild
//! what follows from the rest, such as indexes.
//!
//! # Changing the format
//!
//! The format is the *stored* names of fields and variants. [`v1`] lists the fields of a region,
//! and the types of those fields declare their own names in the model.
//!
//! - **To rename or regroup**, keep the stored name: use `#[serde(rename)]`, or map the field in
//!   [`v1`]. No file changes.
//! - **To add a field**, give it `#[serde(default)]`, so that old files open.
//! - **To migrate**, when a default is not enough, add a version to [`Versioned`], and a module
//!   `v2` for [`write()`] to use. Move the old form of each type that changes into [`v1`], and
//!   convert it there. Every version decodes straight into the model, and is validated alike.

mod reader;
mod v1;
mod validation;

use lslvm_vm::Linker;
use lslvm_vm::stored::{Kind, Unloadable, Versioned, require};

use crate::model::region::RegionState;
use crate::model::setup::Names;

pub(crate) use v1::trace_schema;

/// Writes regions, each with the names of its objects, in the newest version.
pub(crate) fn write<'a>(
    kind: Kind,
    regions: impl IntoIterator<Item = (&'a RegionState, &'a Names)>,
) -> Vec<u8> {
    kind.seal(&v1::encode(regions))
}

/// Reads a file of any version. There is at least one region, and each is valid but not yet
/// indexed.
pub(crate) fn read(
    kind: Kind,
    file: &[u8],
    linker: &Linker,
) -> Result<Vec<(RegionState, Names)>, Unloadable> {
    let mut regions = match kind.open(file)? {
        Versioned::V1(contents) => v1::decode(contents, linker)?,
    };
    require(!regions.is_empty(), "it holds no region")?;
    for (region, _) in &mut regions {
        validation::validate(region)?;
    }
    Ok(regions)
}
