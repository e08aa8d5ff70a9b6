//! Draws a frame of a film: the figures from the front and the side, with the time and the names.

use glam::{Quat, Vec2, Vec3};
use lslvm_animation::{Bone, Frame, Lod};
use tiny_skia::Pixmap;

use crate::canvas::{Canvas, Ink, LETTER_WIDTH};
use crate::film::{Film, Role, Shot};

/// In pixels: the most room for the figures, and the room above and below them.
const ROOM: Vec2 = Vec2::new(880.0, 290.0);
const HEADER: f32 = 30.0;
const FOOTER: f32 = 56.0;
const NARROWEST_VIEW: f32 = 220.0;
const TEXT_MARGIN: usize = 10;

/// In metres.
const CLEARANCE: f32 = 0.2;
const STANDING_HEIGHT: f32 = 1.85;
pub const HEAD_WIDTH: f32 = 0.21;

/// A part of the body, from one bone to another.
#[derive(Clone, Copy)]
pub struct Limb {
    pub from: Bone,
    pub to: Bone,
    /// In metres.
    pub width: f32,
    pub ink: Ink,
}

pub struct Studio<'a> {
    film: &'a Film,
    pub size: [u16; 2],
    limbs: Vec<Limb>,
    views: [View; 2],
    /// Pixels in a metre.
    scale: f32,
    /// The height in the world that is at the top of the figures' room, and the floor's.
    top: f32,
    floor: f32,
}

struct View {
    name: &'static str,
    /// The directions in the world that are to the right, and towards the eye.
    right: Vec3,
    near: Vec3,
    /// The distance along `right` that is in the middle.
    middle: f32,
    /// In pixels.
    left: f32,
    width: f32,
}

/// The classic body, and those Bento bones, but for the face's, that the film moves.
pub fn limbs(film: &Film) -> Vec<Limb> {
    let limb = |to: Bone| {
        let (from, name) = (to.parent()?, to.name());
        let is_body = to.level() <= Lod::BODY;
        if name.starts_with("mEye")
            || name == "mSkull"
            || to.level() == Lod::FULL
            || !(is_body || film.moves(to) || (from.level() > Lod::BODY && film.moves(from)))
        {
            return None;
        }
        let is_limb = is_body && !name.starts_with("mHip") && !name.starts_with("mCollar");
        let (ink, width) = match (name.ends_with("Left"), name.ends_with("Right")) {
            (true, _) if is_limb => (Ink::Left, 0.07),
            (_, true) if is_limb => (Ink::Right, 0.07),
            (left, right) if !is_body => (
                if left {
                    Ink::Left
                } else if right {
                    Ink::Right
                } else {
                    Ink::Faint
                },
                0.016,
            ),
            _ => (Ink::Body, if name == "mHead" || name == "mNeck" { 0.06 } else { 0.1 }),
        };
        Some(Limb { from, to, width, ink })
    };
    Bone::all().filter_map(limb).collect()
}

impl<'a> Studio<'a> {
    /// The camera stands still, and takes in all that happens.
    pub fn new(film: &'a Film) -> Self {
        let limbs = limbs(film);
        let (mut least, mut most) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for bones in film.all_shots().map(Shot::bones) {
            for position in limbs.iter().map(|limb| bones[limb.to.index()].position) {
                (least, most) = (least.min(position), most.max(position));
            }
        }
        let standing = film
            .all_shots()
            .filter(|shot| !shot.role().is_seated)
            .map(|shot| shot.ground().position.z);
        let floor = standing.reduce(f32::min).unwrap_or(least.z);
        let top = most.z.max(floor + STANDING_HEIGHT) + CLEARANCE;
        let span = (most - least + 2.0 * CLEARANCE).with_z(top - least.z.min(floor));
        let scale = (ROOM.y / span.z).min((ROOM.x - NARROWEST_VIEW) / (span.x + span.y));
        let [front, side] =
            [span.y, span.x].map(|metres| (metres * scale).max(NARROWEST_VIEW).ceil());
        let view = |name, right: Vec3, left, width| View {
            name,
            right,
            near: right.cross(Vec3::Z),
            middle: least.midpoint(most).dot(right),
            left,
            width,
        };
        let views = [view("front", Vec3::Y, 0.0, front), view("side", Vec3::X, front, side)];
        let size =
            [front + side, HEADER + (span.z * scale).ceil() + FOOTER].map(|pixels| pixels as u16);
        Self { film, size, limbs, views, scale, top, floor }
    }

