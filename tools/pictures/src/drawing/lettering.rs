//! The words on a picture: its time, the figures' names, and what they play.

use glam::Vec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::colours::{self, INK, PAPER};
use crate::framing::SIZE;

const LETTER_WIDTH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);
const LINE_HEIGHT: usize = 18;
/// In pixels, round the letters on a plate.
const PADDING: usize = 4;
const LONGEST_NAME: usize = 24;
/// How many lines a name may be raised to keep clear of others. After that it is left out.
const MOST_RAISES: usize = 2;

pub struct Lettering<'a> {
    pixels: &'a mut [[u8; 3]],
    /// The left, the top and the width of each plate so far.
    plates: Vec<[usize; 3]>,
}

impl<'a> Lettering<'a> {
    pub fn new(pixels: &'a mut [[u8; 3]]) -> Self {
        Self { pixels, plates: Vec::new() }
    }

    pub fn heading(&mut self, text: &str) {
        self.plate([0, 0], text, PAPER, INK);
    }

    pub fn footing(&mut self, text: &str) {
        self.plate([0, SIZE[1] - LINE_HEIGHT], text, PAPER, INK);
    }

    /// Writes a name above a pixel, if that is in the picture.
    pub fn name(&mut self, above: Vec2, name: &str, colour: [u8; 3]) {
        if !(0.0..SIZE[0] as f32).contains(&above.x) || !(0.0..SIZE[1] as f32).contains(&above.y) {
            return;
        }
        let name = String::from_iter(name.chars().take(LONGEST_NAME));
        let width = width_of(&name);
        let left = (above.x as usize).saturating_sub(width / 2).min(SIZE[0] - width);
        let is_clear = |top: &usize| {
            self.plates.iter().all(|&[x, y, other_width]| {
                x + other_width <= left || left + width <= x || y.abs_diff(*top) >= LINE_HEIGHT
            })
        };
        let mut tops =
            (1..=MOST_RAISES + 1).map(|it| (above.y as usize).saturating_sub(it * LINE_HEIGHT));
        if let Some(top) = tops.find(is_clear) {
            self.plate([left, top], &name, colours::dimmed(colour, 0.7), PAPER);
        }
    }

    /// It is cut at the picture's edge, and a letter that the font lacks is `?`.
    fn plate(&mut self, [left, top]: [usize; 2], text: &str, paper: [u8; 3], ink: [u8; 3]) {
        if text.is_empty() {
            return;
        }
        let width = width_of(text).min(SIZE[0] - left);
        self.plates.push([left, top, width]);
        for row in self.pixels.chunks_mut(SIZE[0]).skip(top).take(LINE_HEIGHT) {
            row[left..left + width].fill(paper);
        }
        let glyph = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        let glyphs = text.chars().filter_map(|letter| glyph(letter).or(glyph('?')));
        for (index, glyph) in glyphs.take(width / LETTER_WIDTH).enumerate() {
            for (row, covers) in self.pixels.chunks_mut(SIZE[0]).skip(top + 1).zip(glyph.rows()) {
                let start = left + PADDING + index * LETTER_WIDTH;
                for (pixel, &cover) in row.iter_mut().skip(start).zip(covers) {
                    *pixel = colours::mix(*pixel, ink, f32::from(cover) / 255.0);
                }
            }
        }
    }
}

fn width_of(text: &str) -> usize {
    text.chars().count() * LETTER_WIDTH + 2 * PADDING
}
