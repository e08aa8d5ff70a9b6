//! Which objects and avatars cross together.

use crate::model::ids::{AvatarId, ObjectId, PrimId};
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;

/// All that travels together. An object that stands in the region comes first, if there is one.
pub(super) struct Cargo {
    pub objects: Vec<ObjectId>,
    pub avatars: Vec<AvatarId>,
}

impl Cargo {
    pub fn object_alone(object: ObjectId) -> Self {
        Self { objects: vec![object], avatars: Vec::new() }
    }

    /// An object, its sitters and their belongings. An attachment cannot go without its wearer.
    pub fn with_object(region: &RegionState, prim: PrimId) -> Result<Self, Refusal> {
        let object = region.present_object(prim)?;
        if let Some(wearer) = region[object].wearer() {
            let wearer = region[wearer].label();
            return Err(Refusal(format!("it crosses only with {wearer}, who wears it")));
        }
        let sitters = region[object].sitters.clone();
        let theirs = sitters.iter().flat_map(|&sitter| belongings(region, sitter));
        Ok(Self { objects: [object].into_iter().chain(theirs).collect(), avatars: sitters })
    }

    /// An avatar and its belongings.
    pub fn with_avatar(region: &RegionState, avatar: AvatarId) -> Result<Self, Refusal> {
        region.require_present(avatar)?;
        Ok(Self { objects: belongings(region, avatar).collect(), avatars: vec![avatar] })
    }

    /// Everything in a parcel.
    pub fn all_of(parcel: &RegionState) -> Self {
        let mut objects: Vec<_> = parcel.population.objects.keys().collect();
        objects.sort_by_key(|&object| (!parcel[object].is_rezzed(), parcel[object].serial));
        Self { objects, avatars: parcel.present_avatars().collect() }
    }

    /// The object that leads the cargo, unless an avatar does.
    pub fn standing_object(&self, region: &RegionState) -> Option<ObjectId> {
        self.objects.first().copied().filter(|&object| region[object].is_rezzed())
    }
}

/// An avatar's attachments, and then the objects in its inventory, oldest first.
fn belongings(region: &RegionState, avatar: AvatarId) -> impl Iterator<Item = ObjectId> {
    let in_inventory = |&id: &ObjectId| region[id].owner == avatar && region[id].is_stowed();
    let mut stowed: Vec<_> = region.population.objects.keys().filter(in_inventory).collect();
    stowed.sort_by_key(|&object| region[object].serial);
    region[avatar].attachments.iter().copied().chain(stowed)
}
