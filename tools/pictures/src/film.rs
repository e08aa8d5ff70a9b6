//! What a picture is drawn from. Only what changes from frame to frame takes memory.

use std::collections::HashMap;

use glam::Vec3;
use lslvm_animation::{ActorId, Bone, Frame};

use crate::track::{Repeatable, Track};
use crate::{BodyPart, Figure, Look, Mesh, Prim, Prop, Shape, Skeleton, body, colours};

/// The most figures that a film holds, over all its frames. It bounds the time that a recording
/// takes, and its memory where everything moves.
pub const MAX_FIGURES: usize = 50_000;
/// The most memory for the prims' tracks and meshes.
pub const MAX_PRIM_BYTES: usize = 32 << 20;
/// The most prims over all the frames. Those that are still take no memory, but they take time.
pub const MAX_PRIM_SIGHTINGS: usize = 20_000_000;

/// The heights of two level planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Land {
    pub ground: f32,
    pub water: f32,
}

impl Repeatable for Option<Land> {
    fn repeats(&self, earlier: &Self) -> bool {
        self == earlier
    }
}

/// Figures, prims and the land, frame by frame.
pub struct Film {
    /// Frames a second.
    rate: u16,
    /// The seconds that a picture's clock shows at the first frame.
    pub first_second: f64,
    frame_count: u32,
    land: Track<Option<Land>>,
    skeletons: Vec<Skeleton>,
    props: Vec<Prop>,
    /// Each mesh is made from the shape that has its index.
    shapes: Vec<Shape>,
    meshes: Vec<Mesh>,
    /// The indexes of the skeletons and the props that were in the latest frame.
    present_skeletons: HashMap<ActorId, usize>,
    present_props: HashMap<u128, usize>,
    /// By name, so that someone who comes back looks the same.
    figure_colours: HashMap<String, [u8; 3]>,
    /// What counts against the limits. An empty frame counts as one figure.
    figure_count: usize,
    prim_bytes: usize,
    prim_sightings: usize,
}

impl Film {
    pub fn new(rate: u16) -> Self {
        Self {
            rate,
            first_second: 0.0,
            frame_count: 0,
            land: Track::new(0, None),
            skeletons: Vec::new(),
            props: Vec::new(),
            shapes: Vec::new(),
            meshes: Vec::new(),
            present_skeletons: HashMap::new(),
            present_props: HashMap::new(),
            figure_colours: HashMap::new(),
            figure_count: 0,
            prim_bytes: 0,
            prim_sightings: 0,
        }
    }

    /// The seconds at which the next frame is to be taken; `None` if there is no room for one.
    pub fn next_time(&self) -> Option<f64> {
        let has_room = self.figure_count < MAX_FIGURES
            && self.prim_bytes < MAX_PRIM_BYTES
            && self.prim_sightings < MAX_PRIM_SIGHTINGS;
        has_room.then(|| self.duration())
    }

    /// Adds a frame in which figures stand on bare ground, at a height of zero.
    pub fn push(&mut self, figures: impl IntoIterator<Item = Figure>) {
        self.push_scene(figures, [], Land { ground: 0.0, water: 0.0 });
    }

