//! Draws the frames of a film as pixels.

mod backdrop;
mod lens;
mod lettering;
mod raster;

use glam::{Vec3, Vec4, Vec4Swizzles};
use lslvm_animation::{Bone, Frame};

use self::lens::{Lens, SAMPLES};
use self::lettering::Lettering;
use self::raster::{Raster, Sample, Triangle};
use crate::framing::Viewpoint;
use crate::{BodyPart, Film, Land, Mesh, Skeleton, colours};

/// Towards the light, in the region. It gives each side of a box a different brightness.
const SUN: Vec3 = Vec3::new(0.40, -0.17, 0.90);
/// In metres, how far above the head's joint a name stands.
const NAME_HEIGHT: f32 = 0.24;
/// In metres. What is flush with the ground would flicker if the ground hid anything less deep.
const GROUND_GIVE: f32 = 0.005;

pub struct Studio<'a> {
    film: &'a Film,
    viewpoint: &'a Viewpoint,
    tints_awake: bool,
    body: Vec<BodyPart>,
    /// The top of all that is ever seen.
    highest: f32,
    /// The latest backdrop, with the lens and the ground's height that it was made for.
    backdrop: Option<(Lens, f32, Vec<Sample>)>,
    raster: Raster,
}

/// One frame, while it is drawn.
struct Stage<'a> {
    lens: Lens,
    land: Land,
    raster: &'a mut Raster,
    /// What can be seen through, with its colour and its opacity. It is drawn last.
    glass: Vec<(Triangle, [u8; 3], u8)>,
}

impl<'a> Studio<'a> {
    pub fn new(film: &'a Film, viewpoint: &'a Viewpoint, tints_awake: bool) -> Self {
        let highest = film.bounds().map_or(f32::MAX, |[_, most]| most.z);
        let (body, raster) = (film.body(), Raster::default());
        Self { film, viewpoint, tints_awake, body, highest, backdrop: None, raster }
    }

    /// Row by row, from the top.
    pub fn draw(&mut self, frame: u32) -> Vec<[u8; 3]> {
        let (film, lens) = (self.film, Lens::new(self.viewpoint, frame));
        let land = film.land().at(frame).expect("each frame has land");
        self.clear(lens, land.ground);
        let mut stage = Stage { lens, land, raster: &mut self.raster, glass: Vec::new() };
        let tinted = |colour, is_awake| colours::tinted(colour, is_awake && self.tints_awake);

        let props = film.props().iter().enumerate();
        for (thing, prop) in props.filter(|(_, prop)| prop.life.contains(&frame)) {
            let (look, placed) = (prop.look.at(frame), *prop.placement.at(frame));
            let faces =
                look.colours.map(|[rgb @ .., opacity]| (tinted(rgb, look.is_awake), opacity));
            stage.add(&film.meshes()[look.mesh], placed, look.size, &faces, thing);
        }
        let present = Vec::from_iter(film.skeletons().iter().filter(|it| it.life.contains(&frame)));
        let head = Bone::named("mHead").expect("the skeleton has a head");
        let mut heads = Vec::new();
        for (index, skeleton) in present.iter().enumerate() {
            let (bones, thing) = (skeleton.bones(frame), film.props().len() + index);
            let colour = tinted(skeleton.colour, skeleton.role.at(frame).is_awake);
            for part in &self.body {
                let faces = [(part.colour(colour), u8::MAX)];
                stage.add(&part.mesh, bones[part.bone.index()], Vec3::ONE, &faces, thing);
            }
            heads.push(lens.transform(bones[head.index()]).transform_point3(Vec3::ZERO));
        }
        let mut pixels = stage.finish();

        let mut lettering = Lettering::new(&mut pixels);
        lettering.heading(&format!("{:.2} s", film.first_second + film.seconds(frame)));
        lettering.footing(&caption(&present, frame));
        for (skeleton, head) in present.iter().zip(heads).filter(|(_, head)| -head.z > lens.near) {
            let above = lens.project(head + Vec3::Y * NAME_HEIGHT).truncate() / SAMPLES as f32;
            lettering.name(above, &skeleton.name, skeleton.colour);
        }
        pixels
    }

