//! The poses that a picture is drawn from. Only what changes from frame to frame takes memory.

use glam::{Quat, Vec3};
use lslvm_animation::{BONE_COUNT, Bone, Frame, Pose};

use crate::track::{BoneTracks, Repeatable, Track};

/// The most figures that a film holds, over all its frames. It bounds the time that a recording
/// takes, and its memory where everything moves.
pub const MAX_FIGURES: usize = 50_000;

/// One skeleton at one moment.
pub struct Figure {
    pub name: String,
    /// Where the ground would be under it, were it standing.
    pub ground: Frame,
    pub is_seated: bool,
    pub pose: Pose,
    pub playing: Vec<String>,
}

/// Figures, frame by frame.
pub struct Film {
    /// Frames a second.
    rate: u16,
    frame_count: usize,
    /// How many figures there are in all the frames. An empty frame counts as one.
    figure_count: usize,
    /// How many of the slots each frame fills.
    filled: Track<usize>,
    slots: Vec<Slot>,
    rest: Pose,
}

/// The figures that have the same index in their frames. They are one performer, until someone
/// ahead of it comes or goes.
#[derive(Default)]
struct Slot {
    role: Track<Role>,
    ground: Track<Frame>,
    rotations: BoneTracks<Quat>,
    positions: BoneTracks<Vec3>,
}

/// Who a figure is, and what it does.
#[derive(Default, PartialEq)]
pub(crate) struct Role {
    pub name: String,
    pub is_seated: bool,
    pub playing: Vec<String>,
}

impl Repeatable for Role {
    fn repeats(&self, earlier: &Self) -> bool {
        self == earlier
    }
}

/// One figure in a film, whose parts are looked up when they are asked for.
#[derive(Clone, Copy)]
pub(crate) struct Shot<'a> {
    slot: &'a Slot,
    frame: u32,
    rest: &'a Pose,
}

impl Film {
    pub fn new(rate: u16) -> Self {
        Self {
            rate,
            frame_count: 0,
            figure_count: 0,
            filled: Track::default(),
            slots: Vec::new(),
            rest: Pose::default(),
        }
    }

    /// The seconds at which the next frame is to be taken; `None` if there is no room for one.
    pub fn next_time(&self) -> Option<f64> {
        (self.figure_count < MAX_FIGURES).then(|| self.duration())
    }

    pub fn push(&mut self, figures: impl IntoIterator<Item = Figure>) {
        let (frame, mut filled) = (self.frame_count as u32, 0);
        for Figure { name, ground, is_seated, pose, playing } in figures {
            if filled == self.slots.len() {
                self.slots.push(Slot::default());
            }
            let slot = &mut self.slots[filled];
            slot.role.record(frame, Role { name, is_seated, playing });
            slot.ground.record(frame, ground);
            slot.rotations.record(frame, &pose.rotations, &self.rest.rotations);
            slot.positions.record(frame, &pose.positions, &self.rest.positions);
            filled += 1;
        }
        self.filled.record(frame, filled);
        self.figure_count += filled.max(1);
        self.frame_count += 1;
    }

    /// Whether anyone changes place, or what they play.
    pub fn has_movement(&self) -> bool {
        let differ = |(a, b): (Shot<'_>, Shot<'_>)| {
            a.ground() != b.ground() || a.role().playing != b.role().playing
        };
        (1..self.frame_count).any(|frame| self.shots(frame - 1).zip(self.shots(frame)).any(differ))
    }

    /// How long it lasts, in seconds.
    pub fn duration(&self) -> f64 {
        self.seconds(self.frame_count)
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// The figures of one frame.
    pub(crate) fn shots(&self, frame: usize) -> impl Iterator<Item = Shot<'_>> {
        let frame = frame as u32;
        let slots = &self.slots[..*self.filled.at(frame)];
        slots.iter().map(move |slot| Shot { slot, frame, rest: &self.rest })
    }

