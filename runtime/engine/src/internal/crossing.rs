//! Moves a traveller between regions, as bytes, so that the two share nothing.

use glam::Vec3;
use lslvm_vm::stored::Unloadable;
use lslvm_world::{Refusal, Region, Traveller};

use super::Pipeline;
use crate::Backend;

#[derive(Debug, thiserror::Error)]
pub enum CrossingError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Unloadable(#[from] Unloadable),
}

/// Takes a traveller out of its region, as a `.lslo` file. If `deliver` fails, it stays.
pub fn send(
    from: &mut Region,
    traveller: Traveller,
    deliver: impl FnOnce(&[u8]) -> Result<(), CrossingError>,
) -> Result<Vec<u8>, CrossingError> {
    let file = from.pack(traveller)?;
    deliver(&file)?;
    from.see_off(traveller)?;
    Ok(file)
}

/// Lets in what [`send`] has written. After an error none of it is in the region.
pub fn receive(
    into: &mut Region,
    file: &[u8],
    position: Option<Vec3>,
    pipeline: &Pipeline,
    backend: Backend,
) -> Result<(), CrossingError> {
    into.arrive(&pipeline.read_traveller(file, backend)?, position)?;
    Ok(())
}
