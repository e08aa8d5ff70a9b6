//! Pictures of prims and skeletons in motion. Internal to lslvm: nothing here is a stable interface.
//!
//! A [`Film`] holds what was seen, a [`Framing`] says how to look at it, and a [`PictureFormat`]
//! turns it into a file's bytes. Nothing here knows of scripts or regions, or touches a file.
#![forbid(unsafe_code)]

mod body;
mod colours;
mod drawing;
mod film;
mod framing;
mod gif;
mod glb;
mod mesh;
mod png;
mod prop;
mod shape;
mod skeleton;
mod track;

use std::io;

pub use body::BodyPart;
pub use colours::{AWAKE, GRID, GROUND, SKY, WATER};
pub use film::{Film, Land, MAX_FIGURES, MAX_PRIM_BYTES, MAX_PRIM_SIGHTINGS};
pub use framing::{Framing, View};
pub use mesh::Mesh;
pub use png::still;
pub use prop::{Look, MAX_FACES, Prim, Prop};
pub use shape::{Outline, Path, Shape};
pub use skeleton::{Figure, Role, Skeleton};
pub use track::Track;

use crate::framing::Viewpoint;

/// The highest frame rate of a GIF. Browsers slow a faster one down.
pub const FASTEST_GIF: u16 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Gif,
    /// A PNG of a few frames, side by side.
    ContactSheet,
    /// Binary glTF.
    Glb,
}

impl PictureFormat {
    /// It is an error if the film shows nothing, or nothing of the name that is to be in focus.
    pub fn encode(self, film: &Film, framing: &Framing) -> io::Result<Vec<u8>> {
        let viewpoint = Viewpoint::new(film, framing).map_err(io::Error::other)?;
        let studio = || drawing::Studio::new(film, &viewpoint, framing.tints_awake);
        match self {
            Self::Gif => gif::encode(film, studio()),
            Self::ContactSheet => png::contact_sheet(film, studio()),
            Self::Glb => glb::encode(film, &viewpoint, framing.tints_awake),
        }
    }
}