    pub(crate) fn all_shots(&self) -> impl Iterator<Item = Shot<'_>> {
        (0..self.frame_count).flat_map(|frame| self.shots(frame))
    }

    /// Whether any figure ever has this bone away from its rest.
    pub(crate) fn moves(&self, bone: Bone) -> bool {
        self.slots.iter().any(|slot| {
            slot.rotations.leaves_rest(bone.index()) || slot.positions.leaves_rest(bone.index())
        })
    }

    /// The numbers of up to `most` frames, evenly spaced from the first to the last.
    pub(crate) fn spread(&self, most: usize) -> impl ExactSizeIterator<Item = usize> {
        let count = self.frame_count.min(most);
        (0..count).map(move |index| index * (self.frame_count - 1) / (count - 1).max(1))
    }

    pub(crate) fn seconds(&self, frame: usize) -> f64 {
        frame as f64 / f64::from(self.rate)
    }
}

impl<'a> Shot<'a> {
    pub fn role(self) -> &'a Role {
        self.slot.role.at(self.frame)
    }

    pub fn ground(self) -> Frame {
        *self.slot.ground.at(self.frame)
    }

    /// Each bone's place in the world.
    pub fn bones(self) -> [Frame; BONE_COUNT] {
        let (mut pose, ground) = (self.rest.clone(), self.ground());
        self.slot.rotations.apply(self.frame, &mut pose.rotations);
        self.slot.positions.apply(self.frame, &mut pose.positions);
        pose.in_model_space().map(|bone| ground.compose(bone))
    }

    /// Sets one bone of `pose` as this figure has it.
    pub fn copy_bone(self, bone: Bone, pose: &mut Pose) {
        let (Self { slot, frame, rest }, bone) = (self, bone.index());
        pose.rotations[bone] = slot.rotations.at(bone, frame).unwrap_or(rest.rotations[bone]);
        pose.positions[bone] = slot.positions.at(bone, frame).unwrap_or(rest.positions[bone]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each part changes at a pace of its own, and comes back to what it was.
    fn figure(frame: usize, index: usize) -> Figure {
        let phase = |pace: usize| (frame / pace + index) % 3;
        let mut pose = Pose::default();
        pose.rotations[BONE_COUNT - 1 - frame / 4] = Quat::from_rotation_x(phase(1) as f32);
        pose.positions[index] += Vec3::Y * phase(2) as f32;
        pose.rotations[7].x = [0.0, -0.0, 0.0][phase(3)];
        Figure {
            name: phase(5).to_string(),
            ground: Frame { position: Vec3::X * phase(7) as f32, ..Frame::default() },
            is_seated: phase(4) == 0,
            pose,
            playing: vec!["wave".into(); phase(6)],
        }
    }

    #[test]
    fn a_film_gives_back_exactly_what_it_was_given() {
        let figures = |frame: usize| (0..frame / 2 % 4).map(move |index| figure(frame, index));
        let mut film = Film::new(10);
        (0..60).for_each(|frame| film.push(figures(frame)));
        for frame in 0..60 {
            assert_eq!(film.shots(frame).count(), figures(frame).count());
            for (shot, given) in film.shots(frame).zip(figures(frame)) {
                let Figure { name, ground, is_seated, pose, playing } = given;
                assert!(*shot.role() == Role { name, is_seated, playing });
                assert_eq!(shot.bones(), pose.in_model_space().map(|bone| ground.compose(bone)));
                let mut copy = figure(frame + 1, 0).pose;
                Bone::all().for_each(|bone| shot.copy_bone(bone, &mut copy));
                // The text shows the sign of a zero, which `==` does not.
                assert_eq!(format!("{copy:?}"), format!("{pose:?}"));
            }
        }
    }

    #[test]
    fn a_bone_moves_only_if_its_value_differs_from_its_rest() {
        let mut film = Film::new(10);
        (0..4).for_each(|frame| film.push([figure(frame, 1)]));
        let moved = Bone::all().filter(|&bone| film.moves(bone)).map(Bone::index);
        assert_eq!(Vec::from_iter(moved), [1, BONE_COUNT - 1]);
    }
}
