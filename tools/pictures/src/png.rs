//! Frames of a film as PNG files.

use std::io;

use tiny_skia::{Pixmap, PixmapPaint, Transform};

use crate::Film;
use crate::canvas::Ink;
use crate::studio::Studio;

const SHEET_COLUMNS: usize = 3;
const SHEET_ROWS: usize = 4;

/// A file for each of up to `most` frames, evenly spaced.
pub fn stills(film: &Film, most: usize) -> Vec<Vec<u8>> {
    let studio = Studio::new(film);
    film.spread(most).filter_map(|frame| studio.draw(frame).encode_png().ok()).collect()
}

pub fn contact_sheet(film: &Film) -> io::Result<Vec<u8>> {
    let studio = Studio::new(film);
    let count = film.frame_count().min(SHEET_COLUMNS * SHEET_ROWS);
    let columns = count.min(SHEET_COLUMNS);
    let rows = count.div_ceil(columns);
    // A line of one pixel parts the cells.
    let [width, height] = studio.size.map(|side| side as usize + 1);
    let mut sheet = Pixmap::new((width * columns - 1) as u32, (height * rows - 1) as u32)
        .expect("a studio has a size");
    sheet.fill(Ink::Floor.color());
    let paint = PixmapPaint::default();
    for (cell, frame) in film.spread(count).enumerate() {
        let (x, y) = ((cell % columns * width) as i32, (cell / columns * height) as i32);
        sheet.draw_pixmap(x, y, studio.draw(frame).as_ref(), &paint, Transform::identity(), None);
    }
    sheet.encode_png().map_err(io::Error::other)
}