    pub fn draw(&self, frame: usize) -> Pixmap {
        let mut canvas = Canvas::new(self.size);
        let bodies: Vec<_> = self.film.shots(frame).map(Shot::bones).collect();
        let (floor, bottom) =
            (HEADER + (self.top - self.floor) * self.scale + 4.0, f32::from(self.size[1]));
        for view in &self.views {
            let ends =
                [view.left + 12.0, view.left + view.width - 12.0].map(|x| Vec2::new(x, floor));
            canvas.line(ends[0], ends[1], 3.0, Ink::Floor);
            let label = view.left + (view.width - (view.name.len() * LETTER_WIDTH) as f32) / 2.0;
            canvas.text([label as usize, (bottom - FOOTER) as usize + 10], view.name, Ink::Faint);
            let mut far_first: Vec<_> = bodies.iter().collect();
            far_first.sort_by(|a, b| {
                a[0].position.dot(view.near).total_cmp(&b[0].position.dot(view.near))
            });
            far_first.into_iter().for_each(|bones| self.draw_body(&mut canvas, view, bones));
        }
        canvas.text([TEXT_MARGIN, 8], &format!("{:.2} s", self.film.seconds(frame)), Ink::Body);
        let roles = self.film.shots(frame).map(Shot::role);
        canvas.text([TEXT_MARGIN, bottom as usize - 23], &caption(roles), Ink::Body);
        canvas.0
    }

    fn draw_body(&self, canvas: &mut Canvas, view: &View, bones: &[Frame]) {
        let mut strokes: Vec<_> = (self.limbs.iter())
            .map(|limb| {
                (
                    bones[limb.from.index()].position,
                    bones[limb.to.index()].position,
                    limb.width,
                    limb.ink,
                )
            })
            .collect();
        strokes.extend(extremities(bones));
        let depth = |&(from, to, ..): &(Vec3, Vec3, f32, Ink)| from.midpoint(to).dot(view.near);
        // What is level with the body keeps one order, and does not flicker.
        strokes.sort_by_key(|stroke| {
            ((depth(stroke) - bones[0].position.dot(view.near)) / 0.12).round() as i32
        });
        let place = |point: Vec3| {
            let across =
                view.left + view.width / 2.0 + (point.dot(view.right) - view.middle) * self.scale;
            Vec2::new(across, HEADER + (self.top - point.z) * self.scale)
        };
        for (from, to, width, ink) in strokes {
            canvas.line(place(from), place(to), (width * self.scale).max(1.0), ink);
        }
    }
}

/// The head, a nose that shows where it looks, and the hands.
fn extremities(bones: &[Frame]) -> impl Iterator<Item = (Vec3, Vec3, f32, Ink)> {
    let parts = [
        ("mHead", Vec3::new(0.01, 0.0, 0.09), Vec3::new(0.01, 0.0, 0.11), HEAD_WIDTH, Ink::Body),
        ("mHead", Vec3::new(0.1, 0.0, 0.08), Vec3::new(0.125, 0.0, 0.08), 0.04, Ink::Body),
        ("mWristLeft", Vec3::Y * 0.03, Vec3::Y * 0.09, 0.06, Ink::Left),
        ("mWristRight", Vec3::NEG_Y * 0.03, Vec3::NEG_Y * 0.09, 0.06, Ink::Right),
    ];
    parts.into_iter().filter_map(|(bone, from, to, width, ink)| {
        let bone = bones[Bone::named(bone)?.index()];
        let [from, to] = [from, to]
            .map(|position| bone.compose(Frame { position, rotation: Quat::IDENTITY }).position);
        Some((from, to, width, ink))
    })
}

/// Who plays what. Those who play the same are counted together.
fn caption<'a>(roles: impl Iterator<Item = &'a Role>) -> String {
    let mut groups: Vec<(&Role, usize)> = Vec::new();
    for role in roles {
        match groups.iter_mut().find(|(first, _)| first.playing == role.playing) {
            Some((_, count)) => *count += 1,
            None => groups.push((role, 1)),
        }
    }
    let words = groups.into_iter().map(|(Role { name, playing, .. }, count)| match count {
        1 if name.is_empty() => playing.join(" + "),
        1 => format!("{name}: {}", playing.join(" + ")),
        _ => format!("{count} × {}", playing.join(" + ")),
    });
    words.collect::<Vec<_>>().join("   ")
}
