//! Pictures of moving skeletons. Internal to lslvm: nothing here is a stable interface.
//!
//! A [`Film`] holds the poses, and a [`PictureFormat`] turns it into a file's bytes. Nothing here
//! knows of scripts or regions, or touches a file.
#![forbid(unsafe_code)]

mod canvas;
mod film;
mod gif;
mod glb;
mod png;
mod studio;
mod track;

use std::io;

pub use film::{Figure, Film, MAX_FIGURES};
pub use png::stills;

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
    /// It is an error if no frame has a figure.
    pub fn encode(self, film: &Film) -> io::Result<Vec<u8>> {
        if film.all_shots().next().is_none() {
            return Err(io::Error::other("there was nobody to draw"));
        }
        match self {
            Self::Gif => gif::encode(film),
            Self::ContactSheet => png::contact_sheet(film),
            Self::Glb => glb::encode(film),
        }
    }
}
