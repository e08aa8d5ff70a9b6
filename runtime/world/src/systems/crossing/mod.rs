//! Objects and avatars that leave a region as bytes, and go on in another.
//!
//! What travels is copied into an empty region, a [`Parcel`], which is saved and checked like any
//! other. Arriving copies it out again.

#[path = "copier.rs"]
mod copy;

use glam::Vec3;
use lslvm_compiler::builtins::constants::{CHANGED_LINK, CHANGED_REGION};
use lslvm_vm::Linker;
use lslvm_vm::stored::{Kind, Unloadable, require};

use crate::avatar::Avatar;
use crate::object::Whereabouts;
use crate::region::ObjectId;
use crate::{AvatarId, PrimId, Refusal, Region, saved};

#[derive(Clone, Copy)]
pub enum Traveller {
    /// With those who sit on it.
    Object(PrimId),
    /// With its attachments and its inventory.
    Avatar(AvatarId),
}

/// A `.lslo` file that has been read.
pub struct Parcel(Region);

/// All that travels together. An object that stands in the region comes first, if there is one.
#[derive(Default)]
struct Cargo {
    objects: Vec<ObjectId>,
    avatars: Vec<AvatarId>,
}

impl Parcel {
    pub fn read(file: &[u8], linker: &Linker) -> Result<Self, Unloadable> {
        let parcel = Self(saved::read(Kind::Object, file, linker)?.swap_remove(0));
        let Cargo { objects, avatars } = parcel.cargo();
        let stands = objects.iter().any(|&it| parcel.0[it].whereabouts == Whereabouts::Rezzed);
        require(stands || !avatars.is_empty(), "it holds no object and no avatar").map(|()| parcel)
    }

    fn cargo(&self) -> Cargo {
        let region = &self.0;
        let mut objects: Vec<_> = region.objects.keys().collect();
        objects
            .sort_by_key(|&it| (region[it].whereabouts != Whereabouts::Rezzed, region[it].serial));
        Cargo { objects, avatars: region.present_avatars().collect() }
    }
}

impl Region {
    /// A copy of an object alone, as a `.lslo` file.
    pub fn save_object(&self, prim: PrimId) -> Result<Vec<u8>, Refusal> {
        let object = self.present_object(prim)?;
        let (mut parcel, copied) = self.wrap(&Cargo { objects: vec![object], avatars: Vec::new() });
        if !self[object].sitters.is_empty() {
            parcel.object_changed(copied.objects[0], CHANGED_LINK);
        }
        Ok(saved::write(Kind::Object, &[parcel]))
    }

    /// Lets a saved object go on as `owner`'s, where it was or `at`. Gives its root.
    pub fn restore_object(
        &mut self,
        parcel: &Parcel,
        owner: AvatarId,
        at: Option<Vec3>,
    ) -> Result<PrimId, Refusal> {
        let first = parcel
            .cargo()
            .objects
            .into_iter()
            .find(|&it| parcel.0[it].whereabouts == Whereabouts::Rezzed);
        let first = first.ok_or_else(|| Refusal("it holds an avatar, and no object".into()))?;
        let cargo = self.unwrap(parcel, &Cargo { objects: vec![first], avatars: Vec::new() }, at);
        self.hand_over(cargo.objects[0], owner);
        self.keep_if_room(&cargo).map(|()| self[cargo.objects[0]].root())
    }

    /// The `.lslo` file that a traveller crosses as. It stays here until [`Region::see_off`].
    pub fn pack(&mut self, traveller: Traveller) -> Result<Vec<u8>, Refusal> {
        if let Traveller::Avatar(avatar) = traveller {
            self.unseat(avatar);
        }
        let (mut parcel, copied) = self.wrap(&self.cargo_of(traveller)?);
        parcel.names = copied.names;
        Ok(saved::write(Kind::Object, &[parcel]))
    }

    pub fn see_off(&mut self, traveller: Traveller) -> Result<(), Refusal> {
        self.cargo_of(traveller).map(|cargo| self.clear_away(&cargo))
    }

