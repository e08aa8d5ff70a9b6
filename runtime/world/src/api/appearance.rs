//! The prims and the land as a viewer would show them.

use glam::{Quat, Vec3};
use lslvm_animation::{Bone, Frame};
use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::{PRIM_COLOR, PRIM_OMEGA};

use super::Region;
use crate::model::attachment_points;
use crate::model::ids::ObjectId;
use crate::model::key::Key;
use crate::model::population::prim::Prim;
use crate::model::values::item;

/// A prim, as it is to be drawn.
pub struct VisiblePrim<'a> {
    pub key: Key,
    /// A number that the prims of one object share, and that object's name.
    pub object: u64,
    pub label: &'a str,
    /// In the region.
    pub placement: Frame,
    pub size: Vec3,
    /// Whether physics is moving it.
    pub is_awake: bool,
    prim: &'a Prim,
}

impl VisiblePrim<'_> {
    /// The values of a `PRIM_*` rule of the whole prim, if it has ever been set.
    pub fn rule(&self, code: i32) -> Option<&[Value]> {
        self.prim.parameters.get_if_set(code, 0)
    }

    /// The colour and the opacity of each face.
    pub fn faces(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let parameters = &self.prim.parameters;
        let set = (0..parameters.face_count()).map(|face| parameters.get_if_set(PRIM_COLOR, face));
        set.map(|values| values.map_or((Vec3::ONE, 1.0), |it| (item(it, 0), item(it, 1))))
    }
}

impl Region {
    /// The heights of the ground and of the water.
    pub fn land_heights(&self) -> (f32, f32) {
        (self.state.land.ground, self.state.land.water)
    }

    /// The prims at a time that is not before [`Region::now`], object by object from the oldest.
    /// What is worn on a screen is left out, and so is a root that a skeleton stands for.
    pub fn visible_prims(&mut self, seconds: f64) -> impl Iterator<Item = VisiblePrim<'_>> {
        let objects = self.state.population.objects.iter();
        let shown = objects.filter(|(_, object)| !object.is_stowed() && !object.is_hud());
        let mut shown = Vec::from_iter(shown.map(|(id, object)| (object.serial, id)));
        shown.sort_unstable();
        let roots =
            Vec::from_iter(shown.into_iter().map(|(_, id)| (id, self.root_as_seen(id, seconds))));
        let state = &self.state;
        roots.into_iter().flat_map(move |(id, root)| {
            let object = &state[id];
            // Physics does the turning of a physical object, and sitters would be left behind.
            let spins = !object.is_physical() && object.sitters.is_empty();
            let root = if spins { spun(root, &state[object.root()], seconds) } else { root };
            let prims = object.prims.iter().map(move |&prim| &state[prim]).enumerate();
            prims.skip(usize::from(object.actor.is_some())).map(move |(link, prim)| VisiblePrim {
                key: prim.key,
                object: object.serial,
                label: &state[object.root()].label,
                placement: match link {
                    0 => root,
                    _ => root.compose(spun(Frame::from(prim.local()), prim, seconds)),
                },
                size: prim.size,
                is_awake: object.is_awake(),
                prim,
            })
        })
    }

    /// The simulator has an attachment at its wearer's middle, but a viewer puts it on a bone.
    fn root_as_seen(&mut self, id: ObjectId, seconds: f64) -> Frame {
        let object = &self.state[id];
        let local = Frame::from(self.state[object.root()].local());
        let Some(actor) = object.wearer().map(|wearer| self.state[wearer].actor) else {
            return local;
        };
        let point = match attachment_points::bone_of(object.attachment_point()) {
            Some((bone, point)) => self.bones(actor, seconds)[bone.index()].compose(point),
            None => {
                let centre = Frame { position: Bone::PELVIS.offset(), ..Frame::default() };
                self.ground_under(actor).compose(centre)
            }
        };
        point.compose(local)
    }
}

/// Turns a prim as `llTargetOmega` has it turn in a viewer.
fn spun(place: Frame, prim: &Prim, seconds: f64) -> Frame {
    let omega = prim.parameters.get_if_set(PRIM_OMEGA, 0);
    let Some(omega) = omega.filter(|omega| item::<f32>(omega, 2) != 0.0) else { return place };
    let spin = item::<Vec3>(omega, 0) * item::<f32>(omega, 1);
    let Some(axis) = spin.try_normalize() else { return place };
    let angle = f64::from(spin.length()) * seconds % std::f64::consts::TAU;
    Frame { rotation: Quat::from_axis_angle(axis, angle as f32) * place.rotation, ..place }
}
