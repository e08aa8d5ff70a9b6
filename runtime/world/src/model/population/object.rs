//! An object: linked prims that move, and are owned, as one.

use lslvm_animation::ActorId;
use lslvm_compiler::builtins::constants::*;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use crate::model::border::{Border, Portable, portable};
use crate::model::ids::{AvatarId, PrimId};
use crate::model::inventory::Masks;
use crate::model::key::Key;
use crate::model::linkset_data::LinksetData;
use crate::model::motion::Motion;
use crate::model::physics::body::Body;
use crate::model::physics::material::Material;
use crate::model::space::Placement;
use crate::model::throttle::Throttle;
use crate::model::ticket::Ticket;
use crate::model::time::{ClockShift, WorldTime};
use crate::model::validation::{KnownIds, Verdict};

#[derive(Serialize, Deserialize)]
pub(crate) struct Object {
    /// Orders the region's objects by age, which ids cannot do.
    pub serial: u64,
    /// In link order, so the root is first. It is never empty.
    pub prims: Vec<PrimId>,
    /// In the order in which they sat down.
    pub sitters: Vec<AvatarId>,
    pub(super) whereabouts: Whereabouts,
    /// The attachment point where it was last worn, and its placement there.
    pub last_worn: Option<(i32, Placement)>,
    #[serde(default)]
    pub item_entry: Option<Box<ItemEntry>>,
    pub owner: AvatarId,
    pub last_owner: Key,
    pub creator: Key,
    pub masks: Masks,
    /// `STATUS_*` bits.
    pub status: i32,
    pub detects_volume: bool,
    pub temporary: bool,
    /// The prim whose script rezzed it, or the null key.
    pub rezzer: Key,
    /// Shared by an object that was placed from outside and all that descend from it by rezzing.
    pub family: Key,
    pub rezzed_at: WorldTime,
    pub start_string: String,
    /// The task that will delete it, or put it in an inventory.
    pub departure: Option<Ticket>,
    pub data: LinksetData,
    pub motion: Option<Box<Motion>>,
    #[serde(default)]
    pub body: Option<Box<Body>>,
    /// Whether it can play animations.
    pub is_animesh: bool,
    /// Its skeleton, which it gets when one is first needed.
    pub actor: Option<ActorId>,
    pub throttles: Option<Box<Throttles>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Whereabouts {
    /// It stands in the region.
    Rezzed,
    /// Its owner wears it.
    Worn { point: i32, temporarily: bool },
    /// It is in its owner's inventory, with its scripts frozen.
    Stowed,
}

/// What an attachment is called in its wearer's inventory. Its root gets these back when it returns
/// there, whatever scripts have set.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ItemEntry {
    pub name: String,
    pub description: String,
}

portable!(ItemEntry { name, description });

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Throttles {
    pub chat: Throttle,
    pub errors: Throttle,
    pub http: Throttle,
}

impl Object {
    /// An object that has no prims yet.
    pub fn new(owner: AvatarId, creator: Key, masks: Masks, now: WorldTime) -> Self {
        Self {
            serial: 0,
            prims: Vec::new(),
            sitters: Vec::new(),
            whereabouts: Whereabouts::Rezzed,
            last_worn: None,
            item_entry: None,
            owner,
            last_owner: Key::NULL,
            creator,
            masks,
            status: STATUS_ROTATE_X | STATUS_ROTATE_Y | STATUS_ROTATE_Z,
            detects_volume: false,
            temporary: false,
            rezzer: Key::NULL,
            family: Key::NULL,
            rezzed_at: now,
            start_string: String::new(),
            departure: None,
            data: LinksetData::default(),
            motion: None,
            body: None,
            is_animesh: true,
            actor: None,
            throttles: None,
        }
    }

    /// Holds an id during a crossing, until the object that it is for can be built.
    pub fn placeholder() -> Self {
        Self::new(AvatarId::default(), Key::NULL, Masks::default(), WorldTime::ZERO)
    }

    pub fn root(&self) -> PrimId {
        self.prims[0]
    }

    /// How many link numbers it has: one for each prim and each sitter.
    pub fn link_count(&self) -> usize {
        self.prims.len() + self.sitters.len()
    }

    pub fn is_rezzed(&self) -> bool {
        matches!(self.whereabouts, Whereabouts::Rezzed)
    }

    pub fn is_stowed(&self) -> bool {
        matches!(self.whereabouts, Whereabouts::Stowed)
    }

    /// Whether it has been taken off, and is about to leave the region.
    pub fn is_parting(&self) -> bool {
        self.departure.is_some() && !self.temporary
    }

    pub fn is_worn_temporarily(&self) -> bool {
        matches!(self.whereabouts, Whereabouts::Worn { temporarily: true, .. })
    }

    pub fn wearer(&self) -> Option<AvatarId> {
        matches!(self.whereabouts, Whereabouts::Worn { .. }).then_some(self.owner)
    }

