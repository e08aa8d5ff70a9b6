//! Pictures of moving skeletons. A [`Film`] holds the poses, and a [`Picture`] is a file of them.

mod canvas;
mod gif;
mod glb;
mod stage;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use glam::Vec3;
use lslvm_animation::{BONE_COUNT, Bone, Frame, Pose};
use lslvm_world::Region;
use stage::Stage;
use tiny_skia::{Pixmap, PixmapPaint, Transform};

use crate::failure::Failure;
use crate::output::{self, Problem};
use crate::paths::{extension, require_folder_of};

/// Over all frames. It bounds the memory of a recording.
const MAX_FIGURES: usize = 50_000;

/// Browsers slow a faster one down.
const FASTEST_GIF: u16 = 50;

const SHEET_COLUMNS: usize = 3;
const SHEET_ROWS: usize = 4;

/// One skeleton at one moment.
pub struct Figure {
    pub name: String,
    /// Where the ground would be under it, were it standing.
    pub ground: Frame,
    pub is_seated: bool,
    pub pose: Pose,
    pub playing: Vec<String>,
}

pub struct Film {
    /// Frames a second.
    rate: u16,
    frames: Vec<Vec<Figure>>,
    figures: usize,
    /// The seconds on the world's clock at its first frame.
    pub start: f64,
}

impl Figure {
    fn bones(&self) -> [Frame; BONE_COUNT] {
        self.pose.in_model_space().map(|bone| self.ground.carry(bone))
    }
}

impl Film {
    pub fn new(rate: u16) -> Self {
        Self { rate, frames: Vec::new(), figures: 0, start: 0.0 }
    }

    /// The seconds at which the next frame is to be taken; `None` if there is no room for one.
    pub fn next_time(&self) -> Option<f64> {
        (self.figures < MAX_FIGURES).then(|| self.seconds(self.frames.len()))
    }

    pub fn push(&mut self, figures: Vec<Figure>) {
        self.figures += figures.len().max(1);
        self.frames.push(figures);
    }

    /// Takes the frames that come before so many seconds, while the region stays as it is.
    pub fn record(&mut self, region: &mut Region, until: f64) {
        while let Some(seconds) =
            self.next_time().map(|it| self.start + it).filter(|&it| it < until)
        {
            let performers: Vec<_> = region.performers().collect();
            let figures = performers.into_iter().map(|performer| {
                let lslvm_world::Placement { position, rotation } = performer.placement;
                let below_pelvis = rotation * Vec3::Z * Bone::PELVIS.offset().z;
                Figure {
                    name: performer.label,
                    ground: Frame { position: position - below_pelvis, rotation },
                    is_seated: performer.is_seated,
                    // At the very moment that a clip starts it has no weight, which leaves a T-pose.
                    pose: region.crowd().pose(performer.actor, seconds.max(1e-6)).clone(),
                    playing: region.playing(performer.actor).map(str::to_owned).collect(),
                }
            });
            self.push(figures.collect());
        }
    }

    /// Whether anyone changes place, or what they play.
    pub fn has_movement(&self) -> bool {
        let differ = |(a, b): (&Figure, &Figure)| a.ground != b.ground || a.playing != b.playing;
        self.frames.windows(2).any(|pair| pair[0].iter().zip(&pair[1]).any(differ))
    }

    /// So many frames' numbers at most, from the first to the last, evenly spaced.
    fn spread(&self, most: usize) -> impl ExactSizeIterator<Item = usize> {
        let count = self.frames.len().min(most);
        (0..count).map(move |index| index * (self.frames.len() - 1) / (count - 1).max(1))
    }

    fn seconds(&self, frame: usize) -> f64 {
        frame as f64 / f64::from(self.rate)
    }
}

pub struct Picture {
    path: PathBuf,
    encode: fn(&Film) -> io::Result<Vec<u8>>,
}

impl Picture {
    /// The extension chooses the format.
    pub fn new(path: &Path, rate: u16) -> Result<Self, Failure> {
        let refuse = |text: String| Err(Failure::unusable(Problem::new(text)));
        let encode = match extension(path).as_str() {
            "gif" if rate > FASTEST_GIF => {
                return refuse(format!("a GIF shows {FASTEST_GIF} frames a second at most"));
            }
            "gif" => gif::encode,
            "png" => contact_sheet,
            "glb" => glb::encode,
            _ => return refuse(format!("`{}` is none of .gif, .png and .glb", path.display())),
        };
        require_folder_of(path)?;
        Ok(Self { path: path.into(), encode })
    }

    pub fn write(&self, film: &Film) -> Result<(), Failure> {
        if film.next_time().is_none() {
            let (most, end) =
                (output::grouped(MAX_FIGURES as u64), film.seconds(film.frames.len()));
            let problem = Problem::warning(format_args!(
                "the picture ends at {end:.2}s: it holds {most} poses at most"
            ));
            output::note(problem.help(Some("a lower `--fps` makes it longer".into())));
        }
        let bytes = match film.frames.iter().flatten().next() {
            Some(_) => (self.encode)(film),
            None => Err(io::Error::other("there was nobody to draw")),
        };
        bytes
            .and_then(|bytes| fs::write(&self.path, bytes))
            .map_err(|cause| Failure::unwritable(&self.path, cause))
    }
}

/// So many PNG files at most.
pub fn stills(film: &Film, most: usize) -> Vec<Vec<u8>> {
    let stage = Stage::new(film);
    film.spread(most).filter_map(|frame| stage.draw(frame).encode_png().ok()).collect()
}

fn contact_sheet(film: &Film) -> io::Result<Vec<u8>> {
    let (stage, count) = (Stage::new(film), film.frames.len().min(SHEET_COLUMNS * SHEET_ROWS));
    let ([width, height], columns) =
        (stage.size.map(|side| side as usize + 1), count.min(SHEET_COLUMNS));
    let sheet =
        Pixmap::new((width * columns - 1) as u32, (height * count.div_ceil(columns) - 1) as u32);
    let mut sheet = sheet.expect("a stage has a size");
    sheet.fill(canvas::Ink::Floor.color());
    for (cell, frame) in film.spread(count).enumerate() {
        let picture = stage.draw(frame);
        let (x, y) = ((cell % columns * width) as i32, (cell / columns * height) as i32);
        sheet.draw_pixmap(
            x,
            y,
            picture.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }
    sheet.encode_png().map_err(io::Error::other)
}
