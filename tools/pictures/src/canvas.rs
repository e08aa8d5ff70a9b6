//! Smooth lines, discs and text, in a few inks.

use glam::Vec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tiny_skia::{Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

pub const LETTER_WIDTH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);

#[derive(Clone, Copy)]
pub enum Ink {
    Paper,
    Floor,
    Faint,
    Body,
    /// Blue and orange can be told apart with any kind of colour blindness.
    Left,
    Right,
}

impl Ink {
    pub const ALL: [Self; 6] =
        [Ink::Paper, Ink::Floor, Ink::Faint, Ink::Body, Ink::Left, Ink::Right];

    pub fn rgb(self) -> [u8; 3] {
        match self {
            Ink::Paper => [252, 251, 248],
            Ink::Floor => [205, 201, 192],
            Ink::Faint => [120, 124, 132],
            Ink::Body => [48, 54, 66],
            Ink::Left => [38, 120, 200],
            Ink::Right => [232, 130, 36],
        }
    }

    pub fn color(self) -> Color {
        let [red, green, blue] = self.rgb();
        Color::from_rgba8(red, green, blue, u8::MAX)
    }

    fn paint(self) -> Paint<'static> {
        let mut paint = Paint::default();
        paint.set_color(self.color());
        paint
    }
}

pub struct Canvas(pub Pixmap);

impl Canvas {
    pub fn new([width, height]: [u16; 2]) -> Self {
        let mut pixmap = Pixmap::new(width.into(), height.into()).expect("a studio has a size");
        pixmap.fill(Ink::Paper.color());
        Self(pixmap)
    }

    /// With round ends, so that a line of no length is a disc.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, ink: Ink) {
        let mut path = PathBuilder::new();
        if from.distance(to) < 0.01 {
            path.push_circle(from.x, from.y, width / 2.0);
            let Some(disc) = path.finish() else { return };
            return self.0.fill_path(
                &disc,
                &ink.paint(),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
        path.move_to(from.x, from.y);
        path.line_to(to.x, to.y);
        let Some(path) = path.finish() else { return };
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        self.0.stroke_path(&path, &ink.paint(), &stroke, Transform::identity(), None);
    }

    /// From its top left corner. It is cut at the canvas's edge, and an unknown letter is `?`.
    pub fn text(&mut self, [left, top]: [usize; 2], text: &str, ink: Ink) {
        let (width, glyph) = (self.0.width() as usize, |it| {
            get_raster(it, FontWeight::Regular, RasterHeight::Size16)
        });
        let glyphs = text.chars().filter_map(|letter| glyph(letter).or(glyph('?')));
        for (index, glyph) in glyphs.take(width.saturating_sub(left) / LETTER_WIDTH).enumerate() {
            for (row, covers) in self.0.data_mut().chunks_mut(4 * width).skip(top).zip(glyph.rows())
            {
                for (pixel, &cover) in
                    row.chunks_mut(4).skip(left + index * LETTER_WIDTH).zip(covers)
                {
                    let mixed =
                        mix([pixel[0], pixel[1], pixel[2]], ink.rgb(), f32::from(cover) / 255.0);
                    pixel[..3].copy_from_slice(&mixed);
                }
            }
        }
    }
}

pub fn mix(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    std::array::from_fn(|it| {
        (f32::from(from[it]) * (1.0 - share) + f32::from(to[it]) * share).round() as u8
    })
}
