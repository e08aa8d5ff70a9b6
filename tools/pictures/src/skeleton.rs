//! An avatar or an animated object in a film.

use std::ops::Range;
use std::sync::LazyLock;

use glam::{Quat, Vec3};
use lslvm_animation::{ActorId, BONE_COUNT, Bone, Frame, Pose};

use crate::track::{BoneTracks, Repeatable, Track};

static REST: LazyLock<Pose> = LazyLock::new(Pose::default);

/// One skeleton at one moment.
#[derive(Default)]
pub struct Figure {
    /// With the name, it tells this figure from the others from frame to frame.
    pub actor: ActorId,
    pub name: String,
    /// Where the ground would be under it, were it standing.
    pub ground: Frame,
    pub is_seated: bool,
    pub is_awake: bool,
    pub pose: Pose,
    pub playing: Vec<String>,
}

/// What a figure does.
#[derive(Debug, PartialEq)]
pub struct Role {
    pub is_seated: bool,
    /// Whether physics is moving it.
    pub is_awake: bool,
    pub playing: Vec<String>,
}

impl Repeatable for Role {
    fn repeats(&self, earlier: &Self) -> bool {
        self == earlier
    }
}

/// A figure, from when it comes until it goes.
pub struct Skeleton {
    pub name: String,
    pub colour: [u8; 3],
    /// The frames in which it is there.
    pub life: Range<u32>,
    pub role: Track<Role>,
    /// The parent of its pelvis, in the region.
    pub ground: Track<Frame>,
    rotations: BoneTracks<Quat>,
    positions: BoneTracks<Vec3>,
}

impl Skeleton {
    /// It has no pose until the same figure is recorded.
    pub(crate) fn new(frame: u32, figure: &Figure, colour: [u8; 3]) -> Self {
        Self {
            name: figure.name.clone(),
            colour,
            life: frame..frame,
            role: Track::new(
                frame,
                Role { is_seated: false, is_awake: false, playing: Vec::new() },
            ),
            ground: Track::new(frame, figure.ground),
            rotations: BoneTracks::default(),
            positions: BoneTracks::default(),
        }
    }

    pub(crate) fn record(&mut self, frame: u32, figure: Figure) {
        let Figure { ground, is_seated, is_awake, pose, playing, .. } = figure;
        self.life.end = frame + 1;
        self.role.record(frame, Role { is_seated, is_awake, playing });
        self.ground.record(frame, ground);
        self.rotations.record(frame, &pose.rotations, &REST.rotations);
        self.positions.record(frame, &pose.positions, &REST.positions);
    }

    /// Each bone's place in the region.
    pub fn bones(&self, frame: u32) -> [Frame; BONE_COUNT] {
        let (mut pose, ground) = (REST.clone(), self.ground.at(frame));
        self.rotations.apply(frame, &mut pose.rotations);
        self.positions.apply(frame, &mut pose.positions);
        pose.in_model_space().map(|bone| ground.compose(bone))
    }

    /// A bone relative to its parent, or the pelvis to [`Skeleton::ground`].
    pub fn local_track(&self, bone: Bone) -> Track<Frame> {
        let (index, mut pose) = (bone.index(), REST.clone());
        let (rotations, positions) = (self.rotations.of(index), self.positions.of(index));
        let mut local = |frame| {
            pose.rotations[index] = *rotations.map_or(&REST.rotations[index], |it| it.at(frame));
            pose.positions[index] = *positions.map_or(&REST.positions[index], |it| it.at(frame));
            pose.local(bone)
        };
        let mut track = Track::new(self.life.start, local(self.life.start));
        if rotations.is_some() || positions.is_some() {
            for frame in self.life.clone() {
                track.record(frame, local(frame));
            }
        }
        track
    }

    /// Whether it ever has this bone away from its rest.
    pub fn moves(&self, bone: Bone) -> bool {
        self.rotations.leaves_rest(bone.index(), &REST.rotations)
            || self.positions.leaves_rest(bone.index(), &REST.positions)
    }
}
