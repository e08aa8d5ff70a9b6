//! The objects, prims, scripts and avatars of a region, and the indexes that find them.
//!
//! Where things are is private to this module. [`Population::set_placement`] is the one way to move
//! a prim or an avatar, so whatever must follow a move is written once, there.

pub mod avatar;
pub mod grid;
pub mod object;
pub mod prim;
pub mod roster;
mod scenery;
pub mod script;
mod shapes;

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use self::avatar::Avatar;
use self::grid::Grid;
use self::object::{Object, Whereabouts};
use self::prim::Prim;
use self::roster::Roster;
use self::scenery::Scenery;
use self::script::Script;
use super::census::Census;
use super::ids::{AvatarId, ObjectId, PrimId, ScriptId, Thing};
use super::key::Key;
use super::space::Placement;

#[derive(Default)]
pub(crate) struct Population {
    pub objects: SlotMap<ObjectId, Object>,
    pub prims: SlotMap<PrimId, Prim>,
    pub scripts: SlotMap<ScriptId, Script>,
    /// Includes those who have left, and those of other regions who own something here.
    pub avatars: SlotMap<AvatarId, Avatar>,
    pub census: Census,
    /// The prims and avatars that are in the region now. It is rebuilt on loading.
    pub by_key: FxHashMap<Key, Thing>,
    /// It is rebuilt on loading.
    pub grid: Grid,
    /// It is rebuilt on loading.
    pub roster: Roster,
    /// It is made when it is first needed.
    pub scenery: Option<Box<Scenery>>,
    /// No avatar has been lower than this, so nothing lower need look for one. It is found again on loading.
    pub lowest_avatar: Option<f32>,
}

impl Population {
    pub fn add_avatar(&mut self, avatar: Avatar) -> AvatarId {
        let id = self.avatars.insert(avatar);
        self.roster.add(id, &self.avatars[id]);
        self.note_height(id);
        id
    }

    /// Puts an avatar that has crossed in the place of the region's record of it.
    pub fn replace_avatar(&mut self, id: AvatarId, avatar: Avatar) {
        self.roster.remove(id, &self.avatars[id]);
        self.roster.add(id, &avatar);
        self.avatars[id] = avatar;
        self.note_height(id);
    }

    pub fn note_height(&mut self, id: AvatarId) {
        let height = self.avatars[id].local.position.z;
        self.lowest_avatar = Some(self.lowest_avatar.map_or(height, |lowest| lowest.min(height)));
    }

    /// Adds an object, and gives it its serial number.
    pub fn add_object(&mut self, mut object: Object) -> ObjectId {
        object.serial = self.census.next_object_serial();
        self.objects.insert(object)
    }

    /// Removes an object, and leaves its prims to the caller.
    pub fn remove_object(&mut self, id: ObjectId) -> Option<Object> {
        self.grid.remove(id);
        self.scenery.iter_mut().for_each(|scenery| scenery.forget(id));
        self.objects.remove(id)
    }

    /// Enters an object that has been loaded, or has crossed, in the indexes.
    pub fn index_object(&mut self, id: ObjectId) {
        let object = &self.objects[id];
        for &prim in &object.prims {
            self.census.items += self.prims[prim].inventory.len();
            if !object.is_stowed() {
                self.by_key.insert(self.prims[prim].key, Thing::Prim(prim));
            }
        }
        self.update_grid(id);
    }

    /// A thing's placement relative to its parent: see [`Prim::local`] and [`Avatar::local`].
    pub fn local_placement(&self, thing: Thing) -> Placement {
        match thing {
            Thing::Prim(prim) => self.prims[prim].local,
            Thing::Avatar(avatar) => self.avatars[avatar].local,
        }
    }

    /// Moves a thing, relative to its parent. Every change of placement passes through here.
    pub fn set_placement(&mut self, thing: Thing, local: Placement) {
        match thing {
            Thing::Avatar(avatar) => {
                self.avatars[avatar].local = local;
                self.note_height(avatar);
            }
            Thing::Prim(prim) => {
                self.prims[prim].local = local;
                let object = self.prims[prim].object;
                if self.objects[object].root() == prim {
                    self.update_grid(object);
                } else {
                    self.note_reshaped(object);
                }
            }
        }
    }

    pub fn set_position(&mut self, thing: Thing, position: Vec3) {
        self.set_placement(thing, Placement { position, ..self.local_placement(thing) });
    }

    pub fn set_rotation(&mut self, thing: Thing, rotation: Quat) {
        self.set_placement(thing, Placement { rotation, ..self.local_placement(thing) });
    }

    pub fn set_whereabouts(&mut self, object: ObjectId, whereabouts: Whereabouts) {
        self.objects[object].whereabouts = whereabouts;
        self.update_grid(object);
    }

    /// Whether the grid agrees with the objects. It looks at every object, so it is for assertions.
    pub fn grid_is_right(&self) -> bool {
        let bits = |position: Vec3| position.to_array().map(f32::to_bits);
        let rezzed = self.objects.values().filter(|object| object.is_rezzed());
        rezzed.count() == self.grid.len()
            && self.objects.keys().all(|id| {
                self.grid.position_of(id).map(bits) == self.standing_position(id).map(bits)
            })
    }

    fn update_grid(&mut self, object: ObjectId) {
        self.note_moved(object);
        match self.standing_position(object) {
            Some(position) => self.grid.put(object, position),
            None => self.grid.remove(object),
        }
    }

    /// The position of an object's root, unless the object is worn or in an inventory.
    fn standing_position(&self, id: ObjectId) -> Option<Vec3> {
        let object = &self.objects[id];
        object.is_rezzed().then(|| self.prims[object.root()].local.position)
    }
}
