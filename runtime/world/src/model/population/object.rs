//! An object: linked prims that move, and are owned, as one.

use lslvm_animation::ActorId;
use lslvm_compiler::builtins::constants::*;
use serde::{Deserialize, Serialize};

use crate::agenda::Ticket;
use crate::library::{LinksetData, Motion};
use crate::throttle::Throttle;
use crate::{AvatarId, Key, Masks, Placement, PrimId, WorldTime};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Object {
    /// Counts the region's objects in the order of their making. Ids have no order that lasts.
    pub serial: u64,
    /// In link order. Never empty.
    pub prims: Vec<PrimId>,
    /// In the order in which they sat down.
    pub sitters: Vec<AvatarId>,
    pub whereabouts: Whereabouts,
    /// The attachment point where it was last worn, and its place there.
    pub last_worn: Option<(i32, Placement)>,
    pub owner: AvatarId,
    pub last_owner: Key,
    pub creator: Key,
    pub masks: Masks,
    /// `STATUS_*` bits.
    pub status: i32,
    pub detects_volume: bool,
    pub temporary: bool,
    pub rezzer: Key,
    /// Shared by an object that was placed from outside and all that it has led to be rezzed.
    pub family: Key,
    pub rezzed_at: WorldTime,
    pub start_string: String,
    /// When it is to leave the region.
    pub departure: Option<Ticket>,
    pub data: LinksetData,
    pub motion: Option<Box<Motion>>,
    /// Whether it can play animations, and the skeleton that it has once it does.
    pub is_animesh: bool,
    pub actor: Option<ActorId>,
    pub throttles: Option<Box<Throttles>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Whereabouts {
    Rezzed,
    /// By its owner.
    Worn {
        point: i32,
        temporarily: bool,
    },
    /// In its owner's inventory, with its scripts frozen.
    Stowed,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Throttles {
    pub chat: Throttle,
    pub errors: Throttle,
    pub http: Throttle,
}

impl Object {
    pub fn new(owner: AvatarId, creator: Key, masks: Masks, now: WorldTime) -> Self {
        Self {
            serial: 0,
            prims: Vec::new(),
            sitters: Vec::new(),
            whereabouts: Whereabouts::Rezzed,
            last_worn: None,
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
            is_animesh: true,
            actor: None,
            throttles: None,
        }
    }

    pub fn root(&self) -> PrimId {
        self.prims[0]
    }

    /// Prims and sitters.
    pub fn link_count(&self) -> usize {
        self.prims.len() + self.sitters.len()
    }

    pub fn wearer(&self) -> Option<AvatarId> {
        matches!(self.whereabouts, Whereabouts::Worn { .. }).then_some(self.owner)
    }

    /// 0 unless it is worn.
    pub fn attachment_point(&self) -> i32 {
        match self.whereabouts {
            Whereabouts::Worn { point, .. } => point,
            _ => 0,
        }
    }

    /// Whether any of these `STATUS_*` bits is set.
    pub fn has_status(&self, bits: i32) -> bool {
        (self.status | if self.detects_volume { STATUS_PHANTOM } else { 0 }) & bits != 0
    }
}
