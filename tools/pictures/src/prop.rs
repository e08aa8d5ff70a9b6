//! A prim in a film.

use std::ops::Range;

use glam::Vec3;
use lslvm_animation::Frame;

use crate::Shape;
use crate::track::{Repeatable, Track};

/// A box that is cut and hollow has this many faces, and no shape has more.
pub const MAX_FACES: usize = 9;

/// One prim at one moment.
pub struct Prim<'a> {
    /// It tells this prim from the others from frame to frame.
    pub key: u128,
    /// A number that the prims of one object share, and that object's name.
    pub object: u64,
    pub name: &'a str,
    /// In the region.
    pub placement: Frame,
    pub shape: Shape,
    pub size: Vec3,
    pub colours: [[u8; 4]; MAX_FACES],
    pub is_awake: bool,
}

/// A prim, from when it comes until it goes.
pub struct Prop {
    /// The name of the object that it was first seen in, and a number that its prims share.
    pub name: String,
    pub object: u64,
    /// The frames in which it is there.
    pub life: Range<u32>,
    /// In the region.
    pub placement: Track<Frame>,
    pub look: Track<Look>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    /// An index into [`crate::Film::meshes`].
    pub mesh: usize,
    pub size: Vec3,
    /// Red, green, blue and opacity, by face. A face that the shape lacks has no opacity.
    pub colours: [[u8; 4]; MAX_FACES],
    /// Whether physics is moving it.
    pub is_awake: bool,
}

impl Repeatable for Look {
    fn repeats(&self, earlier: &Self) -> bool {
        self == earlier
    }
}

impl Prop {
    /// The corners of its box in the region, or none while it cannot be seen.
    pub(crate) fn corners(&self, frame: u32) -> impl Iterator<Item = Vec3> {
        let (place, look) = (self.placement.at(frame), self.look.at(frame));
        let is_seen = look.colours.iter().any(|&[.., opacity]| opacity > 0);
        (0..if is_seen { 8 } else { 0 }).map(move |corner| {
            let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
            place.position + place.rotation * (signs * look.size)
        })
    }

    /// The frames at which it appears, moves or changes. They are in no order, and can repeat.
    pub(crate) fn key_frames(&self) -> impl Iterator<Item = u32> {
        let moves = self.placement.keys().iter().map(|&(frame, _)| frame);
        moves.chain(self.look.keys().iter().map(|&(frame, _)| frame))
    }
}
