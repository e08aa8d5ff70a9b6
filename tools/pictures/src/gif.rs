//! A film as an animated GIF. Each frame holds only what has changed.

use std::collections::HashMap;
use std::io;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::Film;
use crate::canvas::{Ink, mix};
use crate::studio::Studio;

/// Shades from each ink to each other one, for the smooth edges.
const SHADES: usize = 16;
const UNCHANGED: u8 = u8::MAX;

pub fn encode(film: &Film) -> io::Result<Vec<u8>> {
    let (studio, palette) = (Studio::new(film), palette());
    let [width, height] = studio.size;
    let mut encoder = Encoder::new(Vec::new(), width, height, palette.as_flattened())
        .map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;

    let (mut shown, mut known) =
        (vec![UNCHANGED; usize::from(width) * usize::from(height)], HashMap::new());
    for index in 0..film.frame_count() {
        let picture = studio.draw(index);
        let mut last = ([0; 3], nearest(&palette, [0; 3]));
        let changes = picture.data().chunks(4).zip(&mut shown).map(|(pixel, shown)| {
            let colour = [pixel[0], pixel[1], pixel[2]];
            if colour != last.0 {
                last = (colour, *known.entry(colour).or_insert_with(|| nearest(&palette, colour)));
            }
            if std::mem::replace(shown, last.1) == last.1 { UNCHANGED } else { last.1 }
        });
        // Delays are whole hundredths of a second, and rounding each end keeps them from drifting.
        let hundredths = |frame| (film.seconds(frame) * 100.0).round() as u32;
        let frame = Frame {
            delay: (hundredths(index + 1) - hundredths(index)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            width,
            height,
            buffer: changes.collect(),
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    encoder.into_inner().map_err(io::Error::other)
}

fn palette() -> Vec<[u8; 3]> {
    let pairs = (0..Ink::ALL.len())
        .flat_map(|first| Ink::ALL[..first].iter().map(move |&it| (Ink::ALL[first], it)));
    let shades = |(from, to): (Ink, Ink)| {
        (0..SHADES).map(move |it| mix(from.rgb(), to.rgb(), it as f32 / (SHADES - 1) as f32))
    };
    pairs.flat_map(shades).collect()
}

fn nearest(palette: &[[u8; 3]], colour: [u8; 3]) -> u8 {
    let distance = |&index: &usize| {
        palette[index]
            .iter()
            .zip(colour)
            .map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2))
            .sum::<u32>()
    };
    (0..palette.len()).min_by_key(distance).unwrap_or_default() as u8
}
