//! Where things are in the region, how fast they move, and how heavy they are.

use glam::Vec3;
use lslvm_animation::Bone;
use lslvm_physics::Bounds;

use super::RegionState;
use crate::model::ids::{AvatarId, ObjectId, Thing};
use crate::model::physique::{AVATAR_MASS, AVATAR_SIZE};
use crate::model::space::Placement;

impl RegionState {
    /// A thing's placement in the region. The root of an attachment is where its wearer is, as the
    /// simulator sees it.
    pub fn placement_of(&self, thing: Thing) -> Placement {
        match thing {
            Thing::Avatar(avatar) => match self[avatar].seat_prim() {
                Some(seat) => self.root_placement(self[seat].object).compose(self[avatar].local()),
                None => self[avatar].local(),
            },
            Thing::Prim(prim) if self.object_of(prim).root() == prim => {
                self.root_placement(self[prim].object)
            }
            Thing::Prim(prim) => self.root_placement(self[prim].object).compose(self[prim].local()),
        }
    }

    pub fn position_of(&self, thing: Thing) -> Vec3 {
        self.placement_of(thing).position
    }

    pub fn root_placement(&self, object: ObjectId) -> Placement {
        match self[object].wearer() {
            Some(wearer) => self.placement_of(Thing::Avatar(wearer)),
            None => self[self[object].root()].local(),
        }
    }

    /// In metres a second. A sitter moves with its seat, and an attachment with its wearer.
    pub fn velocity_of(&self, thing: Thing) -> Vec3 {
        let object = match thing {
            Thing::Prim(prim) => self.object_of(prim),
            Thing::Avatar(id) => match (self[id].seat_prim(), self[id].movement.speed()) {
                (Some(seat), _) => self.object_of(seat),
                (None, speed) => {
                    let worn = self.walk(&self[id].attachments);
                    let pulls = worn.flat_map(|&object| &self[object].motion);
                    let walker = self[id].walker.as_ref().filter(|walker| walker.drift.is_awake);
                    let gait = walker.map_or(self[id].local().rotation * Vec3::X * speed, |it| {
                        it.drift.velocity
                    });
                    return pulls.fold(gait, |sum, motion| sum + motion.velocity);
                }
            },
        };
        match object.wearer() {
            Some(wearer) => self.velocity_of(Thing::Avatar(wearer)),
            None => match &object.body {
                Some(body) if body.drift.is_awake => body.drift.velocity,
                _ => object.motion.as_ref().map_or(Vec3::ZERO, |motion| motion.velocity),
            },
        }
    }

    /// What the pose of an avatar, or of a root's skeleton, is relative to. One who stands has the soles
    /// at the bottom of its box. A sitter's position, and an object's, is that of the pelvis.
    pub fn ground_under(&self, thing: Thing) -> Placement {
        let height = match thing {
            Thing::Avatar(id) if !self[id].is_sitting() => AVATAR_SIZE.z / 2.0,
            _ => Bone::PELVIS.offset().z,
        };
        self.placement_of(thing).compose(Placement::at(Vec3::NEG_Z * height))
    }

    /// The box round an avatar, or round its ragdoll.
    pub fn bounds_of_avatar(&self, id: AvatarId) -> Bounds {
        let middle = self.position_of(Thing::Avatar(id));
        self[id]
            .doll()
            .map_or(Bounds::around(middle, AVATAR_SIZE / 2.0), |doll| doll.bounds(middle))
    }

    /// How fast physics or keyframes turn an object, in radians a second.
    pub fn spin_of(&self, id: ObjectId) -> Vec3 {
        let keyframes = self[id].motion.as_ref().and_then(|motion| motion.keyframes.as_ref());
        match (&self[id].body, keyframes) {
            (Some(body), _) if body.drift.is_awake => body.spin,
            (_, Some(keyframes)) => self.root_placement(id).rotation * keyframes.spin(),
            _ => Vec3::ZERO,
        }
    }

    /// The mass of an avatar, or of the whole object that a prim is in, in lindograms.
    pub fn mass_of(&self, thing: Thing) -> f32 {
        let Thing::Prim(prim) = thing else { return AVATAR_MASS };
        self.object_of(prim).material().mass_of(self.prims_in(self[prim].object))
    }
}
