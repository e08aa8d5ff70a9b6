//! Frames of a film as a PNG file.

use std::io;

use crate::colours::PAPER;
use crate::drawing::Studio;
use crate::framing::{SIZE, Viewpoint};
use crate::{Film, Framing};

const SHEET_COLUMNS: usize = 3;
const SHEET_ROWS: usize = 4;
/// The pixels between two cells.
const GAP: usize = 2;

/// A file of the middle frame, if there is anything to draw.
pub fn still(film: &Film) -> Option<Vec<u8>> {
    let viewpoint = Viewpoint::new(film, &Framing::default()).ok()?;
    encode(&Studio::new(film, &viewpoint, false).draw(film.frames().end / 2), SIZE).ok()
}

pub fn contact_sheet(film: &Film, mut studio: Studio<'_>) -> io::Result<Vec<u8>> {
    let frames = film.spread((SHEET_COLUMNS * SHEET_ROWS) as u32);
    let columns = frames.len().min(SHEET_COLUMNS);
    let [across, down] = SIZE.map(|side| side + GAP);
    let [width, height] = [across * columns - GAP, down * frames.len().div_ceil(columns) - GAP];
    let mut sheet = vec![PAPER; width * height];
    for (cell, frame) in frames.enumerate() {
        let corner = cell / columns * down * width + cell % columns * across;
        for (row, pixels) in studio.draw(frame).chunks(SIZE[0]).enumerate() {
            sheet[corner + row * width..][..SIZE[0]].copy_from_slice(pixels);
        }
    }
    encode(&sheet, [width, height])
}

fn encode(pixels: &[[u8; 3]], [width, height]: [usize; 2]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