    pub fn push_scene<'a>(
        &mut self,
        figures: impl IntoIterator<Item = Figure>,
        prims: impl IntoIterator<Item = Prim<'a>>,
        land: Land,
    ) {
        let (frame, figures_before) = (self.frame_count, self.figure_count);
        figures.into_iter().for_each(|figure| self.add_figure(figure));
        prims.into_iter().for_each(|prim| self.add_prim(prim));
        self.land.record(frame, Some(land));
        self.present_skeletons.retain(|_, &mut index| self.skeletons[index].life.end > frame);
        self.present_props.retain(|_, &mut index| self.props[index].life.end > frame);
        self.figure_count = self.figure_count.max(figures_before + 1);
        self.frame_count += 1;
    }

    fn add_figure(&mut self, figure: Figure) {
        let known = self.present_skeletons.get(&figure.actor).copied();
        let known = known.filter(|&index| self.skeletons[index].name == figure.name);
        let index = known.unwrap_or_else(|| {
            let fresh = colours::of_figure(self.figure_colours.len());
            let colour = *self.figure_colours.entry(figure.name.clone()).or_insert(fresh);
            self.present_skeletons.insert(figure.actor, self.skeletons.len());
            self.skeletons.push(Skeleton::new(self.frame_count, &figure, colour));
            self.skeletons.len() - 1
        });
        self.skeletons[index].record(self.frame_count, figure);
        self.figure_count += 1;
    }

    fn add_prim(&mut self, prim: Prim<'_>) {
        let Prim { key, object, name, placement, shape, size, colours, is_awake } = prim;
        let (frame, known) = (self.frame_count, self.present_props.get(&key).copied());
        let last_mesh = known.map(|index| self.props[index].look.last().mesh);
        let same_mesh = last_mesh.filter(|&mesh| self.shapes[mesh] == shape);
        // Once the film is full, new shapes could still make this one frame very large.
        let Some(mesh) = same_mesh.or_else(|| self.mesh_of(shape)) else { return };
        let look = Look { mesh, size, colours, is_awake };
        let (has_moved, has_changed) = match known.map(|index| &mut self.props[index]) {
            Some(prop) => {
                prop.life.end = frame + 1;
                (prop.placement.record(frame, placement), prop.look.record(frame, look))
            }
            None => {
                self.present_props.insert(key, self.props.len());
                self.prim_bytes += size_of::<Prop>() + name.len();
                self.props.push(Prop {
                    name: name.to_owned(),
                    object,
                    life: frame..frame + 1,
                    placement: Track::new(frame, placement),
                    look: Track::new(frame, look),
                });
                (true, true)
            }
        };
        self.prim_bytes += usize::from(has_moved) * size_of::<(u32, Frame)>()
            + usize::from(has_changed) * size_of::<(u32, Look)>();
        self.prim_sightings += 1;
    }

    /// Gives `None` if there is no room for another mesh.
    fn mesh_of(&mut self, shape: Shape) -> Option<usize> {
        let known = self.shapes.iter().position(|other| *other == shape);
        if known.is_some() || self.prim_bytes >= MAX_PRIM_BYTES {
            return known;
        }
        let mesh = shape.mesh();
        self.prim_bytes += size_of::<Shape>() + mesh.bytes();
        self.shapes.push(shape);
        self.meshes.push(mesh);
        Some(self.meshes.len() - 1)
    }

    /// Whether anything comes, goes, moves or changes its look, or anyone what they play.
    pub fn has_movement(&self) -> bool {
        let whole = 0..self.frame_count;
        let acts = |it: &Skeleton| it.life != whole || it.ground.changes() || it.role.changes();
        let moves = |it: &Prop| it.life != whole || it.placement.changes() || it.look.changes();
        self.skeletons.iter().any(acts) || self.props.iter().any(moves)
    }

    pub fn rate(&self) -> u16 {
        self.rate
    }

    /// How long it lasts, in seconds.
    pub fn duration(&self) -> f64 {
        self.seconds(self.frame_count)
    }

    pub fn frame_count(&self) -> usize {
        self.frame_count as usize
    }

    /// It is `None` only in a film that has no frame.
    pub fn land(&self) -> &Track<Option<Land>> {
        &self.land
    }

    /// The prims' shapes, each in a box of one metre about the origin.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    pub fn skeletons(&self) -> &[Skeleton] {
        &self.skeletons
    }

    /// The body that every skeleton has. Wings, a tail and hind limbs are in it only if they move.
    pub fn body(&self) -> Vec<BodyPart> {
        body::parts(|bone: Bone| self.skeletons.iter().any(|skeleton| skeleton.moves(bone)))
    }

    /// The least and the greatest corner of all that is ever seen.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let [mut least, mut most] = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        self.visit_extremes(&mut |point| (least, most) = (least.min(point), most.max(point)));
        least.cmple(most).all().then_some([least, most])
    }

    /// Visits points whose hull holds all that is ever seen.
    pub(crate) fn visit_extremes(&self, visit: &mut dyn FnMut(Vec3)) {
        for prop in &self.props {
            prop.key_frames().flat_map(|frame| prop.corners(frame)).for_each(&mut *visit);
        }
        let body = self.body();
        for skeleton in &self.skeletons {
            for bones in skeleton.life.clone().map(|frame| skeleton.bones(frame)) {
                body.iter().flat_map(|part| part.extremes(&bones)).for_each(&mut *visit);
            }
        }
    }

    pub(crate) fn frames(&self) -> std::ops::Range<u32> {
        0..self.frame_count
    }

    /// The numbers of up to `most` frames, evenly spaced from the first to the last.
    pub(crate) fn spread(&self, most: u32) -> impl ExactSizeIterator<Item = u32> {
        let count = self.frame_count.min(most);
        (0..count).map(move |index| index * (self.frame_count - 1) / (count - 1).max(1))
    }

    pub(crate) fn seconds(&self, frame: u32) -> f64 {
        f64::from(frame) / f64::from(self.rate)
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use lslvm_animation::{BONE_COUNT, Crowd, Pose};

    use super::*;
    use crate::Role;

    /// Each part changes at a pace of its own, and comes back to what it was.
    fn figure(frame: usize, index: usize) -> Figure {
        let phase = |pace: usize| (frame / pace + index) % 3;
        let mut pose = Pose::default();
        pose.rotations[BONE_COUNT - 1 - frame / 4] = Quat::from_rotation_x(phase(1) as f32);
        pose.positions[index] += Vec3::Y * phase(2) as f32;
        pose.rotations[7].x = [0.0, -0.0, 0.0][phase(3)];
        Figure {
            actor: ActorId::default(),
            name: phase(5).to_string(),
            ground: Frame { position: Vec3::X * phase(7) as f32, ..Frame::default() },
            is_seated: phase(4) == 0,
            is_awake: phase(3) == 0,
            pose,
            playing: vec!["wave".into(); phase(6)],
        }
    }

    #[test]
    fn a_film_gives_back_exactly_what_it_was_given() {
        let mut crowd = Crowd::default();
        let actors = [(); 3].map(|()| crowd.add_actor());
        let figures = |frame: usize| {
            (0..frame / 2 % 4).map(move |it| Figure { actor: actors[it], ..figure(frame, it) })
        };
        let mut film = Film::new(10);
        (0..60).for_each(|frame| film.push(figures(frame)));
        for frame in 0..60 {
            let present = || film.skeletons().iter().filter(|it| it.life.contains(&frame));
            assert_eq!(present().count(), figures(frame as usize).count());
            for given in figures(frame as usize) {
                let Figure { name, ground, is_seated, is_awake, pose, playing, .. } = given;
                let kept = present().find(|skeleton| skeleton.name == name).unwrap();
                assert_eq!(*kept.role.at(frame), Role { is_seated, is_awake, playing });
                assert_eq!(kept.bones(frame), pose.in_model_space().map(|it| ground.compose(it)));
                for bone in Bone::all() {
                    // The text shows the sign of a zero, which `==` does not.
                    let local = *kept.local_track(bone).at(frame);
                    assert_eq!(format!("{local:?}"), format!("{:?}", pose.local(bone)));
                }
            }
        }
    }

    #[test]
    fn a_bone_moves_only_if_its_value_differs_from_its_rest() {
        let mut film = Film::new(10);
        (0..4).for_each(|frame| film.push([figure(frame, 1)]));
        let moved = Bone::all().filter(|&bone| film.skeletons[0].moves(bone)).map(Bone::index);
        assert_eq!(Vec::from_iter(moved), [1, BONE_COUNT - 1]);
    }
}
