//! A picture's file: `run --record` and `anim render`.

use std::fs;
use std::path::{Path, PathBuf};

use glam::Vec3;
use lslvm_animation::{Bone, Frame};
use lslvm_pictures::{FASTEST_GIF, Figure, Film, MAX_FIGURES, PictureFormat};
use lslvm_world::{Placement, Region};

use crate::failure::Failure;
use crate::output::{self, Problem};
use crate::paths::{extension, require_folder_of};

pub struct Picture {
    path: PathBuf,
    format: PictureFormat,
}

impl Picture {
    /// The extension chooses the format.
    pub fn new(path: &Path, rate: u16) -> Result<Self, Failure> {
        let refuse = |text: String| Err(Failure::unusable(Problem::new(text)));
        let format = match extension(path).as_str() {
            "gif" if rate > FASTEST_GIF => {
                return refuse(format!("a GIF shows {FASTEST_GIF} frames a second at most"));
            }
            "gif" => PictureFormat::Gif,
            "png" => PictureFormat::ContactSheet,
            "glb" => PictureFormat::Glb,
            _ => return refuse(format!("`{}` is none of .gif, .png and .glb", path.display())),
        };
        require_folder_of(path)?;
        Ok(Self { path: path.into(), format })
    }

    pub fn write(&self, film: &Film) -> Result<(), Failure> {
        if film.next_time().is_none() {
            let (most, end) = (output::grouped(MAX_FIGURES as u64), film.duration());
            let problem = Problem::warning(format_args!(
                "the picture ends at {end:.2}s: it holds {most} poses at most"
            ));
            output::note(problem.help(Some("a lower `--fps` makes it longer".into())));
        }
        let written = self.format.encode(film).and_then(|bytes| fs::write(&self.path, bytes));
        written.map_err(|cause| Failure::unwritable(&self.path, cause))
    }
}

/// Films the skeletons of a region.
pub struct Camera {
    pub film: Film,
    /// The seconds on the world's clock at the film's first frame.
    pub start: f64,
}

impl Camera {
    pub fn new(rate: u16) -> Self {
        Self { film: Film::new(rate), start: 0.0 }
    }

    /// Takes the frames that come before `until` seconds. The region must not change before then.
    pub fn record(&mut self, region: &mut Region, until: f64) {
        while let Some(offset) = self.film.next_time()
            && self.start + offset < until
        {
            self.film.push(figures(region, self.start + offset));
        }
    }
}

fn figures(region: &mut Region, seconds: f64) -> Vec<Figure> {
    let performers: Vec<_> = region.performers().collect();
    let figures = performers.into_iter().map(|performer| {
        let Placement { position, rotation } = performer.placement;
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
    figures.collect()
}
