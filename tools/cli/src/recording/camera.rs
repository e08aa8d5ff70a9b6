//! Films a world's first region.

use glam::Vec3;
use lslvm_pictures::{Figure, Film, Land, MAX_FACES, Prim};
use lslvm_scene::{Observer, Regions};
use lslvm_world::{Region, VisiblePrim, WorldTime};

use super::prim_shape::shape_of;

/// Textures are not drawn, but a white face is given the colour of a new prim's plywood.
const PLYWOOD: [u8; 3] = [226, 192, 142];

pub struct Camera {
    pub film: Film,
    /// The seconds on the world's clock at the film's first frame.
    pub start: f64,
}

impl Camera {
    pub fn new(rate: u16, start: WorldTime) -> Self {
        Self { film: Film::new(rate), start: start.seconds() }
    }

    /// Has it begin so many seconds later. It must have no frame yet.
    pub fn delay(&mut self, seconds: f64) {
        self.start += seconds;
        self.film.first_second += seconds;
    }

    /// Takes the frames that come before `until` seconds. The region must not change before then.
    pub fn record(&mut self, region: &mut Region, until: f64) {
        while let Some(offset) = self.film.next_time()
            && self.start + offset < until
        {
            // At the very moment that a clip starts it has no weight, which leaves a T-pose.
            let seconds = (self.start + offset).max(1e-6);
            let (figures, (ground, water)) = (figures(region, seconds), region.land_heights());
            let prims = region.visible_prims(seconds).map(prim);
            self.film.push_scene(figures, prims, Land { ground, water });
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

fn figures(region: &mut Region, seconds: f64) -> Vec<Figure> {
    let performers: Vec<_> = region.performers().collect();
    let figures = performers.into_iter().map(|performer| Figure {
        actor: performer.actor,
        name: performer.label,
        pose: region.pose_at(performer.actor, seconds).clone(),
        ground: region.ground_under(performer.actor),
        is_seated: performer.is_seated,
        is_awake: performer.is_awake,
        playing: region.playing(performer.actor).map(str::to_owned).collect(),
    });
    figures.collect()
}

fn prim(seen: VisiblePrim<'_>) -> Prim<'_> {
    let byte = |share: f32| (share * 255.0).round() as u8;
    let mut colours = [[0; 4]; MAX_FACES];
    for (face, (colour, opacity)) in colours.iter_mut().zip(seen.faces()) {
        let [red, green, blue] =
            if colour == Vec3::ONE { PLYWOOD } else { colour.to_array().map(byte) };
        *face = [red, green, blue, byte(opacity)];
    }
    let VisiblePrim { key, object, label: name, placement, size, is_awake, .. } = seen;
    let shape = shape_of(&seen);
    Prim { key: key.into(), object, name, placement, shape, size, colours, is_awake }
}
