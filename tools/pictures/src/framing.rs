//! Where the eye is, and what it takes in.

use std::collections::BTreeSet;
use std::iter::successors;

use glam::{Mat3, Quat, Vec2, Vec3};
use lslvm_animation::{Bone, Frame};

use crate::{BodyPart, Film, Skeleton};

/// A picture's size in pixels.
pub const SIZE: [usize; 2] = [640, 400];
/// The share of its width and its height that the subject may fill. The rest is for the words.
const FILLED: Vec2 = Vec2::new(0.92, 0.8);
/// Half of the height that is seen from a corner, a metre from the eye.
const CORNER_SPREAD: f32 = 0.27;
/// In metres, how far the eye of a flat view is from its subject.
const FLAT_DISTANCE: f32 = 2.0;
/// In metres, how much is drawn in front of a bone that is in focus.
const BONE_CLEARANCE: f32 = 0.2;
/// How many names an error offers.
const MOST_OFFERED: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// From the east, which an avatar that has not turned faces.
    Front,
    /// From the south.
    Side,
    /// With north at the top.
    Top,
    /// From above the south-east. Only this one has perspective.
    #[default]
    Corner,
}

#[derive(Default)]
pub struct Framing {
    pub view: View,
    /// What the eye follows: the name of a figure, an object or a bone, or `FIGURE.BONE`.
    pub focus: Option<String>,
    pub tints_awake: bool,
}

pub struct Viewpoint {
    /// From the eye's axes to the region's. The eye has X to the right and Y up, and looks along -Z.
    pub rotation: Quat,
    /// Where the eye is in each frame. The last holds from there on.
    positions: Vec<Vec3>,
    pub has_perspective: bool,
    /// Half of the height that is seen: with perspective, a metre from the eye.
    pub spread: f32,
    /// What is nearer than this is not drawn.
    pub near: f32,
    /// How far it is to the back of the subject.
    pub distance: f32,
}

impl Viewpoint {
    pub fn new(film: &Film, framing: &Framing) -> Result<Self, String> {
        let mut fit = Fit::new(framing.view);
        let Some(name) = &framing.focus else {
            film.visit_extremes(&mut |point| fit.take_in(point));
            if film.props().is_empty() && film.skeletons().is_empty() {
                return Err("there was nothing to draw".into());
            }
            // Prims that can never be seen still say where to look.
            if fit.is_empty() {
                film.props().iter().for_each(|prop| fit.take_in(prop.placement.at(0).position));
            }
            return Ok(fit.viewpoint(vec![Vec3::ZERO], None));
        };
        let subject = Subject::named(film, name).ok_or_else(|| unknown(film, name))?;
        let mut anchors = Vec::new();
        for frame in film.frames() {
            let found = subject.locate(film, frame).map(|(anchor, points)| {
                fit.take_in(Vec3::ZERO);
                points.into_iter().for_each(|point| fit.take_in(point - anchor));
                anchor
            });
            // The eye waits where the subject will appear, and stays where it was last seen.
            if let Some(anchor) = found.or(anchors.last().copied()) {
                anchors.resize(frame as usize + 1, anchor);
            }
        }
        let is_bone = matches!(subject, Subject::Parts { .. } if !is_named(film, name));
        Ok(fit.viewpoint(anchors, is_bone.then_some(BONE_CLEARANCE)))
    }

    pub fn eye(&self, frame: u32) -> Frame {
        let position = self.positions[(frame as usize).min(self.positions.len() - 1)];
        Frame { position, rotation: self.rotation }
    }
}

enum Subject<'a> {
    Object(&'a str),
    /// Those parts of a figure's body that hang from one bone.
    Parts {
        figure: &'a str,
        bone: Bone,
        parts: Vec<BodyPart>,
    },
}

impl<'a> Subject<'a> {
    fn named(film: &'a Film, name: &'a str) -> Option<Self> {
        let (figure, bone) = if is_named(film, name) {
            (name, Bone::PELVIS)
        } else if film.props().iter().any(|prop| prop.name == name) {
            return Some(Self::Object(name));
        } else if let Some((figure, bone)) = name.rsplit_once('.') {
            (Some(figure).filter(|figure| is_named(film, figure))?, Bone::named(bone)?)
        } else {
            (film.skeletons().first()?.name.as_str(), Bone::named(name)?)
        };
        let mut parts = film.body();
        parts.retain(|part| successors(Some(part.bone), |it| it.parent()).any(|it| it == bone));
        Some(Self::Parts { figure, bone, parts })
    }