    /// One of `ATTACH_*`, or 0 if it is not worn.
    pub fn attachment_point(&self) -> i32 {
        match self.whereabouts {
            Whereabouts::Worn { point, .. } => point,
            _ => 0,
        }
    }

    /// Whether it is worn on its wearer's screen.
    pub fn is_hud(&self) -> bool {
        (ATTACH_HUD_CENTER_2..=ATTACH_HUD_BOTTOM_RIGHT).contains(&self.attachment_point())
    }

    /// Whether any of these `STATUS_*` bits is set. A volume detector counts as a phantom.
    pub fn has_status(&self, bits: i32) -> bool {
        (self.status | if self.detects_volume { STATUS_PHANTOM } else { 0 }) & bits != 0
    }

    /// Whether physics moves it, once it is awake.
    pub fn is_physical(&self) -> bool {
        self.status & STATUS_PHYSICS != 0 && self.is_rezzed() && !self.is_parting()
    }

    pub fn is_awake(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.drift.is_awake)
    }

    pub fn is_character(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.character.is_some())
    }

    pub fn body_mut(&mut self) -> &mut Body {
        self.body.get_or_insert_default()
    }

    pub fn material(&self) -> Material {
        self.body.as_ref().map_or_else(Material::default, |body| body.material)
    }

    pub fn plays_keyframes(&self) -> bool {
        self.motion.iter().flat_map(|motion| &motion.keyframes).any(|keyframes| keyframes.playing)
    }

    pub fn validate(&mut self, known: &KnownIds<'_>) -> Verdict {
        // `saved` checks that the prims, the sitters and the actor agree with their other ends.
        let Self {
            prims,
            sitters,
            whereabouts,
            owner,
            data,
            motion,
            body,
            serial: _,
            last_worn: _,
            item_entry: _,
            last_owner: _,
            creator: _,
            masks: _,
            status: _,
            detects_volume: _,
            temporary: _,
            rezzer: _,
            family: _,
            rezzed_at: _,
            start_string: _,
            departure: _,
            is_animesh: _,
            actor: _,
            throttles: _,
        } = self;
        require(
            !prims.is_empty() && known.avatars.contains_key(*owner),
            "an object has no prim or no owner",
        )?;
        let is_worn = matches!(whereabouts, Whereabouts::Worn { point: _, temporarily: _ });
        require(!is_worn || sitters.is_empty(), "someone sits on an attachment")?;
        motion.iter().try_for_each(|motion| motion.validate())?;
        require(body.iter().all(|body| body.is_valid()), "an object's material is impossible")?;
        data.validate()
    }

    /// It lets go of sitters and of a wearer who stay behind. `serial` is its number in the new
    /// region.
    pub fn cross(&self, serial: u64, border: &mut impl Border) -> Self {
        let whereabouts = match self.whereabouts {
            Whereabouts::Worn { point, temporarily } => match border.traveller(self.owner) {
                Some(_) => Whereabouts::Worn { point, temporarily },
                None => Whereabouts::Rezzed,
            },
            Whereabouts::Rezzed => Whereabouts::Rezzed,
            Whereabouts::Stowed => Whereabouts::Stowed,
        };
        Self {
            serial,
            prims: self.prims.iter().filter_map(|&prim| border.prim(prim)).collect(),
            sitters: self.sitters.iter().filter_map(|&sitter| border.traveller(sitter)).collect(),
            whereabouts,
            last_worn: self.last_worn.unchanged(),
            item_entry: self.item_entry.unchanged().filter(|_| whereabouts == self.whereabouts),
            owner: border.resident(self.owner),
            last_owner: self.last_owner.unchanged(),
            creator: self.creator.unchanged(),
            masks: self.masks.unchanged(),
            status: self.status.unchanged(),
            detects_volume: self.detects_volume.unchanged(),
            temporary: self.temporary.unchanged(),
            rezzer: self.rezzer.unchanged(),
            family: self.family.unchanged(),
            rezzed_at: self.rezzed_at,
            start_string: self.start_string.unchanged(),
            departure: self.departure.and_then(|ticket| border.ticket(ticket)),
            data: self.data.unchanged(),
            motion: self.motion.as_ref().map(|motion| motion.cross(border).into()),
            body: self.body.as_ref().map(|body| body.cross(border.clock()).into()),
            is_animesh: self.is_animesh.unchanged(),
            actor: self.actor.and_then(|actor| border.actor(actor)),
            throttles: self
                .throttles
                .as_ref()
                .map(|throttles| throttles.cross(border.clock()).into()),
        }
    }
}

impl Throttles {
    fn cross(&self, clock: ClockShift) -> Self {
        Self {
            chat: self.chat.cross(clock),
            errors: self.errors.cross(clock),
            http: self.http.cross(clock),
        }
    }
}