    fn clear(&mut self, lens: Lens, ground: f32) {
        self.backdrop
            .take_if(|(old_lens, old_ground, _)| (*old_lens, *old_ground) != (lens, ground));
        let (_, _, samples) = self.backdrop.get_or_insert_with(|| {
            // A scene that is all under the ground is better seen than hidden.
            let give = if self.highest < ground { f32::INFINITY } else { GROUND_GIVE };
            (lens, ground, backdrop::sky_and_ground(&lens, ground, self.viewpoint.distance, give))
        });
        self.raster.0.clone_from(samples);
    }
}

impl Stage<'_> {
    /// `faces` has a colour and an opacity for each of the mesh's faces.
    fn add(
        &mut self,
        mesh: &Mesh,
        placed: Frame,
        size: Vec3,
        faces: &[([u8; 3], u8)],
        thing: usize,
    ) {
        let (transform, undo) = (self.lens.transform(placed), self.lens.eye.rotation.conjugate());
        let (sun, up) = (undo * SUN, undo * Vec3::Z);
        let corners = mesh.positions.iter().zip(&mesh.normals).map(|(&position, &normal)| {
            let normal = transform.transform_vector3(normal / size).normalize_or_zero();
            let brightness = 0.66 + 0.3 * normal.dot(sun) + 0.14 * normal.z;
            transform.transform_point3(position * size).extend(brightness.min(1.0))
        });
        let corners = Vec::from_iter(corners);
        let eye_height = self.lens.eye.position.z - self.land.ground.max(self.land.water);
        let height = |corner: Vec4| corner.xyz().dot(up) + eye_height;
        for indexes in &mesh.triangles {
            let triangle = indexes.map(|index| corners[usize::from(index)]);
            match faces[usize::from(mesh.faces[usize::from(indexes[0])])] {
                (_, 0) => {}
                (colour, u8::MAX) => {
                    self.raster.paint(&self.lens, triangle, colour, thing);
                    // A shadow falls straight down, so that it shows where a thing is and how high.
                    if self.lens.has_perspective && triangle.iter().any(|&it| height(it) > 0.0) {
                        let shadow = triangle.map(|it| it - (up * height(it)).extend(0.0));
                        self.raster.shade(&self.lens, shadow);
                    }
                }
                (colour, opacity) => self.glass.push((triangle, colour, opacity)),
            }
        }
    }

    fn finish(mut self) -> Vec<[u8; 3]> {
        self.raster.outline();
        backdrop::flood(self.raster, &self.lens, self.land);
        self.glass.sort_by(|a, b| raster::middle(a.0).z.total_cmp(&raster::middle(b.0).z));
        for (triangle, colour, opacity) in self.glass {
            self.raster.glaze(&self.lens, triangle, colour, f32::from(opacity) / 255.0);
        }
        self.raster.pixels()
    }
}

/// Who plays what. Those who play the same are counted together.
fn caption(present: &[&Skeleton], frame: u32) -> String {
    let mut groups: Vec<(&str, &[String], usize)> = Vec::new();
    for skeleton in present {
        let playing = &skeleton.role.at(frame).playing;
        match groups.iter_mut().find(|(_, same, _)| same == playing) {
            Some((.., count)) => *count += 1,
            None if playing.is_empty() => {}
            None => groups.push((&skeleton.name, playing, 1)),
        }
    }
    let words = groups.into_iter().map(|(name, playing, count)| match count {
        1 if name.is_empty() => playing.join(" + "),
        1 => format!("{name}: {}", playing.join(" + ")),
        _ => format!("{count} × {}", playing.join(" + ")),
    });
    words.collect::<Vec<_>>().join("   ")
}