    /// The point for the eye to follow, and those to take in. Of several that have the name, it is
    /// the oldest that is there.
    fn locate(&self, film: &Film, frame: u32) -> Option<(Vec3, Vec<Vec3>)> {
        match self {
            Self::Object(name) => {
                let present = || film.props().iter().filter(|prop| prop.life.contains(&frame));
                let root = present().find(|prop| prop.name == *name)?;
                let prims = present().filter(|prop| prop.object == root.object);
                let corners = prims.flat_map(|prop| prop.corners(frame));
                Some((root.placement.at(frame).position, corners.collect()))
            }
            Self::Parts { figure, bone, parts } => {
                let is_it = |it: &&Skeleton| it.name == *figure && it.life.contains(&frame);
                let skeleton = film.skeletons().iter().find(is_it)?;
                let bones = skeleton.bones(frame);
                let points = Vec::from_iter(parts.iter().flat_map(|part| part.extremes(&bones)));
                let anchor = match points.len() {
                    // To follow the pelvis itself would hide how it sways.
                    _ if *bone == Bone::PELVIS => {
                        let at_rest = Frame { position: bone.offset(), ..Frame::default() };
                        skeleton.ground.at(frame).compose(at_rest).position
                    }
                    0 => bones[bone.index()].position,
                    count => {
                        points.iter().map(|&it| it - points[0]).sum::<Vec3>() / count as f32
                            + points[0]
                    }
                };
                Some((anchor, points))
            }
        }
    }
}

fn is_named(film: &Film, name: &str) -> bool {
    film.skeletons().iter().any(|skeleton| skeleton.name == name)
}

fn unknown(film: &Film, name: &str) -> String {
    let figures = film.skeletons().iter().map(|skeleton| &skeleton.name);
    let names = BTreeSet::from_iter(figures.chain(film.props().iter().map(|prop| &prop.name)));
    let names = names.into_iter().filter(|name| !name.is_empty()).take(MOST_OFFERED);
    let offered = String::from_iter(names.map(|name| format!("{name:?}, ")));
    format!(
        "nothing in the picture is called {name:?}: try {offered}a bone such as mWristLeft, or AVATAR.BONE"
    )
}

/// Pushes the four sides of what is seen outwards, until they hold every point.
struct Fit {
    rotation: Quat,
    has_perspective: bool,
    /// How the sides lean, across and up.
    slopes: Vec2,
    /// Where they cross the plane through the origin, and in Z the depths that the points have.
    least: Vec3,
    most: Vec3,
}

impl Fit {
    const ASPECT: Vec2 = Vec2::new(SIZE[0] as f32 / SIZE[1] as f32, 1.0);
    /// In metres, half of the smallest subject.
    const SMALLEST: f32 = 0.03;

    fn new(view: View) -> Self {
        let (backwards, upwards) = match view {
            View::Front => (Vec3::X, Vec3::Z),
            View::Side => (Vec3::NEG_Y, Vec3::Z),
            View::Top => (Vec3::Z, Vec3::Y),
            View::Corner => (Vec3::new(0.78, -0.62, 0.42).normalize(), Vec3::Z),
        };
        let right = upwards.cross(backwards).normalize();
        let has_perspective = view == View::Corner;
        Self {
            rotation: Quat::from_mat3(&Mat3::from_cols(right, backwards.cross(right), backwards)),
            has_perspective,
            slopes: Self::ASPECT * FILLED * if has_perspective { CORNER_SPREAD } else { 0.0 },
            least: Vec3::INFINITY,
            most: Vec3::NEG_INFINITY,
        }
    }

    fn take_in(&mut self, point: Vec3) {
        let point = self.rotation.conjugate() * point;
        let lean = (self.slopes * point.z).extend(0.0);
        (self.least, self.most) = (self.least.min(point - lean), self.most.max(point + lean));
    }

    fn is_empty(&self) -> bool {
        self.least.x > self.most.x
    }

    /// The points were relative to the anchors. With a clearance, what is further than that in front
    /// of them is cut away.
    fn viewpoint(self, anchors: Vec<Vec3>, clearance: Option<f32>) -> Viewpoint {
        let half = (self.most - self.least).truncate() / 2.0;
        let (back, spread) = if self.has_perspective {
            let nearest = self.most.z + Self::SMALLEST / CORNER_SPREAD;
            ((half / self.slopes).max_element().max(nearest), CORNER_SPREAD)
        } else {
            let spread = (half / Self::ASPECT / FILLED).max_element().max(Self::SMALLEST);
            (self.most.z + FLAT_DISTANCE, spread)
        };
        let offset = self.rotation * self.least.midpoint(self.most).with_z(back);
        let gap = back - self.most.z;
        Viewpoint {
            rotation: self.rotation,
            positions: anchors.into_iter().map(|anchor| anchor + offset).collect(),
            has_perspective: self.has_perspective,
            spread,
            near: clearance.map_or(0.0, |clearance| gap - clearance).max(gap / 20.0),
            distance: back - self.least.z,
        }
    }
}
