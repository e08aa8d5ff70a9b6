//! Films the skeletons of a world's first region.

use glam::Vec3;
use lslvm_animation::{Bone, Frame};
use lslvm_pictures::{Figure, Film};
use lslvm_scene::{Observer, Regions};
use lslvm_world::{Placement, Region, WorldTime};

pub struct Camera {
    pub film: Film,
    /// The seconds on the world's clock at the film's first frame.
    pub start: f64,
}

impl Camera {
    pub fn new(rate: u16, start: WorldTime) -> Self {
        Self { film: Film::new(rate), start: start.seconds() }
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

impl Observer for Camera {
    fn watches_every_frame(&self) -> bool {
        true
    }

    fn at_rest(&mut self, regions: &mut Regions, next: WorldTime) {
        self.record(regions.first_mut(), next.seconds());
    }
}

fn figures(region: &mut Region, seconds: f64) -> impl Iterator<Item = Figure> {
    let performers: Vec<_> = region.performers().collect();
    performers.into_iter().map(move |performer| {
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
    })
}