    /// Lets a traveller in, where it was or `at`. After a refusal none of it is here.
    pub fn arrive(&mut self, parcel: &Parcel, at: Option<Vec3>) -> Result<Traveller, Refusal> {
        let coming = parcel.cargo();
        for Avatar { key, visitor, .. } in coming.avatars.iter().map(|&avatar| &parcel.0[avatar]) {
            let label = &visitor.label;
            if self.resident_with(*key).is_some_and(|known| self[known].abroad.is_none()) {
                return Err(Refusal(format!("{label} is in {} already", self.name())));
            } else if self.land.keeps_out(*key, self.now) {
                return Err(Refusal(format!("{label} is banned from {}", self.name())));
            }
        }
        let cargo = self.unwrap(parcel, &coming, at);
        self.keep_if_room(&cargo)?;
        cargo
            .objects
            .iter()
            .for_each(|&object| self.prim_changed(self[object].root(), CHANGED_REGION));
        Ok(self.leader(&cargo))
    }

    /// The region's record of an avatar from another, which is made if need be.
    pub fn introduce(&mut self, avatar: &Avatar) -> AvatarId {
        self.resident_with(avatar.key).unwrap_or_else(|| {
            let record = Avatar::new(
                avatar.key,
                avatar.visitor.clone(),
                avatar.group,
                avatar.local.position,
            );
            let id = self.avatars.insert(Avatar {
                present: false,
                abroad: Some(avatar.balance()),
                ..record
            });
            self[id].actor = self.add_actor(Some(id));
            id
        })
    }

    fn cargo_of(&self, traveller: Traveller) -> Result<Cargo, Refusal> {
        let mut cargo = Cargo::default();
        match traveller {
            Traveller::Avatar(avatar) => {
                cargo.avatars.push(self.presence(avatar).map(|()| avatar)?)
            }
            Traveller::Object(prim) => {
                let object = self.present_object(prim)?;
                if let Some(wearer) = self[object].wearer() {
                    return Err(Refusal(format!(
                        "it crosses only with {}, who wears it",
                        self[wearer].label()
                    )));
                }
                (cargo.objects, cargo.avatars) = (vec![object], self[object].sitters.clone());
            }
        }
        for &avatar in &cargo.avatars {
            let owned = self
                .objects
                .iter()
                .filter(|(_, it)| it.owner == avatar && it.whereabouts == Whereabouts::Stowed);
            let mut stowed: Vec<_> = owned.map(|(id, _)| id).collect();
            stowed.sort_by_key(|&object| self[object].serial);
            cargo.objects.extend(self[avatar].attachments.iter().chain(&stowed));
        }
        Ok(cargo)
    }

    fn leader(&self, cargo: &Cargo) -> Traveller {
        let object =
            cargo.objects.first().filter(|&&it| self[it].whereabouts == Whereabouts::Rezzed);
        object.map_or_else(
            || Traveller::Avatar(cargo.avatars[0]),
            |&it| Traveller::Object(self[it].root()),
        )
    }

    fn wrap(&self, cargo: &Cargo) -> (Region, copy::Copied) {
        let mut parcel = Region { now: self.now, ..Region::new(self.settings) };
        let copied = copy::copy(self, cargo, &mut parcel);
        (parcel, copied)
    }

    fn unwrap(&mut self, parcel: &Parcel, cargo: &Cargo, at: Option<Vec3>) -> Cargo {
        self.keys.stir(b"arrival");
        let copy::Copied { objects, avatars, names } = copy::copy(&parcel.0, cargo, self);
        self.names.extend(names);
        let cargo = Cargo { objects, avatars };
        match (self.leader(&cargo), at) {
            (Traveller::Object(root), Some(position)) => {
                self[root].local.position = position;
                self.relocate(self[root].object);
            }
            (Traveller::Avatar(avatar), Some(position)) => self[avatar].local.position = position,
            (_, None) => {}
        }
        cargo
    }

    fn keep_if_room(&mut self, cargo: &Cargo) -> Result<(), Refusal> {
        let verdict = self.require_room(0).and_then(|()| {
            cargo.objects.iter().try_for_each(|&object| self.admit_newcomer(object))
        });
        verdict.inspect_err(|_| self.clear_away(cargo))
    }

    /// What has gone elsewhere has not died, and leaves no name and no report behind.
    fn clear_away(&mut self, cargo: &Cargo) {
        self.names.retain(|_, prim| {
            self.prims.get(*prim).is_none_or(|it| !cargo.objects.contains(&it.object))
        });
        let reports = self.census.departed.len();
        cargo.objects.iter().for_each(|&object| self.delete_object(object));
        self.census.departed.truncate(reports);
        for &avatar in &cargo.avatars {
            self.leave(avatar);
            (self[avatar].abroad, self[avatar].held_keys) = (Some(self[avatar].balance()), 0);
        }
    }
}
