//! A film as an animated GIF. Each frame holds only what has changed.

use std::collections::{BTreeMap, HashMap};
use std::io;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::drawing::Studio;
use crate::framing::SIZE;
use crate::{AWAKE, Film, colours};

/// The one index that is no colour.
const UNCHANGED: u8 = u8::MAX;
/// How many frames the palette is chosen from, and about how many pixels the quantiser is shown.
const SAMPLED_FRAMES: u32 = 12;
const SAMPLED_PIXELS: usize = 60_000;
/// So many of the commonest colours are kept exactly, since they fill large, flat areas.
const EXACT_COLOURS: usize = 32;

pub fn encode(film: &Film, mut studio: Studio<'_>) -> io::Result<Vec<u8>> {
    let (palette, [width, height]) = (palette(film, &mut studio), SIZE.map(|side| side as u16));
    let mut encoder = Encoder::new(Vec::new(), width, height, palette.as_flattened())
        .map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;

    let (mut shown, mut known) = (vec![UNCHANGED; SIZE[0] * SIZE[1]], HashMap::new());
    for index in film.frames() {
        let mut last = ([0; 3], nearest(&palette, [0; 3]));
        let changes = studio.draw(index).into_iter().zip(&mut shown).map(|(colour, shown)| {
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

fn palette(film: &Film, studio: &mut Studio<'_>) -> Vec<[u8; 3]> {
    let mut counts = BTreeMap::<[u8; 3], usize>::new();
    for frame in film.spread(SAMPLED_FRAMES) {
        for run in studio.draw(frame).chunk_by(|a, b| a == b) {
            *counts.entry(run[0]).or_default() += run.len();
        }
    }
    // A colour may be shown only between the frames that were sampled.
    let looks = film.props().iter().flat_map(|prop| prop.look.keys());
    let faces = looks.flat_map(|(_, look)| look.colours).map(|[rgb @ .., _]| rgb);
    for colour in faces.chain(film.skeletons().iter().map(|it| it.colour)).chain([AWAKE]) {
        for brightness in [0.6, 0.75, 0.9, 1.0] {
            counts.entry(colours::dimmed(colour, brightness)).or_insert(100);
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (common, rare) = counts.split_at(counts.len().min(EXACT_COLOURS));
    let mut palette = Vec::from_iter(common.iter().map(|&(colour, _)| colour));

    // Weighing by the root gives small things their share.
    let weighted = rare.iter().flat_map(|&([red, green, blue], count)| {
        std::iter::repeat_n([red, green, blue, u8::MAX], count.isqrt())
    });
    let rounds = SAMPLED_PIXELS / weighted.clone().count().max(1) + 1;
    let pixels = Vec::from_iter(weighted).repeat(rounds);
    if !pixels.is_empty() {
        let learnt = NeuQuant::new(1, usize::from(UNCHANGED) - common.len(), pixels.as_flattened());
        palette.extend(learnt.color_map_rgb().as_chunks().0);
    }
    palette.resize(UNCHANGED.into(), [0; 3]);
    palette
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
